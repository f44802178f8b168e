import { count, listed } from '../../../shared/basics/text.ts';
import { type Autoscaler, isReplaced } from '../autoscaler/autoscaler.ts';
import { clausesOf } from '../group/blockers.ts';
import type { Remark } from './passed-over.ts';
import { canStart, isOnlyPicture, type Verdict } from './verdict.ts';
import { fixesOf, withFix } from './warnings.ts';

function titlesOf(verdicts: readonly Verdict[]): string {
  return listed(
    verdicts.map(({ candidate }) => candidate.title),
    3,
  );
}

/** All that has to change, since a part of it would leave the pod Pending. */
function remedyOf({ causes, risks, candidate: { blockers } }: Verdict): string {
  return [fixesOf([...causes, ...risks]), ...blockers.map(({ remedy }) => remedy)].filter(Boolean).join('\n');
}

function isGrowing({ candidate }: Verdict, { status }: Autoscaler): boolean {
  return status?.groups?.get(candidate.group.asg.name)?.scaleUp === 'InProgress';
}

function withOtherProvisioner(verdicts: readonly Verdict[], { other, halt }: Autoscaler): Remark {
  const open = verdicts.filter(canStart);
  const groups =
    open.length > 0
      ? `${titlesOf(open)} could add one only if Cluster Autoscaler runs too`
      : (halt?.says ?? 'no group can add one for the pod');
  return {
    summary: `This cluster's nodes come from ${other}, which asg-warden does not model, and ${groups}.`,
    remedy: "See its NodePools and the pod's events.",
  };
}

function withNoGroup(isWhole: boolean): Remark {
  return isWhole
    ? {
        summary: 'The cluster has no Auto Scaling group that could add a node.',
        remedy: 'Check --region and --profile, or create a node group.',
      }
    : { summary: 'No group of the cluster could be read.', remedy: 'See the errors.' };
}

function withOpenGroups(open: readonly Verdict[], autoscaler: Autoscaler, isManifest: boolean): Remark {
  const sound = open.filter(({ risks }) => risks.length === 0);
  if (sound.length === 0)
    return {
      summary: `The autoscaler can start ${titlesOf(open)} for the pod, but the node may not take it.`,
      remedy: open[0]?.risks.map(withFix).join(' ') ?? '',
    };
  const growing = sound.find((it) => isGrowing(it, autoscaler));
  if (growing && !isManifest)
    return {
      summary: `${growing.candidate.title} fits the pod and is scaling up, so a node should be on its way.`,
      remedy: 'If none comes, `asg-warden why group` shows its launches.',
    };
  const verb = sound.length > 1 ? 'fit' : 'fits';
  return { summary: `${titlesOf(sound)} ${verb} the pod, and can add a node for it.`, remedy: '' };
}

/** The answer in one sentence, from the verdicts with the nearest first. */
export function summaryOf(
  verdicts: readonly Verdict[],
  autoscaler: Autoscaler,
  { isManifest, isWhole }: { isManifest: boolean; isWhole: boolean },
): Remark {
  const [best] = verdicts;
  const { halt, other } = autoscaler;
  if (isReplaced(autoscaler) || (other && !best)) return withOtherProvisioner(verdicts, autoscaler);
  if (!best) return withNoGroup(isWhole);
  if (halt) return { summary: `No group will grow: ${halt.says}.`, remedy: halt.remedy };
  if (canStart(best)) return withOpenGroups(verdicts.filter(canStart), autoscaler, isManifest);

  const { title, blockers } = best.candidate;
  const remark = (summary: string): Remark => ({ summary, remedy: remedyOf(best) });
  const [first] = best.causes;
  // A group reaches its maximum as it orders its last node, which may be this pod's.
  if (!first && !isManifest && isGrowing(best, autoscaler) && blockers.every(({ kind }) => kind === 'max-size'))
    return remark(`${title} fits the pod and is scaling up, so a node may be on its way, but ${clausesOf(blockers)}.`);
  if (!first) return remark(`${title} fits the pod, but ${clausesOf(blockers)}.`);
  const rest = best.causes.length + blockers.length + (best.fits === false ? best.risks.length : 0) - 1;
  const says = first.says + (rest > 0 ? ` (and ${count(rest, 'more reason')})` : '');
  if (best.fits === null) return remark(`${title} may fit, but ${says}.`);
  if (isOnlyPicture(best.causes) && best.risks.length === 0) return remark(`${title} would fit, but ${says}.`);
  const none = isWhole ? 'No group fits' : 'No group that could be read fits';
  const lead = verdicts.some(({ fits }) => fits !== false) ? 'No group that fits can grow' : none;
  return remark(
    `${verdicts.some(({ fits }) => fits === null) ? 'No group is sure to fit' : lead}: the nearest is ${title}, but ${says}.`,
  );
}
