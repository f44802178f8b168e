import { unreadNeeds } from '../../model/launch-needs.ts';
import { Denied } from '../../model/unread.ts';
import type { WorkerGroup } from '../../model/worker-group.ts';

/**
 * The roles allow every read, so a denial is someone's policy, and would leave a rule blind with nobody told. Only the
 * sweep reports it: a pass that failed on it would hold up its group's heals with retries that cannot help.
 */
export function denials({ activities, needs }: WorkerGroup): Error[] {
  return [activities, ...unreadNeeds(needs)].flatMap((reading) => (reading instanceof Denied ? reading.denial : []));
}
