// Run in a fresh process: heals an in-memory region of the given size, sweeps it again, and prints what that took.
import assert from 'node:assert/strict';
import { MemoryPipeline } from '../../../shared/pipeline/memory-pipeline.ts';
import { RULES } from '../../../shared/rules/all-rules.ts';
import { parseSettings } from '../../../shared/settings/parse-settings.ts';
import { MemoryAccount } from '../../../shared/sources/memory/account.ts';
import { asgReply, policyReply } from '../../../shared/sources/replies/auto-scaling.ts';
import { instanceTypeReply, launchReply, volumeReply } from '../../../shared/sources/replies/ec2.ts';
import { nodegroupReply } from '../../../shared/sources/replies/eks.ts';
import { describeGroup, describeType } from './fleet.ts';

const size = Number(process.argv[2]);
const start = performance.now();

const account = new MemoryAccount();
const region = Object.assign(account.region('us-east-1'), { policies: [], scheduledActions: [], volumes: [] });
for (let index = 0; index < size; index++) {
  const { group, nodegroup, templates, policies, volumes } = describeGroup('us-east-1', index);
  region.groups.set(group.AutoScalingGroupName, asgReply.parse(group));
  if (nodegroup)
    region.nodegroups.set(`${nodegroup.clusterName}/${nodegroup.nodegroupName}`, nodegroupReply.parse(nodegroup));
  for (const { id, data } of templates) {
    region.addTemplate({ id, version: 1, isDefault: true, launch: launchReply.parse(data) });
    region.instanceTypes.set(data.InstanceType, instanceTypeReply.parse(describeType(data.InstanceType)));
  }
  region.policies.push(...policies.map((it) => policyReply.parse(it)));
  region.volumes.push(...volumes.map((it) => volumeReply.parse(it)));
}

const pipeline = new MemoryPipeline(account, parseSettings(RULES, {}), Date.now);
const [first, second] = [await pipeline.sweep(), await pipeline.sweep()];
assert.deepEqual([first.enqueued, pipeline.notices.length, second.enqueued, pipeline.errors], [size, size, 0, []]);

const megabytes = (process.resourceUsage().maxRSS * 1024) / 1e6;
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, megabytes }));
