import { type IntakeService, intake } from '../shared/pipeline/intake/intake.ts';
import { sdkQueues } from '../shared/pipeline/sqs-queues.ts';
import { sdkAccount } from '../shared/sources/aws/reader.ts';
import { aws, environment, settings } from './environment.ts';
import { instrumented, logger } from './telemetry.ts';

const service: IntakeService = {
  settings,
  accountId: environment('ACCOUNT_ID'),
  ownRole: environment('RECONCILE_ROLE_ARN'),
  account: sdkAccount(aws),
  queues: sdkQueues(aws, { groups: environment('GROUP_QUEUE_URL'), sweeps: environment('SWEEP_QUEUE_URL') }),
  clock: Date.now,
};

export const handler = instrumented(async (event: unknown): Promise<void> => {
  // Only the routing is logged: a launch template's event can hold user data.
  logger.info('Event routed', await intake(service, event));
});
