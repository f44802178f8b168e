import { HOUR, SECOND } from '../../../shared/basics/time.ts';
import { Cloud, clock } from '../harness/cloud.ts';
import { plan } from '../harness/fleet.ts';
import { settle } from '../harness/functions.ts';
import { atMost, note } from '../harness/report.ts';
import { resumeAndHeal, WORK_SECONDS } from '../harness/stories.ts';

const GROUPS = 30;
const cloud = new Cloud([GROUPS]);
await settle(cloud);

const suspended = Array.from({ length: GROUPS }, (_, index) => plan(index)).filter((it) => it.managed || it.zones > 1);
const [heals, posts] = [[], []];
for (const { name } of suspended) {
  const start = clock.tick(HOUR);
  const calls = await resumeAndHeal(cloud, name);
  const secondsTo = (last: string) => (calls.find(({ operation }) => operation === last).endedAt - start) / SECOND;
  // A heal passes through intake and reconcile, and a post through notify too.
  heals.push(secondsTo('SuspendProcesses') + 2 * WORK_SECONDS);
  posts.push(secondsTo('Post') + 3 * WORK_SECONDS);
}
atMost("From a call's event to its heal", Math.max(...heals), 5, ' s');
atMost("From a call's event to its Slack post", Math.max(...posts), 30, ' s');
note(`the slowest of ${suspended.length} groups, with ${WORK_SECONDS} s added for each function`);
