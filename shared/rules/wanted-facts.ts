import type { IsWanted } from '../model/worker-group.ts';
import { ruleMode } from '../settings/lookup.ts';
import type { Settings } from '../settings/schema.ts';
import { RULES } from './all-rules.ts';

export function wantedBy(settings: Settings): IsWanted {
  return (fact, cluster) =>
    RULES.some((rule) => rule.reads?.includes(fact) && ruleMode(settings, cluster, rule) !== 'off');
}
