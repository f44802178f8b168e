import { indexBy } from '../shared/basics/list.ts';
import { type Finding, type Identified, identified, type Report, type ReportError } from '../shared/model/finding.ts';
import { isUndone } from '../shared/model/ownership.ts';
import { accountOf } from '../shared/model/resources.ts';
import { failedReads, type WorkerGroup } from '../shared/model/worker-group.ts';
import { assess } from '../shared/rules/assess.ts';
import { UNDO_HAS_RUN } from '../shared/rules/reasons-not-to-heal.ts';
import { isWatched } from '../shared/sources/observe.ts';
import { withRebalancedNodes } from '../shared/sources/rebalanced-nodes.ts';
import type { Lasting } from './lasting.ts';
import type { Scope } from './scope.ts';
import { type Survey, survey } from './survey.ts';

export interface GroupAudit {
  group: WorkerGroup;
  findings: Finding[];
  errors: Error[];
}

/** The JSON document of `scan` and `fix`. */
export interface AccountReport extends Report {
  findings: Identified[];
  clusters: { region: string; cluster: string | null; groups: number }[];
  skippedRegions: string[];
  /** From `fix`, and from `scan --remedies`. */
  lasting?: Lasting[];
  /** Ctrl-C stopped `fix`, so the report is of the groups that it had reached. */
  interrupted?: true;
}

/** Assesses every watched group, and changes nothing. */
export function audit(scope: Scope): Promise<Survey<GroupAudit>> {
  const { settings } = scope;
  return survey(
    scope,
    (asg) => isWatched(asg, settings),
    async (group) => {
      const assessed = assess(group, { settings, now: Date.now() }).map((finding) =>
        isUndone(group.asg.tags) && finding.changes.length > 0
          ? { ...finding, notes: [...finding.notes, `${UNDO_HAS_RUN}.`] }
          : finding,
      );
      const findings = assessed.map((finding) => withRebalancedNodes(group, finding));
      return { group, findings, errors: failedReads(group) };
    },
  );
}

/** A failed read that many groups share is one error, about their region. */
function groupErrors(audits: readonly GroupAudit[]): ReportError[] {
  const errors = new Map<Error, ReportError>();
  for (const { group, errors: own } of audits) {
    for (const error of own)
      errors.set(error, {
        region: group.region,
        group: errors.has(error) ? undefined : group.asg.name,
        message: error.message,
      });
  }
  return [...errors.values()];
}

export function reportOf({ accountId, results, errors, skipped, interrupted }: Survey<GroupAudit>): AccountReport {
  const byCluster = indexBy(
    results.map(({ group }) => group),
    ({ region, cluster }) => `${region} ${cluster}`,
  );
  return {
    schemaVersion: 1,
    findings: results.flatMap(({ group, findings }) =>
      findings.map((it) => identified(it, accountId ?? accountOf(group.asg) ?? null)),
    ),
    errors: [...errors, ...groupErrors(results)],
    clusters: [...byCluster]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([, [{ region, cluster }, ...others]]) => ({ region, cluster, groups: others.length + 1 })),
    skippedRegions: skipped,
    ...(interrupted && { interrupted }),
  };
}
