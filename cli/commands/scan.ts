import { type Command, InvalidArgumentError, Option } from 'commander';
import { count } from '../../shared/basics/text.ts';
import { changesOf } from '../../shared/model/change.ts';
import { standingRepairs } from '../../shared/rules/remedies/standing-repairs.ts';
import { type AccountsOptions, auditAccounts } from '../accounts.ts';
import { exitStatus } from '../exit-status.ts';
import { lastingOf } from '../lasting.ts';
import { example, option, repeated, single } from '../options.ts';
import { findingsText } from '../output/findings.ts';
import { checkHtmlPath, writeHtml } from '../output/html/write.ts';
import { lastingText } from '../output/lasting.ts';
import { markdownReport } from '../output/markdown.ts';
import { printErrors, summaryText, totals } from '../output/summary.ts';
import { print, printJson, wrap } from '../output/terminal.ts';
import { type AccountReport, reportOf } from '../report.ts';
import { printWarnings, warningsAbout } from '../settings-warnings.ts';

interface ScanOptions extends AccountsOptions {
  html?: string;
  markdown?: boolean;
  remedies?: boolean;
}

function nextSteps({ findings }: AccountReport, { remedies }: ScanOptions): string {
  const changes = changesOf(findings).length;
  const steps = [
    changes > 0 && `\`asg-warden fix\` would make the ${count(changes, 'change')} marked + or -.`,
    !remedies &&
      findings.some(({ status }) => status === 'open') &&
      'Add --remedies to see how to fix each finding for good.',
  ];
  return wrap(steps.filter(Boolean).join('\n'));
}

async function scan(options: ScanOptions): Promise<void> {
  checkHtmlPath(options);
  const surveys = await auditAccounts(options);
  const lasting = options.remedies ? surveys.flatMap((it) => lastingOf(it, standingRepairs)) : undefined;
  const report = { ...reportOf(...surveys), lasting, warnings: warningsAbout(surveys, options) };
  if (options.json) printJson(report);
  else if (options.markdown) print(markdownReport(report, options.remedies === true));
  else
    print(
      findingsText(report.findings, options.remedies),
      lastingText(lasting ?? []),
      summaryText(report),
      nextSteps(report, options),
    );
  if (options.json && report.clusters.length + report.errors.length === 0) console.error(totals(report));
  printWarnings(report.warnings);
  printErrors(report.errors, surveys.length > 1 || options.org);
  process.exitCode = exitStatus(report, options.failOn);
  await writeHtml(report, surveys, options);
}

function roleName(value: string, earlier?: string): string {
  if (!/^(?:[!-~]+\/)?[\w+=,.@-]{1,64}$/.test(single(value, earlier)) || value.startsWith('arn:'))
    throw new InvalidArgumentError("Give the role's name, after its path if it has one, and not an ARN.");
  return value.replace(/^\//, '');
}

export function addScan(program: Command): void {
  program
    .command('scan')
    .summary('show findings and planned changes; read-only')
    .description('Shows the findings, and the changes that `fix` would make. It is read-only and needs no deployment.')
    .addOption(option.regions())
    .addOption(option.cluster())
    .addOption(option.group())
    .addOption(option.from())
    .addOption(option.remedies())
    .addOption(option.json())
    .addOption(new Option('--markdown', "print Markdown, for a CI job's summary").conflicts('json'))
    .option('--html <file>', 'also write the report as one page, to open in a browser or to mail', single)
    .addOption(option.failOn())
    .addOption(option.config())
    .addOption(repeated('--profile <name>', 'an AWS profile whose account is read'))
    .option('--org', 'read every active account of the organisation')
    .option('--role <name>', 'with --org, the role to assume in each, under a read-only session policy', roleName)
    .addHelpText(
      'after',
      example('scan --region us-east-1 --cluster prod --remedies', 'scan --markdown >> "$GITHUB_STEP_SUMMARY"'),
    )
    .action(scan);
}
