import type { Cluster } from '../kube/cluster.ts';
import type { Pod } from '../kube/pods.ts';
import { hostPorts } from './host-ports.ts';
import { doubt, type Filter, type ModelNode, type Reason } from './model-node.ts';
import { otherPods } from './other-pods.ts';
import { resources } from './resources.ts';
import { selectors } from './selectors.ts';
import { taints } from './taints.ts';
import { volumes } from './volumes.ts';

const FILTERS: Filter[] = [taints, selectors, hostPorts, resources, volumes, otherPods];

/** Every filter's objections, where the scheduler stops at the first. */
export function objections(pod: Pod, node: ModelNode, cluster: Cluster): Reason[] {
  const reasons = FILTERS.flatMap((filter) => filter(pod, node, cluster));
  if (reasons.length > 0 || !node.blank?.spoilsFit) return reasons;
  return [doubt('taint', node.blank.reason)];
}

export function fitsDespite(reasons: readonly Reason[]): boolean | null {
  if (reasons.length === 0) return true;
  return reasons.every(({ isDoubt }) => isDoubt) ? null : false;
}
