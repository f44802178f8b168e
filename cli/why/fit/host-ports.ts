import type { PodSpec } from '../kube/pod-spec.ts';
import type { Pod } from '../kube/pods.ts';
import { doubt, type HostPort, type ModelNode, type Reason } from './model-node.ts';

const ANY_ADDRESS = '0.0.0.0';

/** On the host's network the API server makes each container port a host port, but only in a pod. */
export function portsOf({ containers, initContainers, hostNetwork }: PodSpec, isDefaulted = true): HostPort[] {
  const lasting = [...containers, ...initContainers.filter(({ restartPolicy }) => restartPolicy === 'Always')];
  return lasting
    .flatMap(({ ports }) => ports)
    .flatMap(({ hostPort, containerPort, protocol, hostIP }) => {
      const port = hostPort || (hostNetwork && isDefaulted && containerPort);
      return port ? { port, protocol: protocol || 'TCP', address: hostIP || ANY_ADDRESS } : [];
    });
}

function clash(a: HostPort, b: HostPort): boolean {
  const shareAddress = a.address === b.address || a.address === ANY_ADDRESS || b.address === ANY_ADDRESS;
  return a.port === b.port && a.protocol === b.protocol && shareAddress;
}

export function hostPorts({ spec }: Pod, node: ModelNode): Reason[] {
  return portsOf(spec).flatMap((wanted): Reason | [] => {
    const need = `the pod needs the host port ${wanted.port}/${wanted.protocol}`;
    const holders = node.residents.filter(({ ports }) => ports.some((it) => clash(it, wanted)));
    const holder = holders.find(({ isCertain }) => isCertain);
    if (holder) {
      const fix = `Use another host port, or keep ${holder.name} off the group.`;
      return { kind: 'port', says: `${need}, which ${holder.name} takes on its nodes`, fix };
    }
    const mayBeTaken = holders.length > 0 || node.hidesResidents;
    return mayBeTaken ? doubt('port', `${need}, which a DaemonSet may take`) : [];
  });
}
