import { createHash } from 'node:crypto';

/** The service is deployed once per account, so fixed names let the commands find it however it was installed. */
export const NAMES = {
  stack: 'asg-warden',
  forwarderStack: 'asg-warden-forwarder',
  table: 'asg-warden',
  groupQueue: 'asg-warden-groups.fifo',
  sweepQueue: 'asg-warden-sweeps.fifo',
  alertQueue: 'asg-warden-alerts',
  slackQueue: 'asg-warden-slack',
  emailQueue: 'asg-warden-email',
  deadLetterQueue: 'asg-warden-dead-letters',
  fifoDeadLetterQueue: 'asg-warden-dead-letters.fifo',
  findingsTopic: 'asg-warden-findings',
  emailTopic: 'asg-warden-email',
  alarmsTopic: 'asg-warden-alarms',
  scheduleRule: 'asg-warden-sweep',
  alarmPrefix: 'asg-warden-',
  deadLetterAlarm: 'asg-warden-dead-letters',
  metricNamespace: 'asg-warden',
  eventSource: 'asg-warden',
  eventDetailType: 'Node Group Findings',
} as const;

export const FUNCTIONS = ['intake', 'sweep', 'reconcile', 'notify'] as const;
export type FunctionName = (typeof FUNCTIONS)[number];

export function functionName(name: FunctionName): string {
  return `asg-warden-${name}`;
}

/** CloudFormation only notices new code by its new key. terraform/main.tf names the zips in the same way. */
export function zipName(name: FunctionName, zip: Uint8Array): string {
  return `${name}-${createHash('sha256').update(zip).digest('hex').slice(0, 12)}.zip`;
}

/** The home region's rule for one service's calls. */
export function eventRuleName(service: string): string {
  return `asg-warden-${service}`;
}

/** Another region's rule that forwards those calls to the home region. */
export function forwardRuleName(service: string): string {
  return `asg-warden-forward-${service}`;
}

export const METRICS = {
  groupsWatched: 'GroupsWatched',
  openFindings: 'OpenFindings',
  sweepCompleted: 'SweepCompleted',
  heals: 'Heals',
  timeToHeal: 'TimeToHeal',
} as const;
