import { count } from '../../../shared/basics/text.ts';
import type { Pod } from '../kube/pods.ts';
import { doubt, type ModelNode, type Reason, type Resident } from './model-node.ts';
import { amountText, requestsOf, rounded } from './requests.ts';

const KNOWN_NAME = /^(?:cpu|memory|ephemeral-storage|hugepages-.+|.+\/.+)$/;

function takenBy(residents: readonly Resident[], name: string): bigint {
  return residents.reduce((total, it) => total + (name === 'pods' ? 1n : (it.requests.get(name) ?? 0n)), 0n);
}

/** The most that a pod should request, so that it fits the node that comes and not only the template. */
export function roomOnRealNode(name: string, { allocatable, residents, reservedMemory = 0n }: ModelNode): bigint {
  return (allocatable.get(name) ?? 0n) - takenBy(residents, name) - (name === 'memory' ? reservedMemory : 0n);
}

function shortage(name: string, wanted: bigint, node: ModelNode, residents: readonly Resident[]): Omit<Reason, 'kind'> {
  const [total, taken] = [node.allocatable.get(name) ?? 0n, takenBy(residents, name)];
  const show = (amount: bigint): string => amountText(name, rounded(name, amount));
  if (name === 'pods')
    return {
      says: `it has room for ${count(Number(total), 'pod')}, and comes with ${taken}`,
      fix: `Raise its ${node.copyOf ? "kubelet's maximum number of pods" : 'tag resources/pods'}.`,
    };
  const request = `the pod requests ${amountText(name, wanted)} of ${name}`;
  if (total <= 0n)
    return { says: `${request}, and it has none`, fix: `Use a group that has ${name}, or drop the request.` };
  const left = total > taken ? total - taken : 0n;
  const users = residents.filter(({ requests }) => requests.get(name)).map((it) => it.name);
  const after = users.length > 2 ? count(users.length, 'DaemonSet') : users.join(' and ');
  const has = taken > 0n ? `${show(left)} left of ${show(total)} after ${after}` : show(total);
  const most = roomOnRealNode(name, { ...node, residents });
  const grow = name === 'ephemeral-storage' ? 'a larger disk' : 'a larger instance type';
  return {
    says: `${request}, and it has ${has}`,
    fix: most > 0n ? `Request ${show(most)} at most, or use ${grow}.` : `Use ${grow}.`,
  };
}

export function resources({ spec }: Pod, node: ModelNode): Reason[] {
  const sure = node.residents.filter(({ isCertain }) => isCertain);
  // What the pod does not request is not checked, even if DaemonSets overfill it.
  const requests = [...requestsOf(spec), ['pods', 1n] as const].filter(([, amount]) => amount > 0n);
  const reasons = requests.flatMap(([name, wanted]): Reason | [] => {
    const unsure = (why: string): Reason => doubt('resource', `the pod requests ${name}, ${why}`, name);
    if (name !== 'pods' && !KNOWN_NAME.test(name)) return unsure('a name that the API server refuses');
    if (name.startsWith('deviceclass.resource.kubernetes.io/')) return unsure('which is allocated dynamically (DRA)');
    if (node.blank?.resource(name)) return name === 'pods' ? [] : unsure(`and ${node.blank.reason}`);
    const room = (node.allocatable.get(name) ?? 0n) - wanted;
    if (takenBy(sure, name) > room) return { kind: 'resource', resource: name, ...shortage(name, wanted, node, sure) };
    if (takenBy(node.residents, name) > room)
      return unsure('and a DaemonSet that may run there would leave too little');
    return node.hidesResidents && name !== 'pods' ? unsure('and the DaemonSets that share it may not be read') : [];
  });
  const claims = spec.resourceClaims.map(({ name }) =>
    doubt('resource', `the pod claims the device ${name} dynamically (DRA), which is not modelled`),
  );
  return [...reasons, ...claims];
}
