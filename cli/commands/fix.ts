import type { Command } from 'commander';
import { count, listed, printable } from '../../shared/basics/text.ts';
import { changesOf } from '../../shared/model/change.ts';
import type { Change, Finding } from '../../shared/model/finding.ts';
import { isUndone } from '../../shared/model/ownership.ts';
import type { WorkerGroup } from '../../shared/model/worker-group.ts';
import { mayHeal } from '../../shared/rules/assess.ts';
import { restartNote } from '../../shared/rules/remedies/remedy.ts';
import { changesAtRisk } from '../../shared/rules/remedies/reverts.ts';
import { isRecorded, standingRepairs } from '../../shared/rules/remedies/standing-repairs.ts';
import { isWatched } from '../../shared/sources/observe.ts';
import { audit, type GroupAudit } from '../audit.ts';
import { exitStatus } from '../exit-status.ts';
import { fixGroup } from '../fix-group.ts';
import { interruptibly } from '../interruption.ts';
import { lastingOf } from '../lasting.ts';
import { type AccountOptions, example, option } from '../options.ts';
import { describeAccount } from '../output/account.ts';
import { findingsText } from '../output/findings.ts';
import { lastingText, undoWarning } from '../output/lasting.ts';
import { printErrors, summaryText } from '../output/summary.ts';
import { confirm, print, printJson, wrap } from '../output/terminal.ts';
import { type AccountReport, reportOf } from '../report.ts';
import { type Scope, scopeOf } from '../scope.ts';
import { printWarnings, warningsAbout } from '../settings-warnings.ts';
import { groupKey, revisit, type Survey, survey } from '../survey.ts';

interface FixOptions extends AccountOptions {
  remedies?: boolean;
}

const ownChanges = (_: WorkerGroup, findings: Finding[]): Change[] => changesOf(findings);

/** With the earlier repairs, so that one paste covers the group. */
const allRepairs = (group: WorkerGroup, findings: Finding[]): Change[] => [
  ...standingRepairs(group, findings),
  ...changesOf(findings),
];

function planText(plan: Survey<GroupAudit>, { remedies }: FixOptions): string {
  const planned = plan.results;
  const findings = planned.flatMap((it) => it.findings.filter(({ changes }) => changes.length > 0));
  const undone = planned.filter(({ group }) => isUndone(group.asg.tags)).map(({ group }) => printable(group.asg.name));
  const handedBack = undone.length > 0 ? ` The service will again heal ${listed(undone)}.` : '';
  const advice = remedies ? 'The lines above make them last.' : 'Add --remedies to see the lines that make them last.';
  return [
    findingsText(findings),
    remedies && lastingText(lastingOf(plan, allRepairs)),
    undoWarning(lastingOf(plan, ownChanges), advice),
    wrap(
      `Plan: ${count(changesOf(findings).length, 'change')} to ${count(planned.length, 'group')} in ${describeAccount(plan.accountId)}.${handedBack}`,
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function resultText(report: AccountReport, outcome: Survey<GroupAudit>, { remedies }: FixOptions): string[] {
  // No later scan can show the lines for a change that the ownership tag does not record, so they are shown now.
  const results = outcome.results.filter(
    ({ group, findings }) => remedies || changesAtRisk(group, changesOf(findings)).some((it) => !isRecorded(group, it)),
  );
  const shown = { ...outcome, results };
  const atRisk = lastingOf(outcome, ownChanges);
  const where =
    lastingOf(shown, ownChanges).length === atRisk.length
      ? 'The lines above'
      : 'The lines in `asg-warden scan --remedies --details`';
  // The lines for a healed finding are among its group's.
  const findings = report.findings.map((it) => (it.status === 'healed' ? { ...it, remedy: '' } : it));
  return [
    findingsText(findings, remedies),
    lastingText(lastingOf(shown, allRepairs)),
    summaryText(report),
    wrap((remedies && restartNote(changesOf(findings))) || ''),
    undoWarning(atRisk, `${where} make them last.`),
    `Made ${count(changesOf(findings).length, 'change')}.${report.interrupted ? ' Interrupted: run it again for the rest.' : ''}`,
  ];
}

function fixNow({ account, settings }: Scope, group: WorkerGroup, shown?: GroupAudit): Promise<GroupAudit> {
  return fixGroup(account, { settings, now: Date.now() }, group, shown);
}

/** In the report of `fix`, a finding's changes are those that were made. */
function unchanged(result: GroupAudit): GroupAudit {
  return { ...result, findings: result.findings.map((finding) => ({ ...finding, changes: [] })) };
}

async function carryOut(scope: Scope, before: Survey<GroupAudit>, planned: GroupAudit[]): Promise<Survey<GroupAudit>> {
  const after = await revisit(scope, planned, async (group, shown) =>
    isWatched(group.asg, scope.settings) ? await fixNow(scope, group, shown) : { group, findings: [], errors: [] },
  );
  const fixed = new Map(after.results.map((result) => [groupKey(result.group), result]));
  const unreached = ({ group }: GroupAudit): boolean => after.errors.some(({ region }) => region === group.region);
  // A planned group that is in neither list has been deleted meanwhile.
  const results = before.results.flatMap(
    (result) =>
      fixed.get(groupKey(result.group)) ?? (planned.includes(result) && !unreached(result) ? [] : unchanged(result)),
  );
  return { ...before, results, errors: [...before.errors, ...after.errors], interrupted: after.interrupted };
}

async function fixIfApproved(scope: Scope, options: FixOptions): Promise<Survey<GroupAudit> & { declined?: boolean }> {
  const before = await audit(scope);
  const circumstances = { settings: scope.settings, now: Date.now() };
  const planned = before.results.filter(
    ({ group, findings }) =>
      changesOf(findings).length > 0 || (isUndone(group.asg.tags) && mayHeal(group, circumstances)),
  );
  if (planned.length > 0) (options.json ? console.error : print)(planText({ ...before, results: planned }, options));
  printWarnings(warningsAbout([before], options));
  if (planned.length === 0) return before;
  return (await confirm(`Make these changes in ${describeAccount(before.accountId)}?`))
    ? await interruptibly(scope, (writing) => carryOut(writing, before, planned))
    : { ...before, results: before.results.map(unchanged), declined: true };
}

async function fix(options: FixOptions): Promise<void> {
  const scope = await scopeOf(options);
  const outcome = options.yes
    ? await interruptibly(scope, (writing) =>
        survey(
          writing,
          (asg) => isWatched(asg, scope.settings),
          (group) => fixNow(writing, group),
        ),
      )
    : await fixIfApproved(scope, options);
  const report = { ...reportOf(outcome), warnings: warningsAbout([outcome], options) };
  if (options.json) printJson({ ...report, lasting: lastingOf(outcome, allRepairs) });
  else if ('declined' in outcome) print(`Nothing was changed in ${describeAccount(report.account)}.`);
  else print(...resultText(report, outcome, options));
  if (options.yes) printWarnings(report.warnings);
  printErrors(report.errors);
  process.exitCode = exitStatus(report, options.failOn);
}

export function addFix(program: Command): void {
  program
    .command('fix')
    .summary('heal once, from here')
    .description('Makes one healing pass with your own credentials. It shows the plan and asks first.')
    .addOption(option.regions())
    .addOption(option.cluster())
    .addOption(option.yes())
    .addOption(option.remedies())
    .addOption(option.json())
    .addOption(option.failOn())
    .addOption(option.config())
    .addOption(option.profile())
    .addOption(option.noOrg())
    .addHelpText('after', example('fix --region us-east-1'))
    .action(fix);
}
