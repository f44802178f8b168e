import { listed } from '../../../shared/basics/text.ts';
import { isStartupTaint } from '../../../shared/model/startup-taints.ts';
import {
  LABEL_PREFIX,
  NVIDIA_GPU,
  RESOURCE_PREFIX,
  ZONE_ID_LABEL,
  ZONE_LABELS,
} from '../../../shared/model/template-tags.ts';
import { Unread } from '../../../shared/model/unread.ts';
import { realConfig } from '../../../shared/rules/mirror.ts';
import type { ModelNode, Reason } from '../fit/model-node.ts';
import type { Candidate } from './candidate.ts';
import { likelyTypo } from './typos.ts';

export const RUN_FIX = 'Run `asg-warden fix`.';

/** A filter knows what is unmet. This knows why, since it knows the group. */
export interface Cause extends Reason {
  /** Real nodes would do, and only the autoscaler's picture of them is at fault. */
  isOnlyPicture?: boolean;
  isTypo?: boolean;
}

export interface Trial {
  candidate: Candidate;
  node: ModelNode;
  /** Every group's nodes. */
  everyNode: readonly ModelNode[];
  startupTaints: readonly string[];
  /** What is still unmet after `fix`, where it would change the template. */
  afterFix?: readonly Reason[];
}

function subjectOf({ kind, resource, taint, needs, says }: Reason): string {
  return `${kind} ${resource ?? taint?.key ?? needs?.[0]?.key ?? says}`;
}

function aboutLabel(reason: Reason, { candidate: { delivered, group }, node }: Trial): Cause | undefined {
  const [{ key, values } = { key: '', values: [] }] = reason.needs ?? [];
  const { zones, zoneIds } = group.asg;
  const isRight = (value?: string): boolean => value !== undefined && (values.length === 0 || values.includes(value));
  const zone = ZONE_LABELS.includes(key) ? (key === ZONE_ID_LABEL ? zoneIds : zones).find(isRight) : undefined;
  if (zone && zones.length > 1 && values.length > 0)
    return {
      ...reason,
      says: `${reason.says}: it spans ${listed(zones)}, but the autoscaler simulates one zone and cannot choose another`,
      fix: `Add a group that lies in ${zone} alone.`,
    };
  const real = zones.length === 1 && zone ? zone : delivered.labels.get(key);
  if (node.copyOf || !key) return undefined;
  if (isRight(real) && reason.kind !== 'topology')
    return {
      ...reason,
      says: `the autoscaler cannot see its label ${key}=${real}`,
      fix: `Give the group the tag ${LABEL_PREFIX}${key}=${real}.`,
      isOnlyPicture: true,
    };
  const config = realConfig(group);
  const isInDoubt =
    !node.labels.has(key) &&
    (config instanceof Unread || config.doubtfulLabels.anyKey || config.doubtfulLabels.keys.has(key));
  return isInDoubt && reason.kind === 'selector'
    ? {
        ...reason,
        fix: `${reason.fix} If its nodes have the label already, give the group the tag ${LABEL_PREFIX}${key}.`,
      }
    : undefined;
}

function aboutResource(reason: Reason, { node }: Trial): Cause | undefined {
  const { resource = '' } = reason;
  if (node.copyOf || !resource || node.allocatable.has(resource) || resource === NVIDIA_GPU) return undefined;
  const tag = `the tag ${RESOURCE_PREFIX}${resource}`;
  return resource === 'ephemeral-storage'
    ? {
        ...reason,
        says: 'the pod requests ephemeral-storage, and the autoscaler cannot see its disk',
        fix: `Give the group ${tag}, with what a node offers.`,
      }
    : {
        ...reason,
        fix: `If its nodes offer ${resource}, give the group ${tag}. Otherwise use a group whose nodes do.`,
      };
}

function aboutTaint(reason: Reason, { startupTaints }: Trial): Cause | undefined {
  if (!reason.taint || !isStartupTaint(reason.taint.key, startupTaints)) return undefined;
  return {
    ...reason,
    says: `the autoscaler takes its start-up taint ${reason.taint.key} for a lasting one`,
    fix: `Start the autoscaler with --startup-taint=${reason.taint.key}.`,
    isOnlyPicture: true,
  };
}

export function causeOf(reason: Reason, trial: Trial): Cause {
  if (reason.isDoubt) return reason;
  const known = aboutLabel(reason, trial) ?? aboutResource(reason, trial) ?? aboutTaint(reason, trial);
  if (trial.afterFix?.every((it) => subjectOf(it) !== subjectOf(reason))) {
    const says = known?.says ?? reason.says;
    return {
      ...reason,
      says: known?.says === reason.says || !known ? `in the autoscaler's template, ${says}` : says,
      fix: RUN_FIX,
      isOnlyPicture: true,
    };
  }
  const meant =
    !known?.isOnlyPicture &&
    likelyTypo(reason, trial.node.copyOf ? trial.node : trial.candidate.delivered, trial.everyNode);
  return meant
    ? { ...reason, fix: `Did you mean ${meant}? It looks like a typo in the pod.`, isTypo: true }
    : (known ?? reason);
}
