import { indexBy } from '../../../shared/basics/list.ts';
import { MINUTE } from '../../../shared/basics/time.ts';
import { GPU_LABEL } from '../../../shared/model/node-config.ts';
import { isDroppedByAutoscaler } from '../../../shared/model/startup-taints.ts';
import type { Autoscaler } from '../autoscaler/autoscaler.ts';
import { covers } from '../autoscaler/flags.ts';
import { daemonsOn } from '../fit/daemon-sets.ts';
import { HOSTNAME, type ModelNode, NEW_NAME, type Resident } from '../fit/model-node.ts';
import { counted, rounded } from '../fit/requests.ts';
import type { Cluster } from '../kube/cluster.ts';
import type { Node } from '../kube/objects.ts';
import type { Pod } from '../kube/pods.ts';
import { signatureOf } from '../kube/signature.ts';

const GPUS = ['nvidia.com/gpu', 'microsoft.com/directx', 'amd.com/gpu', 'habana.ai/gaudi', 'gpu.intel.com/xe'];
/** More than a group has zones or versions. It may have any number of types. */
const MOST_VALUES = 10;

interface Setting {
  cluster: Cluster;
  autoscaler: Autoscaler;
  now: number;
}

function isSettled({ ready, isCordoned, taints, labels, allocatable }: Node, { autoscaler, now }: Setting): boolean {
  const awaitsGpu = labels.has(GPU_LABEL) && !GPUS.some((name) => allocatable.get(name));
  const isUnready = ({ key }: { key: string }): boolean =>
    ['ToBeDeletedByClusterAutoscaler', 'node.kubernetes.io/not-ready'].includes(key) ||
    covers(autoscaler.flags.startupTaints, key);
  return (
    ready !== undefined &&
    now - (ready.lastTransitionTime ?? 0) > MINUTE &&
    !isCordoned &&
    !awaitsGpu &&
    !taints.some(isUnready)
  );
}

/** The DaemonSet and mirror pods that it copies with a node, and the DaemonSets that it adds. */
function residentsOf(node: Omit<ModelNode, 'residents'>, name: string, { cluster, autoscaler }: Setting): Resident[] {
  const { flags, minor = Infinity } = autoscaler;
  const daemonSets = [...cluster.daemonSets.values()];
  const isOf = (pod: Resident, { name, namespace, uid }: Pod): boolean =>
    pod.name === name && (pod.namespace === namespace || (!uid && namespace === 'default'));
  const seen = cluster.residents.get(name);
  // A manifest's DaemonSet runs there once it is applied, and replaces the pod that does now.
  const running = [...(seen?.values() ?? [])].filter((pod) => !daemonSets.some((it) => !it.uid && isOf(pod, it)));
  // Files often hold only the pods that wait, or one namespace's. Then the DaemonSets tell what runs there.
  const isAssumed = ({ uid, namespace }: Pod): boolean =>
    !uid || !(cluster.listed.has('pods') || (seen && cluster.namespaces.has(namespace)));
  const isForced = ({ spec }: Pod): boolean =>
    flags.forcesDaemonSets ||
    (minor >= 33 && spec.priorityClassName === 'system-node-critical' && spec.preemptionPolicy !== 'Never');
  const absent = daemonSets.filter((it) => !running.some((pod) => isOf(pod, it)));
  const forced = absent.filter((it) => !isAssumed(it) && isForced(it));
  return [...running, ...daemonsOn(node, absent.filter(isAssumed), true), ...daemonsOn(node, forced, false)];
}

function copyOf(real: Node, template: ModelNode, setting: Setting): ModelNode {
  const { cluster, autoscaler } = setting;
  const { droppedTaints, balancesByLabel } = autoscaler.flags;
  const node = {
    copyOf: real.name,
    labels: new Map(real.labels).set(HOSTNAME, NEW_NAME),
    taints: real.taints.filter(({ key }) => !isDroppedByAutoscaler(key) && !covers(droppedTaints, key)),
    // On AWS it adds the template's resources that the real node lacks.
    allocatable: new Map([...(balancesByLabel ? [] : template.allocatable), ...counted(real.allocatable)]),
    hidesResidents: cluster.forbidden.has('daemonsets') && !cluster.listed.has('pods'),
  };
  return { ...node, residents: residentsOf(node, real.name, setting) };
}

/** Such as an instance's id. Keeping a model for each value would be keeping one for each node. */
function labelsOwnToANode(nodes: readonly Node[]): Set<string> {
  const byKey = indexBy(
    nodes.flatMap(({ labels }) => [...labels]),
    ([key]) => key,
  );
  const varied = [...byKey].filter(([, pairs]) => new Set(pairs.map(([, value]) => value)).size > MOST_VALUES);
  return new Set([
    HOSTNAME,
    'alpha.eksctl.io/instance-id',
    ...varied.flatMap(([key]) => (key.endsWith('/instance-type') ? [] : key)),
  ]);
}

/** The autoscaler copies any one of a group's settled nodes, so this gives one model for each that differs. */
export function nodeModels(nodes: readonly Node[], template: ModelNode, setting: Setting): ModelNode[] {
  const settled = nodes.filter((it) => isSettled(it, setting));
  const own = labelsOwnToANode(settled);
  const alike = indexBy(settled, ({ name, labels, taints, allocatable }) =>
    signatureOf([
      [...labels].filter(([key]) => !own.has(key)),
      taints.filter(({ key }) => !isDroppedByAutoscaler(key)),
      // Nodes of one type differ by a few KiB.
      [...counted(allocatable)].map(([resource, amount]) => [resource, rounded(resource, amount)]),
      [...(setting.cluster.residents.get(name)?.values() ?? [])]
        .map(({ requests, ports }) => signatureOf([requests, ports]))
        .sort(),
    ]),
  );
  return [...alike.values()].map(([node]) => copyOf(node, template, setting));
}
