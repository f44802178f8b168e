import { equalTo } from '../kube/fields.ts';
import type { Pod } from '../kube/pods.ts';
import { type Demand, unmet, unmetTerms } from './match-labels.ts';
import type { ModelNode, Reason } from './model-node.ts';

/** Labels that follow from what a node is, and cannot be given to it. */
const BUILT_IN = /(?:^|\.)(?:kubernetes\.io|k8s\.aws|eks\.amazonaws\.com|csi\.aws\.com)\/(?!role$|lifecycle$)/;

function demandOf(field: string, lead: string): Demand {
  return {
    kind: 'selector',
    lead,
    fix({ key, operator, values: [value] }, own) {
      const [place, from] = ['in', 'from'].map((it) => `${it} the pod's ${field}`);
      if (/^(?:karpenter\.|eks\.amazonaws\.com\/(?:compute-type|instance-))/.test(key))
        return `Groups have no such label: it is Karpenter's or Auto Mode's. To use a group, remove ${key} ${from}.`;
      if (own === undefined && /^beta\.kubernetes\.io\/(?:os|arch)$/.test(key))
        return `Put ${key.slice('beta.'.length)} ${place}: the autoscaler's templates lack the deprecated label.`;
      // Other pods may rely on the value that it has.
      if (operator === 'In' && own !== undefined) return `Allow ${key}=${own} ${place}, or add a group that matches.`;
      if (operator !== 'In' || BUILT_IN.test(key)) return `Remove ${key} ${from}, or add a group that matches.`;
      return `Add ${key}=${value} to the group's labels and run \`asg-warden fix\`, or remove ${key} ${from}.`;
    },
  };
}

const SELECTOR = demandOf('nodeSelector', 'the pod selects');
const AFFINITY = demandOf('node affinity', "the pod's affinity needs");

export function selectors({ spec: { nodeName, nodeSelector, affinity } }: Pod, node: ModelNode): Reason[] {
  const pinned: Reason = { kind: 'selector', says: `the pod names its node, ${nodeName}`, fix: 'Remove its nodeName.' };
  return [
    ...(nodeName ? [pinned] : []),
    ...unmet(equalTo(nodeSelector), node, SELECTOR),
    ...(affinity.nodeAffinity ? unmetTerms(affinity.nodeAffinity, node, AFFINITY) : []),
  ];
}
