import { indexBy, sum } from '../../shared/basics/list.ts';
import { count, listed, printable } from '../../shared/basics/text.ts';
import { changesOf } from '../../shared/model/change.ts';
import { type ReportError, SEVERITIES } from '../../shared/model/finding.ts';
import type { AccountError, AccountReport } from '../report.ts';
import { EVERY_REGION } from '../survey.ts';
import { describeAccount } from './account.ts';
import { colour, table, WIDTH, wrap } from './terminal.ts';

export const SUMMARY_COLUMNS = ['Cluster', 'Region', 'Groups', 'High', 'Medium', 'Low', 'Changes'];

export function summaryRows({ clusters, findings }: AccountReport): string[][] {
  return clusters.map(({ account, region, cluster, groups }) => {
    const own = findings.filter(
      (finding) => finding.account === account && finding.region === region && finding.cluster === cluster,
    );
    const open = SEVERITIES.toReversed().map(
      (level) => own.filter(({ status, severity }) => status === 'open' && severity === level).length,
    );
    return [cluster ?? '(unnamed)', region, ...[groups, ...open, changesOf(own).length].map(String)];
  });
}

export function totals({ accounts, clusters, findings, errors, skippedRegions, interrupted }: AccountReport): string {
  const amount = (wanted: string): number => findings.filter(({ status }) => status === wanted).length;
  const others = ['healed', 'deferred', 'exempt', 'unknown']
    .filter(amount)
    .map((status) => `, ${amount(status)} ${status}`);
  const groups = sum(clusters.map((cluster) => cluster.groups));
  const skipped = skippedRegions.length > 0 ? ` Skipped, as disabled or denied: ${skippedRegions.join(', ')}.` : '';
  const many = accounts.length > 1;
  const named = accounts.map(({ account, name }) => describeAccount(account, name));
  const where = many ? count(accounts.length, 'account') : named.join();
  const failed = many
    ? named.filter((_, at) => !accounts[at]?.complete)
    : [...new Set(errors.map(({ region }) => (region === EVERY_REGION ? 'it' : region)))];
  const incomplete = failed.length > 0 ? ` This is incomplete: see the errors for ${listed(failed)}.` : '';
  if (groups === 0) {
    return incomplete || interrupted
      ? `No group could be checked in ${where}.${incomplete}${skipped}`
      : `No Kubernetes worker group was found in ${where}.${skipped}`;
  }
  return `${count(groups, 'group')} checked in ${where}: ${count(amount('open'), 'finding')} open${others.join('')}.${incomplete}${skipped}`;
}

export function summaryText(report: AccountReport): string {
  const rows = summaryRows(report).map(([cluster = '', ...rest]) => [wrap(printable(cluster), WIDTH - 52), ...rest]);
  const head = SUMMARY_COLUMNS.map((title) => colour.bold(title.toUpperCase()));
  return [...(rows.length > 0 ? [table([head, ...rows])] : []), wrap(totals(report))].join('\n\n');
}

type AnyError = ReportError & Partial<AccountError>;

/** A denied call fails alike for every group, and is said once. Each account that fails is named, however many do. */
export function errorLines(errors: readonly AnyError[], byAccount = false): string[] {
  const place = ({ region, group }: ReportError): string => (group ? `${region} ${group}` : region);
  const whose = ({ account = null, accountName }: AnyError): string => describeAccount(account, accountName);
  return [...indexBy(errors, ({ message }) => message)].map(([message, same]) => {
    const places = [...indexBy(same, (error) => (byAccount ? whose(error) : ''))].map(([account, own]) =>
      `${account} ${listed(own.filter(({ region }) => region !== EVERY_REGION).map(place), 3)}`.trim(),
    );
    return `${places.join('; ')}: ${message}`;
  });
}

export function printErrors(errors: readonly AnyError[], byAccount = false): void {
  for (const line of errorLines(errors, byAccount)) console.error(`error: ${printable(line)}`);
}
