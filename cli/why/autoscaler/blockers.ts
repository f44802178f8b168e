import { listed, sentence } from '../../../shared/basics/text.ts';
import type { Asg } from '../../../shared/model/resources.ts';
import type { WorkerGroup } from '../../../shared/model/worker-group.ts';
import { type Blocker, blockersOf } from '../group/blockers.ts';
import type { Cluster } from '../kube/cluster.ts';
import type { Amounts } from '../kube/fields.ts';
import type { Autoscaler } from './autoscaler.ts';

const MAY_SHRINK = 'Do so only if it should scale this group: within a minute it may start shrinking it.';

/** Undefined where the cluster does not show it. */
export function isDiscovered({ name, tags }: Asg, { flags, status }: Autoscaler): boolean | undefined {
  if (status?.groups) return status.groups.has(name);
  if (flags.named.has(name)) return true;
  return flags.discovery && flags.discovery.size > 0
    ? missingTags(tags, flags.discovery).length === 0
    : flags.discovery && false;
}

function missingTags(tags: Asg['tags'], wanted: ReadonlyMap<string, string> = new Map()): string[] {
  return [...wanted].flatMap(([key, value]) =>
    tags.has(key) && (!value || tags.get(key) === value) ? [] : value ? `${key}=${value}` : key,
  );
}

function undiscovered(asg: Asg, { flags }: Autoscaler): Blocker {
  const missing = missingTags(asg.tags, flags.discovery);
  const [detail, remedy] =
    missing.length > 0
      ? [
          `it lacks the tag ${listed(missing)}, which --node-group-auto-discovery asks for`,
          'Add the tag, or correct the flag.',
        ]
      : [
          'it is not among the groups that it has found',
          'Name the group in --nodes, or check --node-group-auto-discovery and the region.',
        ];
  return {
    kind: 'undiscovered',
    detail: `The autoscaler does not see the group: ${detail}.`,
    remedy: `${remedy} ${MAY_SHRINK}`,
    clause: 'the autoscaler has not discovered it',
  };
}

/** The autoscaler also counts nodes that are on their way, so it may stop sooner than this. */
function clusterLimits({ nodes }: Cluster, { flags }: Autoscaler, capacity: Amounts): Blocker[] {
  const total = (name: string): number =>
    [...[...nodes.values()].map((it) => it.capacity), capacity].reduce(
      (sum, it) => sum + Number(it.get(name) ?? 0) / 1000,
      0,
    );
  const limits = [
    ['--max-nodes-total', 'nodes', flags.mostNodes, () => nodes.size + 1],
    ['--cores-total', 'cores', flags.mostCores, () => total('cpu')],
    ['--memory-total', 'GiB', flags.mostMemoryGiB, () => total('memory') / 2 ** 30],
  ] as const;
  return limits.flatMap(([flag, unit, most, withOneMore]) =>
    most !== undefined && withOneMore() > most
      ? {
          kind: 'max-size' as const,
          detail: `One more node would take the cluster past its limit of ${most} ${unit}.`,
          remedy: `Raise the autoscaler's ${flag}.`,
          clause: `the cluster is at the autoscaler's ${flag}`,
        }
      : [],
  );
}

/** What AWS shows, corrected and completed by the cluster. `capacity` is a new node's, in thousandths. */
export function blockersIn(
  group: WorkerGroup,
  { cluster, autoscaler, now }: { cluster: Cluster; autoscaler: Autoscaler; now: number },
  capacity: Amounts,
): ReturnType<typeof blockersOf> {
  const { asg } = group;
  const { flags, status, halt, state } = autoscaler;
  const own = status?.groups?.get(asg.name);
  const discovered = isDiscovered(asg, autoscaler);
  const { blockers: fromAws, unchecked } = blockersOf(group, now);
  const blockers: Blocker[] = [];
  const add = (kind: Blocker['kind'], detail: string, remedy: string): number =>
    blockers.push({ kind, detail, remedy });

  if (halt) {
    const kind = state === 'not-installed' ? 'undiscovered' : 'unhealthy';
    blockers.push({ kind, detail: sentence(halt.says), remedy: halt.remedy, clause: halt.says });
  }
  if (discovered === false) blockers.push(undiscovered(asg, autoscaler));
  const isSettled = discovered !== undefined || state === 'not-installed';
  blockers.push(...fromAws.filter(({ kind }) => kind !== 'undiscovered' || !isSettled));
  const most = flags.named.get(asg.name) ?? Infinity;
  if ((asg.desiredCapacity ?? 0) >= most && most < asg.maxSize)
    add(
      'max-size',
      `It is at the maximum size of ${most} that --nodes gives it.`,
      "Raise that in the autoscaler's flags.",
    );
  if (own?.scaleUp === 'Backoff')
    add(
      'backoff',
      `The autoscaler has backed off after a failed scale-up${own.error && `, with "${own.error}"`}.`,
      'It tries again within 30 minutes. `asg-warden why group` shows why launches failed.',
    );
  if (own?.isUnhealthy || own?.scaleUp === 'Unhealthy')
    add(
      'unhealthy',
      'The autoscaler calls it unhealthy: too many of its nodes are unready or never joined.',
      'Repair or remove those nodes.',
    );
  return { blockers: [...blockers, ...clusterLimits(cluster, autoscaler, capacity)], unchecked };
}
