import { MINUTE } from '../../../shared/basics/time.ts';
import { GPU_LABEL } from '../../../shared/model/node-config.ts';
import { isDroppedByAutoscaler } from '../../../shared/model/startup-taints.ts';
import type { Autoscaler } from '../autoscaler/autoscaler.ts';
import { covers } from '../autoscaler/flags.ts';
import { daemonsOn } from '../fit/daemon-sets.ts';
import { HOSTNAME, type ModelNode, NEW_NAME } from '../fit/model-node.ts';
import { counted } from '../fit/requests.ts';
import type { Cluster } from '../kube/cluster.ts';
import type { Node } from '../kube/objects.ts';
import { signatureOf } from '../kube/signature.ts';

const GPUS = ['nvidia.com/gpu', 'microsoft.com/directx', 'amd.com/gpu', 'habana.ai/gaudi', 'gpu.intel.com/xe'];
const OWN_TO_A_NODE = [HOSTNAME, 'alpha.eksctl.io/instance-id'];
/** Enough for a group's zones, types and versions. More would only be nodes with labels of their own. */
const MOST_MODELS = 30;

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

function copyOf(
  real: Node,
  template: ModelNode,
  { cluster, autoscaler: { flags, minor = Infinity } }: Setting,
): ModelNode {
  const node = {
    copyOf: real.name,
    labels: new Map(real.labels).set(HOSTNAME, NEW_NAME),
    taints: real.taints.filter(({ key }) => !isDroppedByAutoscaler(key) && !covers(flags.droppedTaints, key)),
    // On AWS it adds the template's resources that the real node lacks.
    allocatable: new Map([...(flags.balancesByLabel ? [] : template.allocatable), ...counted(real.allocatable)]),
  };
  const seen = cluster.residents.get(real.name);
  const hasAllPods = cluster.listed.has('pods');
  // Files often hold only the pods that wait. Then the DaemonSets tell what runs there.
  if (!seen && !hasAllPods) return { ...node, residents: daemonsOn(node, cluster.daemonSets.values(), true) };
  const running = [...(seen?.values() ?? [])];
  const forced = [...cluster.daemonSets.values()].filter(
    ({ name, namespace, spec }) =>
      !running.some((it) => it.name === name && it.namespace === namespace) &&
      (flags.forcesDaemonSets ||
        (minor >= 33 && spec.priorityClassName === 'system-node-critical' && spec.preemptionPolicy !== 'Never')),
  );
  // A manifest's DaemonSet will run there once it is applied.
  const coming = [...cluster.daemonSets.values()].filter(
    (it) => !it.uid && !forced.includes(it) && !running.some(({ name }) => name === it.name),
  );
  return { ...node, residents: [...running, ...daemonsOn(node, forced, false), ...daemonsOn(node, coming, true)] };
}

/** The autoscaler copies any one of a group's settled nodes, so this gives one model for each that differs. */
export function nodeModels(nodes: readonly Node[], template: ModelNode, setting: Setting): ModelNode[] {
  const distinct = new Map<string, Node>();
  for (const node of nodes.filter((it) => isSettled(it, setting))) {
    const signature = signatureOf([[...node.labels].filter(([key]) => !OWN_TO_A_NODE.includes(key)), node.taints]);
    if (!distinct.has(signature)) distinct.set(signature, node);
  }
  return [...distinct.values()].slice(0, MOST_MODELS).map((node) => copyOf(node, template, setting));
}
