import { SECOND } from '../../basics/time.ts';
import type { PagerEvent } from './pagerduty-events.ts';
import { type Failure, mayPass, postJson, Sender } from './sender.ts';

export const PAGERDUTY_URL = 'https://events.pagerduty.com/v2/enqueue';

/** As PagerDuty asks. It is longer than an invocation waits, so the queue makes the next try. */
const WAIT = 30 * SECOND;

/** Checks a parameter's value. The key is a secret, so the error never shows it. */
export function routingKey(value: string, parameter: string): string {
  if (/^[a-z\d]{32}$/i.test(value.trim())) return value.trim();
  throw new Error(`The SSM parameter ${parameter} must hold a PagerDuty integration key of 32 characters`);
}

/** The body is never quoted, since it could repeat the key. */
function judge({ status }: Response): Failure | undefined {
  if (status === 202) return undefined;
  const hint = status === 400 ? '. Check the integration key, and that alerts.pagerDutyUrl is of its region' : '';
  return { reason: `PagerDuty answered ${status}${hint}`, mayPass: mayPass(status) };
}

export class PagerDuty extends Sender {
  protected readonly name = 'PagerDuty';

  post(url: string, event: PagerEvent, deadline: number): Promise<void> {
    return this.send(deadline, async (key) => {
      const failure = await postJson(this.name, url, { routing_key: key, ...event }, judge);
      return failure && { ...failure, wait: WAIT };
    });
  }
}
