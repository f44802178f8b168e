import { randomUUID } from 'node:crypto';
import { CloudWatchClient, SetAlarmStateCommand } from '@aws-sdk/client-cloudwatch';
import { routingKey } from '../../shared/alerts/channels/pagerduty.ts';
import { publishNotice } from '../../shared/alerts/channels/topic.ts';
import { webhookUrl } from '../../shared/alerts/channels/webhook-url.ts';
import { allDestinations } from '../../shared/alerts/routing.ts';
import { count, messageOf, shellCommand } from '../../shared/basics/text.ts';
import { isoTime } from '../../shared/basics/time.ts';
import { functionName, NAMES } from '../../shared/model/names.ts';
import { serviceNotice } from '../../shared/model/notice.ts';
import { call } from '../../shared/sources/aws/call.ts';
import { readParameter } from '../../shared/sources/aws/parameters.ts';
import { failedAs } from '../../shared/sources/failure.ts';
import { alertSettings } from './channels.ts';
import { allOf, arnOf, type Deployment, type Diagnosis, ok, problem } from './check.ts';

const SECRETS = { URL: webhookUrl, KEY: routingKey };

async function secretFault(deployment: Deployment, name: string, kind: keyof typeof SECRETS): Promise<Diagnosis | []> {
  try {
    SECRETS[kind](await readParameter(deployment.aws, name), name);
    return [];
  } catch (error) {
    // The caller's own permissions say nothing about the service's.
    if (failedAs(error, 'denied', 'forbidden', 'transient')) throw error;
    const put = ['aws', 'ssm', 'put-parameter', '--region', deployment.home, '--name', name];
    const store = shellCommand(...put, '--type', 'SecureString', '--overwrite', '--value', kind);
    return problem(messageOf(error), `Run \`${store}\`.`);
  }
}

export async function checkSlack(deployment: Deployment): Promise<Diagnosis> {
  const name = (await alertSettings(deployment)).slackWebhookParameter;
  if (!name)
    return ok(deployment.settings.alerts.routes.length > 0 ? 'No default webhook is set.' : 'Slack is not set up.');
  const faults = [await secretFault(deployment, name, 'URL')].flat();
  if (faults.length > 0) return allOf(faults);
  return ok(`${name} holds a webhook URL. --test-alert proves that the service can use it.`);
}

export async function checkRoutes(deployment: Deployment): Promise<Diagnosis> {
  const { routes } = deployment.settings.alerts;
  const webhooks = new Set(routes.flatMap((route) => route.slackWebhookParameter ?? []));
  const keys = new Set(routes.flatMap((route) => route.pagerDutyKeyParameter ?? []));
  const checks = [
    ...[...webhooks].map((name) => secretFault(deployment, name, 'URL')),
    ...[...keys].map((name) => secretFault(deployment, name, 'KEY')),
  ];
  const faults = (await Promise.all(checks)).flat();
  if (faults.length > 0) return allOf(faults);
  return ok(
    `No secret is missing or malformed in ${count(routes.length, 'route')}. --test-alert tries each destination.`,
  );
}

export async function sendTestAlert(deployment: Deployment): Promise<Diagnosis> {
  const { aws, home, accountId } = deployment;
  const destinations = allDestinations(await alertSettings(deployment));
  const message = 'This is a test from `asg-warden doctor`. Alerts reach you.';
  const notice = serviceNotice({
    id: randomUUID(),
    account: accountId,
    time: isoTime(Date.now()),
    region: home,
    kind: 'test',
    message,
  });
  await publishNotice(aws, arnOf(deployment, 'sns', NAMES.findingsTopic), notice);
  const trip = new SetAlarmStateCommand({
    AlarmName: NAMES.deadLetterAlarm,
    StateValue: 'ALARM',
    StateReason: 'This is a test from asg-warden doctor.',
  });
  await call('cloudwatch:SetAlarmState', () => aws.get(CloudWatchClient).send(trip));
  return ok(
    `Sent a test notice for ${destinations.join(', ')}, and tripped ${NAMES.deadLetterAlarm}, which resets itself. ` +
      `Both should arrive within two minutes. If not, look for "Not delivered" in the log of ${functionName('notify')}.`,
  );
}
