import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { tool } from '../../e2e/harness/moto.ts';
import { fleetDump } from '../../support/fleet-dump.ts';
import { cpuSecondsIn, PRINT_CPU } from '../harness/cpu-time.ts';
import { atLeast, note } from '../harness/report.ts';

const FIRST_RELEASE = '0cf7e94';
const USER_DATA_BYTES = 16_000;

const folder = mkdtempSync(join(tmpdir(), 'asg-warden-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
execFileSync('git', ['archive', '--output', join(folder, 'release.tar'), FIRST_RELEASE]);
execFileSync('tar', ['-xf', 'release.tar'], { cwd: folder });
// Its own lock file, since a library that is changed today must not change the baseline.
execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: folder });
execFileSync('npm', ['run', '-s', 'build'], { cwd: folder });

/** Lengthens the script, ahead of its bootstrap call. A plain managed group has none. */
function lengthen({ templates: [{ data }] }, index: number) {
  const lines = Buffer.from(data.UserData, 'base64').toString().split('\n');
  if (lines.length === 1) lines.splice(0, 1, '#!/bin/bash', '/etc/eks/bootstrap.sh cluster');
  while (lines.join('\n').length < USER_DATA_BYTES)
    lines.splice(-1, 0, `echo "vm.setting_${lines.length} = ${index}" >> /etc/sysctl.d/99-node.conf`);
  data.UserData = Buffer.from(lines.join('\n')).toString('base64');
}

function cpuSeconds(project: string, options: string[]) {
  const args = [...PRINT_CPU, resolve(project, 'dist/cli/main.mjs'), 'scan', '--from', 'dump.json', ...options];
  const { status, stderr } = spawnSync(tool('node'), args, {
    cwd: folder,
    env: {},
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 1) throw new Error(`The scan ended with ${status}:\n${stderr}`);
  return cpuSecondsIn(stderr);
}

function compare(...options: string[]) {
  const [before, now] = [cpuSeconds(folder, options), cpuSeconds('.', options)];
  return { speed: before / now, text: `${now.toFixed(1)} CPU-seconds against ${before.toFixed(1)}` };
}

for (const [name, dump] of [
  ['5,000 groups', fleetDump(5000)],
  ['500 with 16 KB of user data', fleetDump(500, lengthen)],
]) {
  writeFileSync(join(folder, 'dump.json'), JSON.stringify(dump, null, 4));
  const [text, json] = [compare(), compare('--json')];
  atLeast(`${name}, against ${FIRST_RELEASE}`, text.speed, 2, '×');
  note(`${text.text}; with --json ${json.speed.toFixed(1)}×, ${json.text}`);
}
