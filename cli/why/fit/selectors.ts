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
    fix({ key, operator, values: [value] }) {
      const change = `${key} in the pod's ${field}`;
      if (/^(?:karpenter\.|eks\.amazonaws\.com\/(?:compute-type|instance-))/.test(key))
        return `Groups have no such label: it is Karpenter's or Auto Mode's. To use a group, remove ${change}.`;
      if (operator !== 'In' || BUILT_IN.test(key)) return `Change ${change}, or use a group that matches it.`;
      return `Label the group's nodes ${key}=${value}, or change ${change}.`;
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
