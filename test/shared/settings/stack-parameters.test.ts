import { expect, test } from 'vitest';
import { RULES } from '../../../shared/rules/all-rules.ts';
import { parseSettings } from '../../../shared/settings/parse-settings.ts';
import { stackSettings } from '../../../shared/settings/stack-parameters.ts';
import { acceptances } from '../../support/acceptances.ts';

const stack = (settings: object) => stackSettings(parseSettings(RULES, settings));

test('settings that the parameters can hold need no file', () => {
  const { parameters, file } = stack({ mode: 'report', clusters: { exclude: ['a'.repeat(2900)] }, dashboard: true });
  expect([file, parameters.SettingsFile]).toEqual([undefined, '']);
  expect(parameters.Clusters).toContain('aaa');
});

test.each([
  ['bytes', ['é'.repeat(2900)]],
  ['escaped quotes', Array(600).fill('a')],
])('lists too large for Lambda, counted in %s, move to the file', (_, exclude) => {
  const { parameters, file } = stack({ clusters: { exclude } });
  expect(parameters).toMatchObject({ Clusters: '{}', SettingsFile: file.name });
  expect(JSON.parse(file.text).clusters.exclude).toEqual(exclude);
});

test("the file's name changes with its contents, or no function would notice", () => {
  const names = [1, 2, 2].map((length) => stack({ accept: acceptances(length) }).file.name);
  expect(new Set(names).size).toBe(2);
});

test('report mode withholds the label permission, whatever the rule says', () => {
  expect(stack({ mode: 'report', rules: { 'gpu-label': 'heal' } }).parameters).toMatchObject({
    Mode: 'report',
    HealGpuLabel: 'false',
  });
});
