import assert from 'node:assert/strict';
import { MemoryPipeline } from '../../../shared/pipeline/memory-pipeline.ts';
import { RULES } from '../../../shared/rules/all-rules.ts';
import { parseSettings } from '../../../shared/settings/parse-settings.ts';
import { MemoryAccount } from '../../../shared/sources/memory/account.ts';
import { asgReply, policyReply } from '../../../shared/sources/replies/auto-scaling.ts';
import { instanceTypeReply, launchReply, volumeReply } from '../../../shared/sources/replies/ec2.ts';
import { nodegroupReply } from '../../../shared/sources/replies/eks.ts';
import { memoryTable } from '../../../shared/state/memory-table.ts';
import { Store } from '../../../shared/state/store.ts';
import { describeGroup, describeType } from './fleet.ts';

/** A region in memory that the service has healed, and the service's table. */
export async function healedRegion(size: number) {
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
  const table = memoryTable();
  pipeline.service.store = new Store(table);
  const { enqueued } = await pipeline.sweep();
  assert.deepEqual([enqueued, pipeline.notices.length, pipeline.errors], [size, size, []]);
  return { reader: account.reader('us-east-1'), table };
}
