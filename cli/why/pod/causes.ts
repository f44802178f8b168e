import { listed } from '../../../shared/basics/text.ts';
import { isStartupTaint } from '../../../shared/model/startup-taints.ts';
import { templateNode } from '../../../shared/model/template-node.ts';
import {
  LABEL_PREFIX,
  NVIDIA_GPU,
  RESOURCE_PREFIX,
  ZONE_ID_LABEL,
  ZONE_LABELS,
} from '../../../shared/model/template-tags.ts';
import { Unread } from '../../../shared/model/unread.ts';
import { realConfig } from '../../../shared/rules/mirror.ts';
import { type ModelNode, meets, type Need, type Reason } from '../fit/model-node.ts';
import type { Candidate } from './candidate.ts';
import { likelyTypo } from './typos.ts';

const RUN_FIX = 'Run `asg-warden fix`.';

/** A filter knows what is unmet. This knows why, since it knows the group. */
export interface Cause extends Reason {
  /** `picture` is where real nodes would do, and only the autoscaler's picture of them is at fault. */
  fault?: 'picture' | 'typo' | 'zones' | 'untagged';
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

type Insight = Partial<Cause> | undefined;

function subjectOf({ kind, resource, taint, need, says }: Reason): string {
  return `${kind} ${resource ?? taint?.key ?? need?.key ?? says}`;
}

function inAnotherZone(need: Need, { candidate: { group } }: Trial): Insight {
  const { zones, zoneIds } = group.asg;
  if (zones.length < 2 || need.values.length === 0 || !ZONE_LABELS.includes(need.key)) return undefined;
  const zone = (need.key === ZONE_ID_LABEL ? zoneIds : zones).find((it) => meets(need, it));
  if (!zone) return undefined;
  return {
    says: `${need.says}, and though it spans ${listed(zones)}, the autoscaler simulates one zone and cannot choose another`,
    fix: `Add a group that lies in ${zone} alone.`,
    fault: 'zones',
  };
}

function unseenLabel({ need, kind, fix }: Reason, { candidate: { delivered, group }, node }: Trial): Insight {
  if (!need || node.copyOf) return undefined;
  const { key } = need;
  const real = delivered.labels.get(key);
  if (meets(need, real))
    return {
      says: `the autoscaler cannot see its label ${key}=${real}`,
      fix: `Give the group the tag ${LABEL_PREFIX}${key}=${real}.`,
      fault: 'picture',
    };
  const config = realConfig(group);
  const isInDoubt = config instanceof Unread || config.doubtfulLabels.anyKey || config.doubtfulLabels.keys.has(key);
  return isInDoubt && kind === 'selector' && !node.labels.has(key)
    ? { fix: `${fix} If its nodes have the label already, give the group the tag ${LABEL_PREFIX}${key}.` }
    : undefined;
}

function aboutResource({ resource, fix }: Reason, { node, candidate: { group, template } }: Trial): Insight {
  if (!resource) return undefined;
  if (node.copyOf)
    return !node.allocatable.get(resource) && template.allocatable.get(resource)
      ? { fix: `Its nodes should offer ${resource}. Check the device plugin on ${node.copyOf}.`, fault: 'untagged' }
      : undefined;
  const source = templateNode(group).resources.get(resource)?.source;
  if (source && 'key' in source) return { fix: `${fix} The autoscaler goes by the tag ${source.key}: keep it true.` };
  if (source || resource === NVIDIA_GPU) return undefined;
  const tag = `the tag ${RESOURCE_PREFIX}${resource}`;
  return resource === 'ephemeral-storage'
    ? {
        says: 'the pod requests ephemeral-storage, and the autoscaler cannot see its disk',
        fix: `If the disk is large enough, give the group ${tag}, with what a node offers.`,
        fault: 'untagged',
      }
    : {
        fix: `If its nodes offer ${resource}, give the group ${tag}. Otherwise use a group whose nodes do.`,
        fault: 'untagged',
      };
}

function startupTaint({ taint }: Reason, { startupTaints }: Trial): Insight {
  if (!taint || !isStartupTaint(taint.key, startupTaints)) return undefined;
  return {
    says: `the autoscaler takes its start-up taint ${taint.key} for a lasting one`,
    fix: `Start the autoscaler with --startup-taint=${taint.key}.`,
    fault: 'picture',
  };
}

function typo(reason: Reason, { node, candidate, everyNode }: Trial): Insight {
  const meant = likelyTypo(reason, node.copyOf ? node : candidate.delivered, everyNode);
  if (!meant) return undefined;
  const has = (it?: ModelNode): boolean => [...(it?.labels ?? [])].some((label) => label.join('=') === meant);
  const reveal = has(candidate.afterFix) ? RUN_FIX : `Give the group the tag ${LABEL_PREFIX}${meant}.`;
  const unseen = reason.need && !has(node) ? ` The autoscaler cannot see that label either. ${reveal}` : '';
  return { fix: `Did you mean ${meant}? It looks like a typo in the pod.${unseen}`, fault: 'typo' };
}

export function causeOf(reason: Reason, trial: Trial): Cause {
  const insight =
    (reason.need && inAnotherZone(reason.need, trial)) ??
    unseenLabel(reason, trial) ??
    aboutResource(reason, trial) ??
    startupTaint(reason, trial);
  if (trial.afterFix?.every((it) => subjectOf(it) !== subjectOf(reason))) {
    const says = insight?.says ?? `in the autoscaler's template, ${reason.says}`;
    return { ...reason, says, fix: RUN_FIX, fault: 'picture' };
  }
  return { ...reason, ...(insight?.fault === 'picture' ? insight : (typo(reason, trial) ?? insight)) };
}
