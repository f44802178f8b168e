import { afterEach, expect, test, vi } from 'vitest';
import { failedReads } from '../../../shared/model/worker-group.ts';
import { memoryReader, RegionState } from '../../../shared/sources/memory/region.ts';
import { withReadDeadline } from '../../../shared/sources/read-deadline.ts';
import { findings, HEAL_ALL, selfManaged, TWO_ZONES } from '../../support/groups.ts';
import { observeOne } from '../../support/readings.ts';

afterEach(() => vi.useRealTimers());

test('when EC2 hangs, the suspension is still planned well within the timeout', async () => {
  vi.useFakeTimers();
  const state = new RegionState();
  state.groups.set('shop-web', selfManaged({ asg: { ...TWO_ZONES, suspended: [] } }).asg);
  const hang = () => new Promise(() => {});
  const reader = withReadDeadline(
    { reader: () => ({ ...memoryReader(state), launchTemplate: hang, instanceTypes: hang }) },
    30_000,
  ).reader('eu-west-1');
  const seen = vi.fn();
  observeOne(reader, 'eu-west-1', 'shop-web', HEAL_ALL).then(seen);

  await vi.advanceTimersByTimeAsync(31_000);
  const [[group]] = seen.mock.calls;
  expect(failedReads(group)).toHaveLength(2);
  expect(findings(group).flatMap(({ changes }) => changes)).toEqual([{ action: 'suspend-az-rebalance' }]);
});
