import * as z from 'zod';
import { rank, SEVERITIES, type Severity } from '../model/finding.ts';
import { aboutFindings, hasChanges, type Notice, noticeSchema } from '../model/notice.ts';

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
export type Alarm = z.infer<typeof alarmSchema>;

export type Alert = Notice | Alarm;

const alertSchema = z.union([noticeSchema, alarmSchema]);

export function parseAlert(body: string): Alert | undefined {
  try {
    return alertSchema.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}

/** The part of an alert that people are to see, if any. */
export function worthTelling(alert: Alert, minSeverity: Severity): Alert | undefined {
  // Every new alarm goes from INSUFFICIENT_DATA to OK, which is no news.
  if (alert.kind === 'alarm') return alert.firing || alert.ended ? alert : undefined;
  if (alert.kind !== 'group') return alert;
  const findings = alert.findings.filter(
    ({ severity, changes }) => changes.length > 0 || rank(severity) >= rank(minSeverity),
  );
  return findings.length > 0 ? { ...alert, ...aboutFindings(findings) } : undefined;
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
