import { clustersNamed, DISCOVERY_ENABLED, DISCOVERY_PREFIX } from '../../../shared/model/cluster-tags.ts';
import type { Finding } from '../../../shared/model/finding.ts';
import type { Asg, Tags } from '../../../shared/model/resources.ts';
import { nodegroupOf, type WorkerGroup } from '../../../shared/model/worker-group.ts';
import { RULES } from '../../../shared/rules/all-rules.ts';
import { assess } from '../../../shared/rules/assess.ts';
import { parseSettings } from '../../../shared/settings/parse-settings.ts';

export interface Blocker {
  kind: 'max-size' | 'undiscovered' | 'backoff' | 'unhealthy' | 'suspended' | 'launch-failing' | 'cannot-launch';
  detail: string;
  remedy: string;
  /** For a summary, where its kind says too little. */
  clause?: string;
}

const CLAUSES: Record<Blocker['kind'], string> = {
  suspended: 'its Launch process is suspended',
  'launch-failing': 'new nodes are failing',
  'cannot-launch': 'a launch would fail',
  'max-size': 'it is at its maximum size',
  undiscovered: 'it lacks the usual discovery tags',
  backoff: 'the autoscaler has backed off from it',
  unhealthy: 'the autoscaler calls it unhealthy',
};

export function clausesOf(blockers: readonly Blocker[]): string {
  return [...new Set(blockers.map(({ kind, clause }) => clause ?? CLAUSES[kind]))].join('; ');
}

export function blockerJson({ kind, detail, remedy }: Blocker): Blocker {
  return { kind, detail, remedy };
}

const LAUNCH_RULES = ['launch-failing', 'cannot-launch'] as const;
const DEFAULTS = parseSettings(RULES, {});

/** A group is as blocked whether or not anyone wants to be told, so settings and opt-out tags do not count. */
function unsilencedFindings(group: WorkerGroup, now: number): Finding[] {
  const plain = (tags: Tags): Tags =>
    new Map([...tags].filter(([key]) => !/^asgwarden/i.test(key.replace(/[^\p{L}\p{N}]/gu, ''))));
  const nodegroup = nodegroupOf(group);
  const eks = nodegroup ? { ...nodegroup, tags: plain(nodegroup.tags) } : group.eks;
  return assess({ ...group, asg: { ...group.asg, tags: plain(group.asg.tags) }, eks }, { settings: DEFAULTS, now });
}

function maxSize({ asg: { desiredCapacity = 0, maxSize }, eks }: WorkerGroup): Blocker[] {
  if (desiredCapacity < maxSize) return [];
  const remedy = `Raise the maximum${eks ? ' on the EKS node group' : ''}, if the group is meant to grow further.`;
  return [{ kind: 'max-size', detail: `It is at its maximum size of ${maxSize}.`, remedy }];
}

/** No key is built into the autoscaler, so this goes by the two usual pairs. */
function undiscovered({ tags }: Asg): Blocker[] {
  const [cluster = '<cluster>'] = clustersNamed(tags);
  const missing = [
    ...(tags.has(DISCOVERY_ENABLED) ? [] : [DISCOVERY_ENABLED]),
    ...(tags.has(DISCOVERY_PREFIX + cluster) ||
    (tags.has(DISCOVERY_ENABLED) && tags.has(`kubernetes.io/cluster/${cluster}`))
      ? []
      : [DISCOVERY_PREFIX + cluster]),
  ];
  if (missing.length === 0) return [];
  const detail = `It has no tag ${missing.join(' or ')}, so the autoscaler sees it only if its flags name the group or other tags.`;
  const remedy =
    "Check the autoscaler's --node-group-auto-discovery and --nodes flags. Add tags only if it should scale this group: within a minute it may start shrinking it.";
  return [{ kind: 'undiscovered', detail, remedy }];
}

/** What AWS alone shows to stop a scale-up, and the checks that could not be made. */
export function blockersOf(group: WorkerGroup, now: number): { blockers: Blocker[]; unchecked: string[] } {
  const findings = unsilencedFindings(group, now);
  const from = (rule: string, kind: Blocker['kind']): Blocker[] =>
    findings.flatMap((it) =>
      it.rule === rule && it.status === 'open' ? { kind, detail: it.summary, remedy: it.remedy } : [],
    );
  const blockers = [
    ...(group.asg.suspended.includes('Launch') ? from('blocked-scaling', 'suspended') : []),
    ...LAUNCH_RULES.flatMap((rule) => from(rule, rule)),
    ...maxSize(group),
    ...undiscovered(group.asg),
  ];
  const unchecked = [
    ...findings.flatMap(({ rule, status, summary }) =>
      status !== 'open' && LAUNCH_RULES.some((it) => it === rule) ? `${rule}: ${summary}` : [],
    ),
    ...(group.asg.desiredCapacity === undefined ? ['max-size: Not checked: desired capacity is not given.'] : []),
  ];
  return { blockers, unchecked };
}
