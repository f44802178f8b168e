import { expect, test } from 'vitest';
import { findingKey } from '../../../shared/model/finding.ts';

const finding = { account: '111122223333', region: 'us-east-1', group: 'eks-web-4ec8', rule: 'az-rebalance' };

test('a key stays what baselines and open incidents hold', () => {
  expect(findingKey(finding)).toBe('yGzX1GrCveE1QIG3NPK3wn');
  expect(findingKey({ ...finding, severity: 'low', status: 'resolved', cluster: 'other' })).toBe(findingKey(finding));
});

test('a key differs by account, region, group and rule', () => {
  const others = Object.keys(finding).map((field) => ({ ...finding, [field]: 'other' }));
  expect(new Set([finding, { ...finding, account: null }, ...others].map(findingKey)).size).toBe(6);
});
