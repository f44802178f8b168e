import { thousandths } from '../../../shared/model/quantity.ts';
import { simulatedRequirements } from '../../../shared/model/simulated-hardware.ts';
import { type Sourced, templateNode } from '../../../shared/model/template-node.ts';
import { NVIDIA_GPU } from '../../../shared/model/template-tags.ts';
import { Unread } from '../../../shared/model/unread.ts';
import type { WorkerGroup } from '../../../shared/model/worker-group.ts';
import type { Autoscaler } from '../autoscaler/autoscaler.ts';
import { covers } from '../autoscaler/flags.ts';
import { daemonsOn, INVENTED_KUBE_PROXY } from '../fit/daemon-sets.ts';
import { type Blank, HOSTNAME, type ModelNode, NEW_NAME } from '../fit/model-node.ts';
import { counted } from '../fit/requests.ts';
import { unreadNodegroup } from '../group/template.ts';
import type { Cluster } from '../kube/cluster.ts';

const FROM_TYPE = /^(?:kubernetes\.io\/arch|(?:node|beta)\.kubernetes\.io\/instance-type)$/;
/** EKS refuses these as a node group's labels. */
const NOT_FROM_EKS = /kubernetes\.io\/|k8s\.io\//;
const OVERFLOWING_VERSIONS = /^1\.(?:35\.[0-2]|36\.[01])$/;

function blankOf(group: WorkerGroup, { installation }: Autoscaler): Blank | undefined {
  const { labels, resources, instanceType } = templateNode(group);
  const nodegroup = unreadNodegroup(group);
  const unread = instanceType instanceof Unread ? instanceType : nodegroup;
  if (!unread) return undefined;
  const lacksType = instanceType instanceof Unread;
  // From 2 GiB, those versions wrap the least memory of instance requirements at 32 bits.
  const overflows =
    OVERFLOWING_VERSIONS.test(installation?.version ?? '') &&
    resources.get('memory')?.source.from === 'instance requirements';
  const least = simulatedRequirements(group);
  return {
    reason: `its template is not wholly known (${unread.reason})`,
    label: (key) =>
      (lacksType && FROM_TYPE.test(key) && !labels.has(key)) || (nodegroup !== undefined && !NOT_FROM_EKS.test(key)),
    resource: (name) =>
      nodegroup !== undefined ||
      (['cpu', 'memory', NVIDIA_GPU].includes(name) && !resources.has(name)) ||
      (name === 'memory' && overflows),
    spoilsFit: nodegroup !== undefined || group.hardware instanceof Unread || least instanceof Unread,
  };
}

/** A rough upper bound: the hypervisor and kernel keep a share, and the kubelet more. A tag is taken to allow for it. */
function reservedMemoryOf(memory?: Sourced): bigint {
  if (!memory || 'key' in memory.source) return 0n;
  const bytes = Number(memory.value);
  return BigInt(Math.round(bytes * 0.075 + Math.min(bytes / 4, 2 ** 30)));
}

/** The node that the autoscaler builds for a group of which it has seen none, with what it puts on it. */
export function templateModel(group: WorkerGroup, cluster: Cluster, autoscaler: Autoscaler): ModelNode {
  const { minor = Infinity, flags } = autoscaler;
  const template = templateNode(group);
  // Before 1.29 it leaves the prefix off EKS's capacity type.
  const nameOf = (key: string, { source }: Sourced): string =>
    minor < 29 && source.from === 'node group' && key === 'eks.amazonaws.com/capacityType' ? 'capacityType' : key;
  const labelsWhere = (counts: (key: string, label: Sourced) => boolean): Map<string, string> =>
    new Map([
      ...[...template.labels].filter((it) => counts(...it)).map(([key, it]) => [nameOf(key, it), it.value] as const),
      [HOSTNAME, NEW_NAME],
    ]);
  const node = {
    labels: labelsWhere(() => true),
    // Before 1.31 it misspells the effects of EKS's taints, which are then not enforced.
    taints: template.taints.filter(
      ({ key, source }) => !covers(flags.droppedTaints, key) && (minor >= 31 || source.from !== 'node group'),
    ),
    allocatable: counted(new Map([...template.resources].map(([name, { value }]) => [name, thousandths(value) ?? 0n]))),
    blank: blankOf(group, autoscaler),
    hidesResidents: cluster.forbidden.has('daemonsets'),
    reservedMemory: reservedMemoryOf(template.resources.get('memory')),
  };
  // From 1.33 it adds the beta labels only after it has placed the DaemonSets.
  const early = labelsWhere((key, { source }) => minor < 33 || source.from !== 'autoscaler' || !key.includes('beta.'));
  const daemons = daemonsOn({ ...node, labels: early }, cluster.daemonSets.values(), false);
  return { ...node, residents: [...daemons, INVENTED_KUBE_PROXY] };
}
