import { sentence } from '../../../shared/basics/text.ts';
import { fitsDespite, objections } from '../fit/fit.ts';
import { certain } from '../fit/match-labels.ts';
import { doubt, type ModelNode, type Reason } from '../fit/model-node.ts';
import type { Pod } from '../kube/pods.ts';
import type { Candidate, World } from './candidate.ts';
import { type Cause, causeOf } from './causes.ts';
import { warningsFor } from './warnings.ts';

/** One pod against one group. */
export interface Verdict {
  candidate: Candidate;
  node: ModelNode;
  fits: boolean | null;
  /** Those that are certain, or else the doubts. */
  causes: Cause[];
  /** Why the node that comes may not take the pod. */
  risks: string[];
  /** The risks, and what else is worth knowing. */
  warnings: string[];
}

/** Which real node the autoscaler copies cannot be seen, so where they differ there is no verdict. */
function onItsModel(
  pod: Pod,
  { copies, template }: Candidate,
  { cluster }: World,
): { node: ModelNode; reasons: Reason[] } {
  const trials = copies.map((node) => ({ node, reasons: objections(pod, node, cluster) }));
  const byNearness = trials.sort(
    (a, b) => certain(a.reasons).length - certain(b.reasons).length || a.reasons.length - b.reasons.length,
  );
  const [best = { node: template, reasons: objections(pod, template, cluster) }] = byNearness;
  const worst = byNearness.at(-1) ?? best;
  const [reason] = certain(worst.reasons).length > 0 ? certain(worst.reasons) : worst.reasons;
  if (!reason || fitsDespite(best.reasons) === fitsDespite(worst.reasons)) return best;
  const says = `its nodes differ, and the autoscaler copies any one of them. ${best.node.copyOf} suits the pod, but on ${worst.node.copyOf} ${reason.says}`;
  return { node: best.node, reasons: [...best.reasons, doubt(reason.kind, says, reason.resource)] };
}

export function verdictOf(
  pod: Pod,
  doubts: readonly Reason[],
  candidate: Candidate,
  world: World & { everyNode: readonly ModelNode[] },
): Verdict {
  const { cluster, settings, everyNode } = world;
  const { node, reasons: found } = onItsModel(pod, candidate, world);
  const reasons = [...found, ...doubts];
  const fits = fitsDespite(reasons);
  const causeOn = (model: ModelNode): ((reason: Reason) => Cause) => {
    const afterFix = !model.copyOf && candidate.afterFix ? objections(pod, candidate.afterFix, cluster) : undefined;
    return (reason) =>
      causeOf(reason, { candidate, node: model, everyNode, startupTaints: settings.startupTaints, afterFix });
  };
  const causes: Cause[] = fits === false ? certain(reasons).map(causeOn(node)) : reasons;
  const isNear = fits !== false || causes.every(({ isOnlyPicture }) => isOnlyPicture);
  const { now = [], later = [] } = isNear
    ? warningsFor(pod, candidate, node, cluster, causeOn(candidate.template))
    : {};
  const unsure =
    fits === false ? reasons.filter(({ isDoubt }) => isDoubt).map(({ says }) => sentence(`not known: ${says}`)) : [];
  const isUnseen =
    !node.copyOf &&
    fits !== true &&
    !cluster.listed.has('nodes') &&
    cluster.nodes.size === 0 &&
    candidate.group.asg.instances.length > 0;
  const unseen = isUnseen
    ? ['This is its template. The autoscaler copies one of its running nodes instead, which were not read.']
    : [];
  return { candidate, node, fits, causes, risks: now, warnings: [...now, ...later, ...unsure, ...unseen] };
}

const WEIGHTS: Record<Reason['kind'], number> = { taint: 2, selector: 3, resource: 3, port: 3, volume: 3, topology: 3 };

export function canStart({ fits, candidate }: Verdict): boolean {
  return fits === true && candidate.blockers.length === 0;
}

/** The lower, the less has to change. A group that the pod asks for by its labels is nearer than one that it does not. */
export function distanceOf({ fits, causes, risks, candidate: { blockers } }: Verdict): number {
  const cost = ({ kind, isOnlyPicture, isTypo, isDoubt, fix = '' }: Cause): number => {
    if (isDoubt) return 0;
    if (isOnlyPicture) return 0.5;
    return isTypo ? 1 : WEIGHTS[kind] + (kind === 'selector' || fix.includes('Use a group') ? 2 : 0);
  };
  const base = fits === true ? 0 : fits === null ? 1 : 2;
  return (
    base +
    causes.reduce((total, it) => total + cost(it), 0) +
    Math.min(blockers.length, 1) * 1.5 +
    Math.min(risks.length, 1) * 0.25
  );
}
