import { chunks } from '../../basics/list.ts';
import { printable, shellCommand } from '../../basics/text.ts';
import { hasChange, SUSPEND } from '../../model/change.ts';
import { managedNodegroup } from '../../model/cluster-tags.ts';
import type { Change } from '../../model/finding.ts';
import { MOST_TAGS_PER_CALL } from '../../model/tag-limits.ts';
import { AZ_REBALANCE, type WorkerGroup } from '../../model/worker-group.ts';
import type { Lines } from './syntax.ts';

type Input = Record<string, string | object | (string | object)[]>;

/** The AWS CLI takes a leading `-` for an option, and reads `file://` from disk. Neither happens inside JSON. */
const PLAIN_VALUE = /^\w[\w .@+=,/-]*$/;

function json(value: object): string {
  return printable(JSON.stringify(value)).replaceAll('`', '\\u0060');
}

/** An AWS CLI command, from the call's input as the API names it. */
export function awsCommand({ region }: WorkerGroup, call: string, input: Input, ...options: string[]): Lines {
  const start = ['aws', ...call.split(' '), '--region', region, ...options];
  const values = Object.values(input).flat();
  if (values.some((value) => typeof value === 'string' && !PLAIN_VALUE.test(value))) {
    return [shellCommand(...start, '--cli-input-json', json(input))];
  }
  const lines = [start];
  for (const [name, value] of Object.entries(input)) {
    lines.at(-1)?.push(`--${name.replace(/\B[A-Z]/g, '-$&').toLowerCase()}`);
    for (const item of [value].flat()) {
      if (typeof item === 'string') lines.at(-1)?.push(item);
      else lines.push([json(item)]);
    }
  }
  return lines.map(
    (words, at) => `${at > 0 ? '  ' : ''}${shellCommand(...words)}${at < lines.length - 1 ? ' \\' : ''}`,
  );
}

/** With no list, AWS would suspend or resume every process. */
export function processCommand(group: WorkerGroup, verb: 'suspend' | 'resume', processes: readonly string[]): Lines {
  if (processes.length === 0) return [];
  const input = { AutoScalingGroupName: group.asg.name, ScalingProcesses: [...processes] };
  return awsCommand(group, `autoscaling ${verb}-processes`, input);
}

export function latestActivitiesCommand(group: WorkerGroup): Lines {
  const input = { AutoScalingGroupName: group.asg.name };
  return awsCommand(group, 'autoscaling describe-scaling-activities', input, '--max-items', '5');
}

function tagCommands(group: WorkerGroup, call: string, tags: object[]): Lines {
  const resource = { ResourceId: group.asg.name, ResourceType: 'auto-scaling-group' };
  const all = tags.map((tag) => ({ ...tag, ...resource }));
  return chunks(all, MOST_TAGS_PER_CALL).flatMap((Tags) => awsCommand(group, `autoscaling ${call}`, { Tags }));
}

export function valuesSet(changes: readonly Change[], action: 'set-tag' | 'set-label'): Map<string, string> {
  return new Map(changes.flatMap((it) => (it.action === action ? [[it.key, it.value] as const] : [])));
}

export function commandsFor(group: WorkerGroup, changes: readonly Change[]): Lines {
  const suspends = hasChange(changes, SUSPEND);
  const removed = changes.flatMap((change) => (change.action === 'remove-tag' ? { Key: change.key } : []));
  const written = [...valuesSet(changes, 'set-tag')].map(([Key, Value]) => ({ Key, Value, PropagateAtLaunch: false }));
  const labels = valuesSet(changes, 'set-label');
  const managed = managedNodegroup(group.asg.tags);
  return [
    ...processCommand(group, 'suspend', suspends ? [AZ_REBALANCE] : []),
    ...tagCommands(group, 'delete-tags', removed),
    ...tagCommands(group, 'create-or-update-tags', written),
    ...(managed && labels.size > 0
      ? awsCommand(group, 'eks update-nodegroup-config', {
          clusterName: managed.cluster,
          nodegroupName: managed.name,
          labels: { addOrUpdateLabels: Object.fromEntries(labels) },
        })
      : []),
  ];
}
