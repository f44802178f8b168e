import { matchesAny } from '../basics/patterns.ts';
import { clustersNamed, managedNodegroup } from '../model/cluster-tags.ts';
import type { Asg } from '../model/resources.ts';
import { parseTime } from './parse-time.ts';
import type { Settings } from './schema.ts';

export type Acceptance = Settings['accept'][number];

/** What the settings can call a group. */
export interface GroupNames {
  cluster: string | null;
  /** The Auto Scaling group's name, and its node group's if it has one. */
  names: string[];
}

export function namesOf({ name, tags }: Asg): GroupNames {
  const nodegroup = managedNodegroup(tags);
  return { cluster: clustersNamed(tags)[0] ?? null, names: nodegroup ? [name, nodegroup.name] : [name] };
}

export function covers(
  { clusters, groups }: { clusters?: string[]; groups?: string[] },
  { cluster, names }: GroupNames,
): boolean {
  return (!clusters || matchesAny(clusters, cluster)) && (!groups || names.some((name) => matchesAny(groups, name)));
}

function endOf({ until }: Acceptance): number {
  return until === undefined ? Number.POSITIVE_INFINITY : (parseTime(until) ?? 0);
}

export function hasEnded(acceptance: Acceptance, now: number): boolean {
  return endOf(acceptance) <= now;
}

/** Of the entries that cover a rule on a group, the last to end. It may have ended. */
export function acceptanceOf({ accept }: Settings, rule: string, group: GroupNames): Acceptance | undefined {
  let longest: Acceptance | undefined;
  for (const entry of accept) {
    if (entry.rule === rule && covers(entry, group) && (!longest || endOf(entry) >= endOf(longest))) longest = entry;
  }
  return longest;
}
