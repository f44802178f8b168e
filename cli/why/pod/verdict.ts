import { fitsDespite, objections } from '../fit/fit.ts';
import { certain } from '../fit/match-labels.ts';
import { doubt, type ModelNode, type Reason } from '../fit/model-node.ts';
import type { Cluster } from '../kube/cluster.ts';
import type { Pod } from '../kube/pods.ts';
import type { Candidate, World } from './candidate.ts';
import { type Cause, causeOf } from './causes.ts';
import { allOf, type Risk, risksOf, withFix } from './warnings.ts';

/** One pod against one group. */
export interface Verdict {
  candidate: Candidate;
  node: ModelNode;
  fits: boolean | null;
  /** Those that are certain, or else the doubts. */
  causes: Cause[];
  risks: Risk[];
  /** The risks, and what else is worth knowing. */
  warnings: string[];
}

export function canStart({ fits, candidate }: Verdict): boolean {
  return fits === true && candidate.blockers.length === 0;
}

export function isOnlyPicture(causes: readonly Cause[]): boolean {
  return causes.every(({ fault }) => fault === 'picture');
}

/** Which real node the autoscaler copies cannot be seen, so where they differ there is no verdict. */
function onItsModel(pod: Pod, { copies, template }: Candidate, cluster: Cluster): [ModelNode, Reason[]] {
  const on = (node: ModelNode): [ModelNode, Reason[]] => [node, objections(pod, node, cluster)];
  const trials = copies.map(on).sort(([, a], [, b]) => certain(a).length - certain(b).length || a.length - b.length);
  const [node, reasons] = trials[0] ?? on(template);
  const [worst, faults] = trials.at(-1) ?? [node, reasons];
  const [fault] = [...certain(faults), ...faults];
  if (!fault || fitsDespite(reasons) === fitsDespite(faults)) return [node, reasons];
  const some = fault.need
    ? `${fault.need.says}, which only some of its nodes have`
    : `its nodes differ: on ${worst.copyOf} ${fault.says}`;
  return [node, [doubt(fault.kind, `${some}, and the autoscaler copies any one of them`, fault.resource), ...reasons]];
}

function hasUnreadNodes({ group }: Candidate, { listed, nodes }: Cluster): boolean {
  return group.asg.instances.length > 0 && !listed.has('nodes') && nodes.size === 0;
}

export function verdictOf(
  pod: Pod,
  doubts: readonly Reason[],
  candidate: Candidate,
  { cluster, settings: { startupTaints }, everyNode }: World & { everyNode: readonly ModelNode[] },
): Verdict {
  function causesOn(node: ModelNode, reasons: readonly Reason[]): Cause[] {
    const afterFix = !node.copyOf && candidate.afterFix ? objections(pod, candidate.afterFix, cluster) : undefined;
    return certain(reasons).map((it) => causeOf(it, { candidate, node, everyNode, startupTaints, afterFix }));
  }

  const { group, template } = candidate;
  const [node, found] = onItsModel(pod, candidate, cluster);
  const reasons = [...found, ...doubts];
  const fits = fitsDespite(reasons);
  const causes = fits === false ? causesOn(node, reasons) : reasons;
  const isNear = fits !== false || isOnlyPicture(causes);
  const risks = isNear ? risksOf(pod, candidate, node, cluster) : [];

  const remarks = [...risks];
  if (isNear && node.copyOf && group.asg.minSize === 0) {
    const atZero = causesOn(template, objections(pod, template, cluster));
    const unsaid = atZero.filter(({ fix }) => !risks.some((it) => it.fix === fix));
    remarks.push(...allOf('it could not start from zero for this pod', unsaid));
  }
  if (fits === false) remarks.push(...reasons.flatMap((it) => (it.isDoubt ? { says: `not known: ${it.says}` } : [])));
  if (fits !== true && hasUnreadNodes(candidate, cluster))
    remarks.push({
      says: 'the autoscaler copies one of its running nodes, which were not read, and not this template',
    });
  return { candidate, node, fits, causes, risks, warnings: remarks.map(withFix) };
}
