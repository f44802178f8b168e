import pLimit from 'p-limit';
import { messageOf } from '../basics/text.ts';
import { type Alert, bodyOf } from './alert.ts';
import type { Channel, Refusals } from './channels/channel.ts';
import { type Due, type Pacer, pace } from './pacing.ts';
import { keepReceipts } from './receipts.ts';
import type { AlertSettings, Destination } from './routing.ts';

const FIRST_RETRY_SECONDS = 30;
/** Keeps retries under PagerDuty's 120 events a minute. A digest's alerts come back together. */
const SECONDS_APART = 0.6;
const CALLS_AT_ONCE = 20;

export interface NotifyService extends Pacer {
  settings: AlertSettings;
  channels: ReadonlyMap<Destination, Channel>;
  onFailure(what: string, details: { destination?: Destination; reason: string }): void;
}

export interface Share {
  messageId: string;
  to: Destination;
  /** Absent on a wake-up. */
  alert?: Alert;
  /** The message is for this destination alone, so the queue can try it again and no other is repeated. */
  isAddressed: boolean;
}

/** What was held for it goes back on the queue, and is routed afresh from there. */
const REMOVED: Channel = { isPaced: true, send: () => Promise.reject(new Error('It is no longer in the settings')) };

async function send(channel: Channel, alerts: Alert[]): Promise<Refusals> {
  if (alerts.length === 0) return new Map();
  return await channel.send(alerts).catch((error) => new Map(alerts.map((alert) => [alert, messageOf(error)])));
}

/** Sends one destination its shares of a batch. It never throws, and gives the messages to leave on the queue. */
export async function deliver(service: NotifyService, to: Destination, shares: readonly Share[]): Promise<Share[]> {
  const channel = service.channels.get(to) ?? REMOVED;
  const report = (what: string, error: unknown): void =>
    service.onFailure(what, { destination: to, reason: messageOf(error) });
  const alertsOf = (some: Share[]): Alert[] => some.flatMap(({ alert }) => alert ?? []);
  const wakeUps = shares.filter(({ alert }) => !alert);
  const fresh = shares.filter(({ isAddressed }) => !isAddressed);
  // A retry is never held: it would lose its count of tries, and never become a dead letter.
  const retries = shares.filter(({ alert, isAddressed }) => alert && isAddressed);
  const left: Share[] = [];

  let due: Due = { alerts: alertsOf(fresh) };
  try {
    if (channel.isPaced && fresh.length + wakeUps.length > 0) due = await pace(service, to, due.alerts);
  } catch (error) {
    report('Not paced', error);
    left.push(...wakeUps);
  }

  const alerts = [...due.alerts, ...alertsOf(retries)];
  const refusals = await send(channel, alerts);
  await keepReceipts(service.table, to, alerts, refusals).catch((error) => report('No receipt kept', error));
  for (const reason of new Set(refusals.values())) report('Not delivered', reason);
  left.push(...retries.filter(({ alert }) => alert && refusals.has(alert)));

  try {
    const refused = due.alerts.filter((alert) => refusals.has(alert));
    await pLimit(CALLS_AT_ONCE).map(refused, (alert, at) =>
      service.enqueue(to, bodyOf(alert), FIRST_RETRY_SECONDS + (channel.isPaced ? 0 : at * SECONDS_APART)),
    );
  } catch (error) {
    report('Not queued for a retry', error);
    return [...left, ...fresh, ...wakeUps];
  }
  await due.release?.().catch((error) => report('Not released, so it may be sent again', error));
  return left;
}
