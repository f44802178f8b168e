import type { Pod } from '../kube/pods.ts';
import { portsOf } from './host-ports.ts';
import { certain } from './match-labels.ts';
import type { ModelNode, Resident } from './model-node.ts';
import { requestsOf } from './requests.ts';
import { selectors } from './selectors.ts';
import { taints } from './taints.ts';

/** The autoscaler puts this on every template, even beside a real kube-proxy. */
export const INVENTED_KUBE_PROXY: Resident = {
  name: "the autoscaler's allowance for kube-proxy",
  namespace: 'kube-system',
  labels: new Map([
    ['component', 'kube-proxy'],
    ['tier', 'node'],
  ]),
  requests: new Map([['cpu', 100n]]),
  ports: [],
  antiAffinity: [],
  isCertain: true,
};

export function residentOf(
  pod: Pod,
  { isDefaulted, isCertain }: { isDefaulted: boolean; isCertain: boolean },
): Resident {
  const { owner, name, namespace, labels, spec } = pod;
  return {
    name: owner?.kind === 'DaemonSet' ? owner.name : name,
    namespace,
    labels,
    requests: requestsOf(spec, isDefaulted),
    ports: portsOf(spec, isDefaulted),
    antiAffinity: spec.affinity.podAntiAffinity,
    isCertain,
  };
}

/** Those whose selector, affinity and tolerations allow the node, whether or not there is room. */
export function daemonsOn(
  node: Omit<ModelNode, 'residents'>,
  daemonSets: Iterable<Pod>,
  isDefaulted: boolean,
): Resident[] {
  const empty = { ...node, residents: [] };
  return [...daemonSets].flatMap((pod) => {
    const reasons = [...selectors(pod, empty), ...taints(pod, empty)];
    const isCertain = reasons.length === 0 && !node.blank?.spoilsFit;
    return certain(reasons).length > 0 ? [] : residentOf(pod, { isDefaulted, isCertain });
  });
}
