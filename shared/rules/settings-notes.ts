import { LABEL_PREFIX } from '../model/template-tags.ts';
import { ifRead } from '../model/unread.ts';
import { nodegroupOf, type WorkerGroup } from '../model/worker-group.ts';
import type { Acceptance } from '../settings/accept.ts';
import { autoscalerOf } from '../settings/lookup.ts';
import type { Settings } from '../settings/schema.ts';
import type { Rule } from './rule.ts';

const KARPENTER_LABEL = 'karpenter.sh/controller';
export const KARPENTER_NOTE = `The group is labelled ${KARPENTER_LABEL}. If its cluster has no Cluster Autoscaler, give it an override with "autoscaler: none" in the settings.`;

function runsKarpenter(group: WorkerGroup): boolean {
  const { asg, userData } = group;
  return [
    nodegroupOf(group)?.labels.get(KARPENTER_LABEL),
    ifRead(userData)?.labels.get(KARPENTER_LABEL),
    asg.tags.get(LABEL_PREFIX + KARPENTER_LABEL),
  ].some((value) => value !== undefined && value !== 'false');
}

export function acceptedNotes({ reason, until }: Acceptance): string[] {
  return [`Accepted in the settings${until ? ` until ${until}` : ''}. Reason: ${reason}`];
}

/** What the settings have to do with an open finding. `ended` is the acceptance that it had. */
export function settingsNotes(group: WorkerGroup, rule: Rule, settings: Settings, ended?: Acceptance): string[] {
  const mayBeNeedless =
    !rule.mattersWithoutAutoscaler && runsKarpenter(group) && !autoscalerOf(settings, group.cluster);
  return [
    ended && `It was accepted until ${ended.until}, which has passed. The reason was: ${ended.reason}`,
    mayBeNeedless && KARPENTER_NOTE,
  ].flatMap((note) => note || []);
}
