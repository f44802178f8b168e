import type { Account, Reader } from './account.ts';
import { CallFailure } from './failure.ts';

/**
 * A reader for one pass or sweep. The SDK's retries of unanswered reads could outlast the function, so after `timeLimit`
 * they fail, and the rules that do not need them still heal.
 */
function readerWithDeadline(reader: Reader, timeLimit: number): Reader {
  const deadline = Date.now() + timeLimit;
  function inTime<Args extends unknown[], T>(
    name: string,
    read: (...args: Args) => Promise<T>,
  ): (...args: Args) => Promise<T> {
    return (...args) =>
      new Promise((resolve, reject) => {
        const timer = setTimeout(
          () => reject(new CallFailure('transient', `The read of ${name} got no answer in time.`)),
          deadline - Date.now(),
        );
        read(...args)
          .then(resolve, reject)
          .finally(() => clearTimeout(timer));
      });
  }
  return {
    ...reader,
    nodegroup: inTime('a node group', reader.nodegroup),
    launchTemplate: inTime('a launch template', reader.launchTemplate),
    latestTemplates: inTime('launch templates', reader.latestTemplates),
    launchConfigurations: inTime('a launch configuration', reader.launchConfigurations),
    instanceTypes: inTime('instance types', reader.instanceTypes),
    scalingPolicies: inTime('scaling policies', reader.scalingPolicies),
    scheduledActions: inTime('scheduled actions', reader.scheduledActions),
    volumes: inTime('volumes', reader.volumes),
    images: inTime('images', reader.images),
    subnets: inTime('subnets', reader.subnets),
    securityGroups: inTime('security groups', reader.securityGroups),
    offerings: inTime('instance type offerings', reader.offerings),
    activities: inTime('scaling activities', reader.activities),
  };
}

export function withReadDeadline(account: Account, timeLimit: number): Account {
  return {
    enabledRegions: () => account.enabledRegions(),
    reader: (region) => readerWithDeadline(account.reader(region), timeLimit),
  };
}
