import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ROOT } from '../../infra/osls.ts';

// Nothing listens at the tests' endpoint, so a command that had reached for AWS would report that instead.
test.each([
  ['deploy', 'mode: reprot', 'did you mean "report"'],
  ['remove', 'sweepMinute: 5', 'did you mean "sweepMinutes"'],
])('%s refuses bad settings before any call (%#)', (script, input, reason) => {
  const words = ['--import', 'tsx', 'infra/main.ts', script, '--config', '-'];
  const { status, stderr } = spawnSync(process.execPath, words, { cwd: ROOT, input, encoding: 'utf8' });
  expect(stderr).toContain(reason);
  expect(status).toBe(2);
});

test('an option that npm has swallowed is refused, rather than the defaults deployed', () => {
  const env = { ...process.env, npm_config_config: 'report.yml' };
  const words = ['--import', 'tsx', 'infra/main.ts', 'deploy'];
  const { status, stderr } = spawnSync(process.execPath, words, { cwd: ROOT, env, encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringContaining('npm run deploy -- --config')]);
});
