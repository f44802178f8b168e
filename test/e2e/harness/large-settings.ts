import { expect } from 'vitest';
import { acceptances } from '../../support/acceptances.ts';
import type { Cloud } from './cloud.ts';
import { auditPermissions } from './roles.ts';
import { runService, verdicts } from './service.ts';

/** Over 100 KB. The entry that matters is the last. */
export const LARGE_SETTINGS = {
  rules: { 'multi-az': 'off' },
  accept: [...acceptances(500), { rule: 'az-rebalance', groups: ['accepted'], reason: 'Stateless' }],
};

/** Runs the deployed functions, which heal one group and leave the accepted one, within their roles. */
export async function expectLargeSettingsToHold(cloud: Cloud) {
  for (const name of ['accepted', 'workers']) await cloud.away.group(name);
  expect(verdicts(...(await (await runService(cloud)).sweep()))).toEqual(['workers: healed az-rebalance']);
  expect(await cloud.away.suspended('accepted')).toEqual([]);
  expect((await auditPermissions(cloud)).denied).toEqual([]);
}
