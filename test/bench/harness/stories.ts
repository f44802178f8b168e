// What happens in an account, from the event to the last alert, through the service's handlers.
import assert from 'node:assert/strict';
import { BATCH_WINDOW_SECONDS } from '../../../shared/alerts/batching.ts';
import { SECOND } from '../../../shared/basics/time.ts';
import { NAMES } from '../../../shared/model/names.ts';
import { apiCall } from '../../e2e/harness/cloudtrail.ts';
import { type Cloud, clock, finished, HOME } from './cloud.ts';
import { invoke, message, reconcileQueued } from './functions.ts';

/** The virtual clock sees only waiting. This is added to each invocation for computing and cold starts. */
export const WORK_SECONDS = 2;

/** On a quiet queue, Lambda may wait this long before it hands over a batch. */
const BATCH_WAIT = Math.max(BATCH_WINDOW_SECONDS, 20) * SECOND;

export async function event(cloud: Cloud, call: string, parameters: object, fields?: object) {
  await finished(invoke('intake', apiCall(HOME, `autoscaling:${call}`, parameters, fields)));
  await reconcileQueued(cloud);
}

/** Someone resumes AZRebalance. It gives the calls from then until the heal has been sent to Slack and by email. */
export async function resumeAndHeal(cloud: Cloud, name: string) {
  const before = cloud.calls.length;
  cloud.regions.get(HOME).ResumeProcesses({ AutoScalingGroupName: name });
  await event(cloud, 'ResumeProcesses', { autoScalingGroupName: name, scalingProcesses: ['AZRebalance'] });
  const notice = cloud.calls.slice(before).find(({ operation }) => operation === 'Publish');
  assert(notice, `${name} must be healed and announced`);
  clock.tick(BATCH_WAIT);
  await finished(invoke('notify', message(notice.input.Message, NAMES.alertQueue)));
  const calls = cloud.calls.slice(before);
  assert(
    calls.some(({ service, input }) => service === 'Slack' && input.includes(name)),
    `Slack must hear of ${name}`,
  );
  return calls;
}
