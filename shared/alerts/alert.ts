import * as z from 'zod';
import { rank, SEVERITIES } from '../model/finding.ts';
import { hasChanges, type Notice, noticeSchema } from '../model/notice.ts';

/** What CloudWatch publishes when an alarm changes state. */
const alarmSchema = z
  .object({
    AlarmName: z.string(),
    AlarmDescription: z.string().nullish(),
    AlarmArn: z.string().optional(),
    AWSAccountId: z.string().optional(),
    NewStateValue: z.string(),
    OldStateValue: z.string().optional(),
    NewStateReason: z.string().optional(),
    StateChangeTime: z.string().default(''),
  })
  .transform((it) => ({
    kind: 'alarm' as const,
    id: `${it.AlarmName} ${it.NewStateValue} ${it.StateChangeTime}`,
    name: it.AlarmName,
    description: it.AlarmDescription ?? undefined,
    account: it.AWSAccountId,
    // The message's own Region is a display name.
    region: it.AlarmArn?.split(':')[3],
    firing: it.NewStateValue === 'ALARM',
    ended: it.NewStateValue === 'OK' && it.OldStateValue === 'ALARM',
    reason: it.NewStateReason,
    time: it.StateChangeTime,
  }));
export type Alarm = z.infer<typeof alarmSchema> & { body: string };

export type Alert = Notice | Alarm;

const alertSchema = z.union([noticeSchema, alarmSchema]);

export function parseAlert(body: string): Alert | undefined {
  try {
    const alert = alertSchema.parse(JSON.parse(body));
    return alert.kind === 'alarm' ? { ...alert, body } : alert;
  } catch {
    return undefined;
  }
}

/** What `parseAlert` reads back. */
export function bodyOf(alert: Alert): string {
  return alert.kind === 'alarm' ? alert.body : JSON.stringify(alert);
}

/** Whether it tells of something that the service will not put right by itself. */
export function needsPerson(alert: Alert): boolean {
  return alert.kind === 'alarm' ? alert.firing : alert.kind === 'region-skipped' || alert.openSeverity !== null;
}

function urgency(alert: Alert): number {
  const above = SEVERITIES.length;
  if (alert.kind !== 'group') return needsPerson(alert) ? 3 * above : above - 0.25;
  return alert.openSeverity ? above + rank(alert.openSeverity) : rank(alert.severity) + (hasChanges(alert) ? 0.5 : 0);
}

/** Each alert once: what needs a person and then the rest. In both, the service, the most severe, and the oldest. */
export function inOrder(alerts: readonly Alert[]): Alert[] {
  const unique = new Map(alerts.map((alert) => [alert.id, alert]));
  return [...unique.values()].sort((a, b) => urgency(b) - urgency(a) || a.time.localeCompare(b.time));
}
