import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { tool } from '../../e2e/harness/moto.ts';
import { healedRegion } from '../harness/healed-region.ts';
import { serve } from '../harness/remote.ts';
import { atMost, median, note } from '../harness/report.ts';
import { unbundled } from '../harness/unbundled.ts';

const program = await unbundled('test/bench/harness/steady-sweep.ts');
const { Resources } = JSON.parse(readFileSync('dist/templates/asg-warden.json', 'utf8'));
const { MemorySize } = Resources.SweepLambdaFunction.Properties;

/** The heap that Lambda gives the sweep. Left alone, Node sizes it by the whole machine's memory. */
const young = Math.floor(MemorySize / 10);
const HEAP = [`--max-semi-space-size=${Math.floor(young / 2)}`, `--max-old-space-size=${MemorySize - young}`];

async function run(groups: number, region) {
  const child = fork(program, { execPath: tool('node'), execArgv: HEAP, env: {}, serialization: 'advanced' });
  let last = {};
  serve(
    child.on('message', (message) => (last = message)),
    region,
  );
  await once(child, 'close');
  assert.deepEqual([last.groups, last.enqueued, last.errors], [groups, 0, []], 'The sweep must find nothing to do');
  return last;
}

const regions = new Map();
for (const groups of [1000, 10_000]) regions.set(groups, await healedRegion(groups));
const runs = [];
for (const _round of [1, 2, 3]) for (const [groups, region] of regions) runs.push(await run(groups, region));
const [small, large] = [...regions.keys()].map((groups) => {
  const own = runs.filter((it) => it.groups === groups);
  const [seconds, megabytes] = ['seconds', 'megabytes'].map((what) => median(own.map((it) => it[what])));
  note(`${groups} groups: ${seconds.toFixed(2)} CPU-seconds, ${megabytes.toFixed(0)} MB`);
  return { seconds, megabytes };
});
atMost('Processor time, 10,000 groups against 1,000', large.seconds / small.seconds, 12, '×');
atMost('Peak memory, growth for each 1,000 groups', (large.megabytes - small.megabytes) / 9, 25, ' MB');
atMost("Peak memory, 10,000 groups, against the sweep's", Math.ceil(large.megabytes), MemorySize, ' MB');
