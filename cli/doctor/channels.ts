import type { AlertSettings } from '../../shared/alerts/routing.ts';
import { NAMES } from '../../shared/model/names.ts';
import { failedAs } from '../../shared/sources/failure.ts';
import { findStack, parameterOf } from '../install/stacks.ts';
import type { Deployment } from './check.ts';
import { deployedFunction } from './deployment.ts';

/** The default webhook's parameter is a variable of `notify` alone. */
export async function alertSettings({ aws, settings }: Deployment): Promise<AlertSettings> {
  const { SLACK_PARAMETER } = (await deployedFunction(aws, 'notify')).variables;
  return { ...settings.alerts, slackWebhookParameter: SLACK_PARAMETER || undefined };
}

/** The queue that leads to email, and the one to all else if that is in use. An earlier release has one for each. */
export async function alertQueues({ aws, settings }: Deployment): Promise<{ email: string; others?: string }> {
  const { ALERT_QUEUE_URL, SLACK_PARAMETER } = (await deployedFunction(aws, 'notify')).variables;
  const [email, others] = ALERT_QUEUE_URL ? [NAMES.alertQueue, NAMES.alertQueue] : [NAMES.emailQueue, NAMES.slackQueue];
  return SLACK_PARAMETER || settings.alerts.routes.length > 0 ? { email, others } : { email };
}

/** `doctor` must work without this permission, and on a stack of another name, as a StackSet makes. */
async function stackAddress({ aws }: Deployment): Promise<string | undefined> {
  try {
    return parameterOf(await findStack(aws, aws.homeRegion, NAMES.stack), 'Email');
  } catch (error) {
    if (failedAs(error, 'transient')) throw error;
    return undefined;
  }
}

/** Empty if none is set, and undefined if that cannot be told. An older deployment has it only in its stack. */
export async function emailAddress(deployment: Deployment): Promise<string | undefined> {
  return (await deployedFunction(deployment.aws, 'notify')).variables.EMAIL_ADDRESS ?? (await stackAddress(deployment));
}
