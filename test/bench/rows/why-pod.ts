import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { atMost, note } from '../harness/report.ts';

const GROUPS = 50;
const PODS_PER_NODE = 30;
const DAEMONS = 5;
const folder = mkdtempSync(join(tmpdir(), 'asg-warden-bench-'));
const at = (name: string) => join(folder, name);
const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));

function account(nodes: number) {
  const tags = (index) => ({ enabled: 'true', prod: 'owned', 'node-template/label/team': `team-${index}` });
  const AutoScalingGroups = times(GROUPS, (index) => ({
    AutoScalingGroupName: `group-${index}`,
    MinSize: 0,
    MaxSize: 500,
    DesiredCapacity: 0,
    AvailabilityZones: ['us-east-1a'],
    SuspendedProcesses: [],
    LaunchTemplate: { LaunchTemplateId: 'lt-1', Version: '1' },
    Tags: Object.entries(tags(index)).map(([key, Value]) => ({ Key: `k8s.io/cluster-autoscaler/${key}`, Value })),
    Instances: times(nodes, (node) => node)
      .filter((node) => node % (GROUPS / 2) === index)
      .map((node) => ({ InstanceId: `i-${node}`, AvailabilityZone: 'us-east-1a', LifecycleState: 'InService' })),
  }));
  const type = {
    InstanceType: 'm5.4xlarge',
    VCpuInfo: { DefaultVCpus: 16 },
    MemoryInfo: { SizeInMiB: 65536 },
    ProcessorInfo: { SupportedArchitectures: ['x86_64'] },
  };
  const template = {
    LaunchTemplateId: 'lt-1',
    VersionNumber: 1,
    LaunchTemplateData: { InstanceType: type.InstanceType },
  };
  return [{ AutoScalingGroups }, { LaunchTemplateVersions: [template] }, { InstanceTypes: [type] }];
}

function node(index: number) {
  return {
    kind: 'Node',
    metadata: { name: `node-${index}`, labels: { team: `team-${index % (GROUPS / 2)}` } },
    spec: { providerID: `aws:///us-east-1a/i-${index}` },
    status: {
      allocatable: { cpu: '15890m', memory: '60Gi', pods: '234' },
      conditions: [{ type: 'Ready', status: 'True' }],
    },
  };
}

/** One in 150 is Pending, and no two of those are alike. */
function pod(index: number) {
  const isPending = index % 150 === 149;
  const isDaemon = index % PODS_PER_NODE < DAEMONS;
  const owner = isDaemon
    ? { kind: 'DaemonSet', name: `agent-${index % PODS_PER_NODE}` }
    : { kind: 'Job', name: `job-${index}` };
  const env = times(26, (variable) => ({
    name: `SETTING_${variable}`,
    value: `a value of some length, number ${index}`,
  }));
  const requests = { cpu: isPending ? `${index}m` : '100m', memory: '256Mi' };
  const scheduled = {
    type: 'PodScheduled',
    status: isPending ? 'False' : 'True',
    reason: isPending ? 'Unschedulable' : undefined,
  };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: `pod-${index}`,
      namespace: 'apps',
      uid: `uid-${index}`,
      labels: { app: owner.name },
      ownerReferences: [owner],
    },
    spec: {
      containers: [{ name: 'app', image: 'example.com/app:1', env, resources: { requests } }],
      ...(isPending
        ? { nodeSelector: { team: `team-${index % 53}` } }
        : { nodeName: `node-${Math.floor(index / PODS_PER_NODE)}` }),
      tolerations: ['not-ready', 'unreachable'].map((it) => ({ key: `node.kubernetes.io/${it}`, operator: 'Exists' })),
    },
    status: { phase: isPending ? 'Pending' : 'Running', conditions: [scheduled] },
  };
}

function measure(pods: number) {
  const nodes = pods / PODS_PER_NODE;
  writeFileSync(at('account.json'), JSON.stringify(account(nodes)));
  const dump = openSync(at('cluster.json'), 'w');
  writeSync(dump, `{"apiVersion":"v1","items":[${times(nodes, (index) => JSON.stringify(node(index))).join()}`);
  for (let index = 0; index < pods; index++) writeSync(dump, `,\n${JSON.stringify(pod(index))}`);
  writeSync(dump, '],"kind":"List"}\n');
  closeSync(dump);

  const probe = 'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';
  const args = [
    '--import',
    probe,
    'dist/cli/main.mjs',
    'why',
    'pod',
    '--json',
    '--from',
    at('account.json'),
    '--kube',
    at('cluster.json'),
  ];
  const { stderr } = spawnSync(process.execPath, args, {
    env: {},
    encoding: 'utf8',
    stdio: ['ignore', openSync(at('answer.json'), 'w'), 'pipe'],
  });
  const answered = JSON.parse(readFileSync(at('answer.json'), 'utf8')).pods.filter(
    ({ groups }) => groups.length === GROUPS,
  );
  if (answered.length !== pods / 150) throw new Error(`Only ${answered.length} pods were explained.`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1));
  const [seconds, megabytes] = [(userCPUTime + systemCPUTime) / 1e6, Math.ceil(maxRSS / 1024)];
  note(
    `${pods} pods in ${Math.round(statSync(at('cluster.json')).size / 1e6)} MB: ${seconds.toFixed(1)} CPU-seconds, ${megabytes} MB`,
  );
  return { seconds, megabytes };
}

try {
  const [tenth, whole] = [measure(15_000), measure(150_000)];
  atMost('Time, 150,000 pods against 15,000', whole.seconds / tenth.seconds, 12, '×');
  atMost('Peak memory, 150,000 pods', whole.megabytes, 512, ' MB');
} finally {
  rmSync(folder, { recursive: true });
}
