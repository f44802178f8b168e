import { cli, saved } from '../../../support/cli.ts';
import { ago, group, groups, NODE, TYPES, template } from '../replies.ts';

export const ZONE = 'topology.kubernetes.io/zone';

/** One empty group of m5.xlarge: 4 CPUs and 16 GiB, in us-east-1a. */
export const account = (tags = {}, fields = {}, kubeletFlags = '') => [
  groups(group(fields, tags)),
  template(kubeletFlags),
  TYPES,
];

export const container = (requests = {}, fields = {}) => ({
  name: 'app',
  image: 'app:1',
  resources: { requests },
  ...fields,
});
export const asking = (requests: object) => ({ containers: [container(requests)] });
const UNSCHEDULABLE = { type: 'PodScheduled', status: 'False', reason: 'Unschedulable' };

export function pod(spec = {}, metadata = {}, status = {}) {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: 'app',
      namespace: 'shop',
      uid: 'u-1',
      creationTimestamp: ago(1),
      labels: { app: 'web' },
      ...metadata,
    },
    spec: { containers: [container()], ...spec },
    status: { phase: 'Pending', conditions: [UNSCHEDULABLE], ...status },
  };
}

export function workload(kind: string, spec = {}, name = 'app', fields = {}) {
  const inner = {
    template: { metadata: { labels: { app: name } }, spec: { containers: [container()], ...spec } },
    ...fields,
  };
  return {
    apiVersion: kind.endsWith('Job') ? 'batch/v1' : 'apps/v1',
    kind,
    metadata: { name, namespace: 'shop' },
    spec: kind === 'CronJob' ? { jobTemplate: { spec: inner } } : inner,
  };
}

export const daemonSet = (spec = {}, name = 'agent') => workload('DaemonSet', spec, name);
export const ownedBy = (kind: string, name: string) => ({ ownerReferences: [{ kind, name, controller: true }] });

export function node({
  name = 'node-1',
  id = NODE,
  labels = {},
  spec = {},
  allocatable = {},
  readySince = ago(60),
} = {}) {
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { 'kubernetes.io/hostname': name, [ZONE]: 'us-east-1a', ...labels } },
    spec: { providerID: `aws:///us-east-1a/${id}`, ...spec },
    status: {
      capacity: { cpu: '4', memory: '16Gi', pods: '58' },
      allocatable: { cpu: '3920m', memory: '14Gi', pods: '58', ...allocatable },
      conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: readySince }],
      nodeInfo: { kubeletVersion: 'v1.34.1-eks-1234567' },
    },
  };
}

export const DISCOVERY =
  '--node-group-auto-discovery=asg:tag=k8s.io/cluster-autoscaler/enabled,k8s.io/cluster-autoscaler/shop';

export function autoscaler(args = [DISCOVERY], version = '1.34.2', fields = {}) {
  const image = `registry.k8s.io/autoscaling/cluster-autoscaler:v${version}`;
  const it = workload(
    'Deployment',
    { containers: [{ name: 'ca', image, command: ['./cluster-autoscaler'], args }] },
    'scaler',
  );
  return { ...it, metadata: { name: 'scaler', namespace: 'kube-system' }, ...fields };
}

export function status(text: string, minutesAgo = 0) {
  const updated = ago(minutesAgo).replace('T', ' ').replace('Z', '.123456789 +0000 UTC');
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: {
      name: 'cluster-autoscaler-status',
      namespace: 'kube-system',
      annotations: { 'cluster-autoscaler.kubernetes.io/last-updated': updated },
    },
    data: { status: text },
  };
}

export function running({
  name = 'shop-web',
  health = 'Healthy',
  scaleUp = 'status: NoActivity',
  whole = 'Healthy',
} = {}) {
  return `autoscalerStatus: Running\nclusterWide:\n  health:\n    status: ${whole}\nnodeGroups:\n- name: ${name}\n  health:\n    status: ${health}\n  scaleUp: {${scaleUp}}\n`;
}

export function event(reason: string, message: string, minutesAgo = 0, uid = 'u-1') {
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { name: `app.${minutesAgo}`, namespace: 'shop' },
    involvedObject: { kind: 'Pod', namespace: 'shop', name: 'app', uid },
    source: { component: 'cluster-autoscaler' },
    lastTimestamp: ago(minutesAgo),
    reason,
    message,
  };
}

export function claim(spec = {}, phase?: string, metadata = {}) {
  const usual = {
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '10Gi' } },
    storageClassName: 'gp3',
  };
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data', namespace: 'shop', ...metadata },
    spec: { ...usual, ...spec },
    status: { phase },
  };
}

export function volume(zone: string, spec = {}, name = 'pv-1') {
  const required = { nodeSelectorTerms: [{ matchExpressions: [{ key: ZONE, operator: 'In', values: [zone] }] }] };
  const usual = {
    accessModes: ['ReadWriteOnce'],
    capacity: { storage: '10Gi' },
    storageClassName: 'gp3',
    nodeAffinity: { required },
  };
  return { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name }, spec: { ...usual, ...spec } };
}

export function storageClass(fields = {}, annotations = {}) {
  const usual = { provisioner: 'ebs.csi.aws.com', volumeBindingMode: 'WaitForFirstConsumer' };
  return {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: 'gp3', annotations },
    ...usual,
    ...fields,
  };
}

export const mounting = (...names: string[]) => ({
  volumes: names.map((claimName) => ({ name: claimName, persistentVolumeClaim: { claimName } })),
});
export const requiring = (...nodeSelectorTerms: object[]) => ({
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
});

export const list = (...items: object[]) => ({ apiVersion: 'v1', items, kind: 'List' });

export function whyPod(objects: object[] | string, replies: object[] = account(), ...args: string[]) {
  const file = saved(typeof objects === 'string' ? objects : list(...objects));
  return cli('why', 'pod', ...args, '--from', saved(replies), '--kube', file);
}

export async function answer(objects: object[] | string, replies?: object[], ...args: string[]) {
  const { json, stderr, status } = await whyPod(objects, replies, ...args, '--json');
  if (status === 2) throw new Error(stderr);
  return json();
}

export const first = async (objects: object[] | string, replies?: object[]) => (await answer(objects, replies)).pods[0];
export const verdict = async (objects: object[], replies?: object[]) => (await first(objects, replies)).groups[0];

/** `true`, or the verdict and what its reasons are about. */
export async function fit(objects: object[], replies?: object[]) {
  const { fits, reasons } = await verdict(objects, replies);
  return fits || `${fits}: ${reasons.map(({ kind, resource }) => resource ?? kind).join(' ')}`;
}
