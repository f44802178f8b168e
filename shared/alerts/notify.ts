import { indexBy } from '../basics/list.ts';
import { parseAlert } from './alert.ts';
import { FORMER_QUEUES, WAKE_UP } from './alert-queue.ts';
import { deliver, type NotifyService, type Share } from './deliver.ts';
import { type Destination, isPager, routeAlert } from './routing.ts';

export interface QueuedAlert {
  messageId: string;
  body: string;
  /** A destination, or a former queue. Absent until it has been routed. */
  address?: string;
}

/** Undefined if the message cannot be read. */
function sharesOf(
  { settings, channels }: NotifyService,
  { messageId, body, address }: QueuedAlert,
): Share[] | undefined {
  const to = address as Destination | undefined;
  if (to && body === WAKE_UP) return [{ messageId, to, isAddressed: true }];
  const alert = parseAlert(body);
  if (!alert) return undefined;
  if (to && channels.has(to)) return [{ messageId, to, alert, isAddressed: true }];
  // Slack has been switched off.
  if (to === 'slack') return [];

  const former = to && FORMER_QUEUES[to];
  const routed = routeAlert(alert, former ? { ...settings, routes: [] } : settings);
  // What waited for a route that has left the settings goes wherever it would go now.
  const wanted = routed.filter(([it]) => (former ? it === former : !to || isPager(it) === isPager(to)));
  return wanted.map(([it, share]) => ({ messageId, to: it, alert: share, isAddressed: Boolean(former) }));
}

/** Serves every destination of a batch at once. It gives the ids of the messages that the queue is to try again. */
export async function notify(service: NotifyService, batch: readonly QueuedAlert[]): Promise<string[]> {
  const sorted = batch.map((message) => ({ messageId: message.messageId, shares: sharesOf(service, message) }));
  const unreadable = sorted.filter(({ shares }) => !shares);
  if (unreadable.length > 0)
    service.onFailure('Not delivered', { reason: 'A message is neither a notice nor an alarm' });
  const byDestination = indexBy(
    sorted.flatMap(({ shares = [] }) => shares),
    ({ to }) => to,
  );
  const left = await Promise.all([...byDestination.values()].map((shares) => deliver(service, shares[0].to, shares)));
  return [...new Set([...unreadable, ...left.flat()].map(({ messageId }) => messageId))];
}
