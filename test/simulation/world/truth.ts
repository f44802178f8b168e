// What is really so. Nothing here comes from the product's rules or its ownership code.

import { MOST_TAGS } from '../figures.ts';

export const NT = 'k8s.io/cluster-autoscaler/node-template/';
export const OWNED = 'asg-warden/owned';
export const GPU_LABEL = 'k8s.amazonaws.com/accelerator';

/** `either` is what a limit in test/simulation/README.md leaves open. */
export type Author = 'user' | 'warden' | 'either';

/** One group at one time. A change makes a new one. */
export interface Truth {
  at: number;
  region: string;
  name: string;
  cluster: string;
  exists: boolean;
  incarnation: number;
  managed: boolean;

  // From the Auto Scaling group, whose reads lag.
  zones: number;
  shifted?: boolean;
  /** Its minimum size is 0. */
  fromZero?: boolean;
  /** Which of Launch and Terminate are suspended. */
  blocked?: string[];
  /** It wants a node that it does not have. The autoscaler soon takes that wish back. */
  short?: boolean;
  suspendedBy?: Author;
  tags: Record<string, { value: string; by: Author }>;
  undone?: boolean | 'either';

  // From the launch template and the EKS node group.
  /** `whole` and `fraction` are NVIDIA's. */
  gpu?: 'whole' | 'fraction' | 'amd' | 'neuron';
  /** The larger of the two types that have this device. */
  large?: boolean;
  windows?: boolean;
  /** Absent where the disk takes its size from the AMI. */
  diskGiB?: number;
  damagedUserData?: boolean;
  labels: Record<string, string>;
  /** As `value:effect`. */
  taints: Record<string, string>;
  updating?: boolean;
  nodegroupTags: Record<string, string>;

  // From the scaling activities and EC2.
  /** Why launches have failed since the last success. They go on failing so. */
  failing?: ('capacity' | 'quota')[];
  imageGone?: boolean;
}

/** What one who read the Auto Scaling group at one time, and the rest at another, takes the group to be. */
export function spliced({ zones, shifted, fromZero, blocked, suspendedBy, tags, undone }: Truth, rest: Truth): Truth {
  return { ...rest, zones, shifted, fromZero, blocked, suspendedBy, tags, undone };
}

// The judge reads the same tags very often.
const settledTags = new WeakMap<Truth['tags'], Truth['tags'][]>();

function settle(tags: Truth['tags']) {
  const entries = Object.entries(tags);
  if (!entries.some(([, { by }]) => by === 'either')) return [tags];
  return (['warden', 'user'] as const).map((by) =>
    Object.fromEntries(entries.map(([key, tag]) => [key, tag.by === 'either' ? { ...tag, by } : tag])),
  );
}

/** The group with each tag of doubtful authorship taken for ours, and then for a user's. */
export function readings(group: Truth): Truth[] {
  const settled = settledTags.get(group.tags) ?? settle(group.tags);
  settledTags.set(group.tags, settled);
  return settled.length === 1 ? [group] : settled.map((tags) => ({ ...group, tags }));
}

/** The ownership tag's value, as docs/settings.md describes it. */
export function recordIn(value = '1::') {
  const [, flags = '', claims = ''] = value.split(':');
  return { suspended: flags.includes('s'), undone: flags.includes('u'), claims };
}

export function isFull({ tags }: Truth, added = 0) {
  return Object.keys(tags).length + added >= MOST_TAGS - (tags[OWNED] ? 0 : 1);
}

export function rebalances(group: Truth) {
  return !group.suspendedBy && (group.managed || group.zones > 1);
}

export function tagValues(group: Truth, key: string) {
  return [group.tags[key]?.value, group.nodegroupTags[key]].flatMap((value) => value ?? []);
}

/** What the group's opt-out tags ask of a rule. */
export function optOut(group: Truth, rule: string, now: number) {
  const modes = tagValues(group, 'asg-warden/mode');
  if (modes.includes('off') || tagValues(group, 'asg-warden/skip').includes(rule)) return 'off';
  const paused = tagValues(group, 'asg-warden/pause-until').some((time) => Date.parse(time) > now);
  return modes.length > 0 || paused ? 'report' : undefined;
}
