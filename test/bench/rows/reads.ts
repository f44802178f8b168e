import assert from 'node:assert/strict';
import { sum } from '../../../shared/basics/list.ts';
import { Cloud, finished, HOME, inOneRegion } from '../harness/cloud.ts';
import { describeGroup } from '../harness/fleet.ts';
import { invoke, logLines, settle } from '../harness/functions.ts';
import { atMost, note } from '../harness/report.ts';

const GROUPS = 500;
const SWEEP_MINUTES = 10;
const SHARED_LISTS = [
  'regions',
  'instance types',
  'scaling policies',
  'scheduled actions',
  'volumes',
  'images',
  'subnets',
  'security groups',
  'offerings',
];

const sizes = inOneRegion(GROUPS);
const cloud = new Cloud(sizes);
await settle(cloud);
await finished(invoke('sweep', {}));
const { groups, openFindings } = logLines.map((line) => JSON.parse(line)).find((it) => it.message === 'Sweep ended');
assert.equal(groups, GROUPS);

const fleet = Array.from({ length: GROUPS }, (_, index) => describeGroup(HOME, index));
const floor = {
  'pages of groups': sum(sizes.map((size) => Math.max(1, Math.ceil(size / 100)))),
  'managed groups': fleet.filter(({ nodegroup }) => nodegroup).length,
  "of the user's templates": fleet.flatMap(({ templates }) => templates).filter((it) => !it.isEksCopy).length,
  'turns to have activities read': Math.ceil((GROUPS * SWEEP_MINUTES) / (6 * 60)),
  'shared lists': SHARED_LISTS.length,
};
const isRead = ({ operation }) => /^(?:Describe|Get|Query)/.test(operation);
const isProgress = ({ input }) => input.Item?.pk.S === 'region';
const reads = cloud.calls.filter(isRead);
const parts = Object.entries(floor).map(([what, amount]) => `${amount} ${what}`);

atMost(`Read calls for ${GROUPS} groups, against the floor`, reads.length / sum(Object.values(floor)), 1.1, '×');
note(`${reads.length} reads, ${reads.filter(({ service }) => service === 'DynamoDB').length} of them of the table`);
note(`floor ${sum(Object.values(floor))}: ${parts.join(', ')}`);
atMost('Writes, queue messages and alerts', cloud.calls.filter((it) => !isRead(it) && !isProgress(it)).length, 0);
note(`${openFindings} findings stand open; ${cloud.calls.filter(isProgress).length} items note the regions' progress`);
