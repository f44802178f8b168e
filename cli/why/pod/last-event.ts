import { listed } from '../../../shared/basics/text.ts';
import { isoTime } from '../../../shared/basics/time.ts';
import { type Cluster, keyOf } from '../kube/cluster.ts';
import type { Pod } from '../kube/pods.ts';
import { canStart, type Verdict } from './verdict.ts';

export interface LastEvent {
  at: string | null;
  reason: string;
  message: string;
  /** Present where it cannot be squared with our verdicts. */
  disagreement?: string;
}

function disagreement(reason: string, message: string, verdicts: readonly Verdict[]): string | undefined {
  const titles = (some: readonly Verdict[]): string =>
    listed(
      some.map(({ candidate }) => candidate.title),
      3,
    );
  if (reason === 'NotTriggerScaleUp') {
    const open = verdicts.filter(canStart);
    return open.length > 0
      ? `The autoscaler disagrees: it found no group, though ${titles(open)} should do. Its event may be older than a change. Or it still copies a node that the group once had, until it is restarted, or lacks the permission eks:DescribeNodegroup.`
      : undefined;
  }
  const chosen = [...message.matchAll(/\{(\S+) \d+->/g)].map(([, name]) => name);
  const unfit = verdicts.filter(({ fits, candidate }) => fits === false && chosen.includes(candidate.group.asg.name));
  return unfit.length > 0
    ? `The autoscaler disagrees: it scaled up ${titles(unfit)}, which should not fit. It may be copying a node that the group once had, which it forgets when it is restarted.`
    : undefined;
}

/** An event about an earlier pod of the same name does not count. */
export function lastEventOf(pod: Pod, { events }: Cluster, verdicts: readonly Verdict[]): LastEvent | undefined {
  const event = pod.kind === 'Pod' ? events.get(keyOf(pod)) : undefined;
  if (!event || (pod.uid && event.about?.uid && event.about.uid !== pod.uid)) return undefined;
  const { at, reason, message } = event;
  return { at: at ? isoTime(at) : null, reason, message, disagreement: disagreement(reason, message, verdicts) };
}
