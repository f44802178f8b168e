import { managedNodegroup } from '../shared/model/cluster-tags.ts';
import type { Change, Finding } from '../shared/model/finding.ts';
import { accountOf } from '../shared/model/resources.ts';
import type { WorkerGroup } from '../shared/model/worker-group.ts';
import { ownerOf } from '../shared/rules/remedies/owner.ts';
import { changesAtRisk, stepsToKeep } from '../shared/rules/remedies/reverts.ts';
import { remedy } from '../shared/rules/remedies/syntax.ts';

/** Repairs to one group that its owner would undo, and the lines that make them last. */
export interface Lasting extends Pick<Finding, 'region' | 'cluster' | 'group' | 'nodegroup' | 'changes' | 'remedy'> {
  account: string | null;
  tool: string;
  guessed: boolean;
}

interface Repaired {
  group: WorkerGroup;
  findings: Finding[];
}

/** A group whose owner leaves its `repairs` alone has no entry. */
export function lastingOf(
  { accountId, results }: { accountId: string | null; results: readonly Repaired[] },
  repairs: (group: WorkerGroup, findings: Finding[]) => Change[],
): Lasting[] {
  return results.flatMap(({ group, findings }) => {
    const changes = changesAtRisk(group, repairs(group, findings));
    if (changes.length === 0) return [];
    const { name: tool, guessed } = ownerOf(group);
    const { region, cluster, asg } = group;
    const account = accountId ?? accountOf(asg) ?? null;
    const place = { account, region, cluster, group: asg.name, nodegroup: managedNodegroup(asg.tags)?.name };
    return { ...place, tool, guessed, changes, remedy: remedy(...stepsToKeep(group, changes)) };
  });
}
