import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { indexBy } from '../../../shared/basics/list.ts';
import { ACCOUNT, awsEnvironment, startMoto, tool } from '../../e2e/harness/moto.ts';
import { SeededRegion } from '../../e2e/harness/seed.ts';
import { cpuSecondsIn, PRINT_CPU } from '../harness/cpu-time.ts';
import { plan } from '../harness/fleet.ts';
import { atMost, median, note } from '../harness/report.ts';

const GROUPS = 100;
const ROUNDS = 5;

async function seed(region: SeededRegion) {
  const names = [];
  for (let index = 0; index < GROUPS; index++) {
    const { kind, name, ...options } = plan(index);
    if (kind === 'managed') names.push(await region.managedGroup(name, options));
    else if (kind === 'self-managed') names.push(await region.group(name, options));
    else {
      const { LaunchTemplateId: id } = (await region.template(`own-${name}`, options)).LaunchTemplate;
      const { cluster, labels, taints } = options;
      const { nodegroup } = await region.eks.createNodegroup({
        clusterName: cluster,
        nodegroupName: name,
        nodeRole: `arn:aws:iam::${ACCOUNT}:role/eks`,
        subnets: await region.subnets(options.zones),
        launchTemplate: { id, version: '1' },
        labels,
        taints,
      });
      const tags = { 'eks:cluster-name': cluster, 'eks:nodegroup-name': name };
      names.push(await region.group(nodegroup.resources.autoScalingGroups[0].name, { ...options, tags }));
    }
  }
  return names;
}

async function stateOf(region: SeededRegion, names: string[]) {
  const { AutoScalingGroups } = await region.scaling.describeAutoScalingGroups({ MaxRecords: GROUPS });
  return names.map((name) => {
    const { SuspendedProcesses, Tags } = AutoScalingGroups.find((it) => it.AutoScalingGroupName === name);
    return {
      suspended: SuspendedProcesses.map(({ ProcessName }) => ProcessName),
      tags: Object.fromEntries(Tags.map(({ Key, Value, PropagateAtLaunch }) => [Key, { Value, PropagateAtLaunch }])),
    };
  });
}

/** The SDK's input for a call that was sent as this form. Nothing, for a read. */
function writeIn(form: URLSearchParams) {
  const action = form.get('Action');
  if (action === 'SuspendProcesses')
    return { AutoScalingGroupName: form.get('AutoScalingGroupName'), ScalingProcesses: ['AZRebalance'] };
  if (action !== 'CreateOrUpdateTags') return [];
  const Tags = [];
  for (const [path, value] of [...form].filter(([name]) => name.startsWith('Tags.'))) {
    const [, , position, field] = path.split('.');
    Tags[position - 1] = { ...Tags[position - 1], [field]: field === 'PropagateAtLaunch' ? value === 'true' : value };
  }
  return { Tags };
}

const moto = await startMoto();
const region = new SeededRegion(moto.url, 'us-east-1');
const folder = await mkdtemp(join(tmpdir(), 'asg-warden-bench-'));
const FIX = [resolve('dist/cli/main.mjs'), 'fix', '--yes', '--region', region.name];

async function timed(words: string[], url = moto.url) {
  const options = { cwd: folder, env: awsEnvironment(url, region.name), maxBuffer: 2 ** 26 };
  const start = performance.now();
  const { stderr } = await promisify(execFile)(tool('node'), [...PRINT_CPU, ...words], options).catch((error) => {
    // Status 1 of `fix` means that report-only findings remain.
    if (words === FIX && error.code === 1 && error.stdout) return error;
    throw error;
  });
  return { seconds: (performance.now() - start) / 1000, cpu: cpuSecondsIn(stderr) };
}

/** Runs `fix` through a relay, and gives the body of each call. */
async function callsOfFix() {
  const forms = [];
  const relay = createServer(async (incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const body = await text(incoming);
    forms.push(new URLSearchParams(body));
    const answer = (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    request(moto.url + url, { method, headers }, answer).end(body);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  await timed(FIX, `http://127.0.0.1:${relay.address().port}`).finally(() => relay.close());
  return forms;
}

try {
  const names = await seed(region);
  const before = await stateOf(region, names);
  const calls = await callsOfFix();
  const after = await stateOf(region, names);
  assert.equal(after.filter(({ tags }) => tags['asg-warden/owned']).length, GROUPS, 'fix must heal every group');

  const writes = calls.flatMap(writeIn);
  const byGroup = indexBy(writes, (it) => it.AutoScalingGroupName ?? it.Tags[0].ResourceId);
  await writeFile(join(folder, 'writes.json'), JSON.stringify([...byGroup.values()]));
  // Bundled, as `fix` is, so that it starts as fast as it can.
  const entryPoints = ['test/bench/harness/write-only.ts'];
  const banner = { js: "const require = (await import('node:module')).createRequire(import.meta.url);" };
  const bundling = { bundle: true, minify: true, platform: 'node', format: 'esm', mainFields: ['module', 'main'] };
  await build({ entryPoints, banner, ...bundling, outfile: join(folder, 'peer.mjs') });

  async function fromTheStart(words: string[]) {
    for (const [AutoScalingGroupName, own] of byGroup) {
      await region.scaling.resumeProcesses({ AutoScalingGroupName, ScalingProcesses: ['AZRebalance'] });
      await region.scaling.deleteTags({ Tags: own.flatMap(({ Tags = [] }) => Tags) });
    }
    assert.deepEqual(await stateOf(region, names), before, 'Each must start from the same state');
    const took = await timed(words);
    assert.deepEqual(await stateOf(region, names), after, 'Each must end in the same state');
    return took;
  }

  const rounds = [];
  while (rounds.length < ROUNDS)
    rounds.push({ fix: await fromTheStart(FIX), peer: await fromTheStart(['peer.mjs', 'writes.json']) });
  const ratios = rounds.map(({ fix, peer }) => fix.seconds / peer.seconds);
  atMost(`fix on ${GROUPS} groups, time against only its writes`, median(ratios), 2, '×');
  note(`the rounds gave ${ratios.map((ratio) => ratio.toFixed(2)).join(', ')}`);
  for (const [side, made] of Object.entries({ fix: calls, peer: writes })) {
    const [seconds, cpu] = ['seconds', 'cpu'].map((what) => median(rounds.map((it) => it[side][what])).toFixed(2));
    note(`${side}: ${made.length} calls, ${seconds} s, ${cpu} CPU-seconds`);
  }
} finally {
  await Promise.all([moto.stop(), rm(folder, { recursive: true })]);
}
