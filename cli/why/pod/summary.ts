import { count, listed } from '../../../shared/basics/text.ts';
import type { Autoscaler } from '../autoscaler/autoscaler.ts';
import { clausesOf } from '../group/blockers.ts';
import type { Remark } from './passed-over.ts';
import { canStart, type Verdict } from './verdict.ts';

function fixesOf({ causes }: Verdict): string {
  return [...new Set(causes.flatMap(({ fix }) => fix ?? []))].join(' ');
}

function withNoGroup({ other }: Autoscaler, isWhole: boolean): Remark {
  if (other)
    return {
      summary: `This cluster's nodes come from ${other}, and there is no Auto Scaling group to judge.`,
      remedy: "See its NodePools and the pod's events.",
    };
  return isWhole
    ? {
        summary: 'The cluster has no Auto Scaling group that could add a node.',
        remedy: 'Check --region and --profile, or create a node group.',
      }
    : { summary: 'No group of the cluster could be read.', remedy: 'See the errors.' };
}

function withOpenGroups(open: readonly Verdict[], best: Verdict, { status }: Autoscaler, isManifest: boolean): Remark {
  const names = listed(
    open.map(({ candidate }) => candidate.title),
    3,
  );
  const [risk] = best.risks;
  if (risk)
    return { summary: `The autoscaler can start ${names} for the pod, but the node may not take it.`, remedy: risk };
  const growing = open.find(({ candidate }) => status?.groups?.get(candidate.group.asg.name)?.scaleUp === 'InProgress');
  if (growing && !isManifest)
    return {
      summary: `${growing.candidate.title} fits the pod and is scaling up, so a node should be on its way.`,
      remedy: 'If none comes, `asg-warden why group` shows its launches.',
    };
  return { summary: `${names} ${open.length > 1 ? 'fit' : 'fits'} the pod, and can add a node for it.`, remedy: '' };
}

/** The answer in one sentence, from the verdicts with the nearest first. */
export function summaryOf(
  verdicts: readonly Verdict[],
  autoscaler: Autoscaler,
  { isManifest, isWhole }: { isManifest: boolean; isWhole: boolean },
): Remark {
  const [best] = verdicts;
  const { halt, other, state } = autoscaler;
  if (!best) return withNoGroup(autoscaler, isWhole);
  if (other && (state === 'not-installed' || state === 'unseen') && !verdicts.some(canStart))
    return {
      summary: `This cluster's nodes come from ${other}, which asg-warden does not model, and no group can add one for the pod.`,
      remedy: "See its NodePools and the pod's events.",
    };
  if (halt) return { summary: `No group will grow: ${halt.says}.`, remedy: halt.remedy };
  if (canStart(best)) return withOpenGroups(verdicts.filter(canStart), best, autoscaler, isManifest);

  const { title, blockers } = best.candidate;
  const [first] = best.causes;
  if (!first)
    return { summary: `${title} fits the pod, but ${clausesOf(blockers)}.`, remedy: blockers[0]?.remedy ?? '' };
  const rest = best.causes.length + blockers.length - 1;
  const says = first.says + (rest > 0 ? ` (and ${count(rest, 'more reason')})` : '');
  if (best.fits === null) return { summary: `${title} may fit, but that cannot be told: ${says}.`, remedy: '' };
  if (best.causes.every(({ isOnlyPicture }) => isOnlyPicture) && best.risks.length === 0)
    return { summary: `${title} would fit, but ${says}.`, remedy: fixesOf(best) };
  const none = isWhole ? 'No group fits' : 'No group that could be read fits';
  return {
    summary: `${verdicts.some(({ fits }) => fits !== false) ? 'No group is sure to fit' : none}: the nearest is ${title}, but ${says}.`,
    remedy: fixesOf(best),
  };
}
