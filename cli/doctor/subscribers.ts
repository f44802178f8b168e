import { paginateListSubscriptionsByTopic, SNSClient, type Subscription } from '@aws-sdk/client-sns';
import { alarmDestinations } from '../../shared/alerts/routing.ts';
import { count, shellCommand } from '../../shared/basics/text.ts';
import { NAMES } from '../../shared/model/names.ts';
import { allPages, callIfPresent } from '../../shared/sources/aws/call.ts';
import { alertQueues, alertSettings, emailAddress } from './channels.ts';
import { allOf, arnOf, type Deployment, type Diagnosis, ok, problem, REDEPLOY } from './check.ts';

interface Topic {
  name: string;
  /** Undefined if the topic is gone. */
  subscriptions?: Subscription[];
}

async function readTopic(deployment: Deployment, name: string): Promise<Topic> {
  const client = deployment.aws.get(SNSClient);
  const pages = paginateListSubscriptionsByTopic({ client }, { TopicArn: arnOf(deployment, 'sns', name) });
  const subscriptions = await callIfPresent('sns:ListSubscriptionsByTopic', () =>
    allPages(pages, (page) => page.Subscriptions),
  );
  return { name, subscriptions };
}

/** Any other has `PendingConfirmation` or `Deleted` for an ARN. */
function isConfirmed({ SubscriptionArn = '' }: Subscription): boolean {
  return SubscriptionArn.startsWith('arn:');
}

function isPending(subscription: Subscription): boolean {
  return !isConfirmed(subscription) && subscription.SubscriptionArn !== 'Deleted';
}

function to(endpoint: string, { subscriptions = [] }: Topic): Subscription[] {
  return subscriptions.filter(({ Endpoint }) => Endpoint?.toLowerCase() === endpoint.toLowerCase());
}

/** Deploying again would not help: CloudFormation does not notice that a subscription is gone. */
function subscribe(
  deployment: Deployment,
  topic: Topic,
  protocol: string,
  endpoint: string,
  ...rest: string[]
): string {
  const where = ['--region', deployment.home, '--topic-arn', arnOf(deployment, 'sns', topic.name)];
  return shellCommand(
    'aws',
    'sns',
    'subscribe',
    ...where,
    '--protocol',
    protocol,
    '--notification-endpoint',
    endpoint,
    ...rest,
  );
}

function queueFault(deployment: Deployment, topic: Topic, queue: string): Diagnosis | [] {
  if (!topic.subscriptions) return problem(`The topic ${topic.name} is missing`, REDEPLOY);
  const arn = arnOf(deployment, 'sqs', queue);
  if (to(arn, topic).some(isConfirmed)) return [];
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: arnOf(deployment, 'sqs', NAMES.deadLetterQueue) });
  const attributes = JSON.stringify({ RawMessageDelivery: 'true', RedrivePolicy });
  return problem(
    `The topic ${topic.name} does not deliver to the queue ${queue}`,
    `Run \`${subscribe(deployment, topic, 'sqs', arn, '--attributes', attributes)}\`.`,
  );
}

function emailFault(deployment: Deployment, topic: Topic, address: string): Diagnosis | [] {
  const found = to(address, topic);
  if (found.some(isConfirmed)) return [];
  const again = `\`${subscribe(deployment, topic, 'email', address)}\``;
  const confirm = 'the link in the message from AWS Notifications';
  if (found.some(isPending))
    return problem(`Not confirmed: ${address}`, `Follow ${confirm}. To have it sent again, run ${again}.`);
  const why =
    found.length > 0
      ? 'was unsubscribed'
      : 'is not subscribed (SNS drops a subscription left unconfirmed for 48 hours)';
  return problem(`${address} ${why}`, `Run ${again}, and follow ${confirm}.`);
}

/** For a subscriber that someone added by hand. An HTTPS endpoint can hold a secret, so it is not shown. */
function pendingFault({ Protocol, Endpoint }: Subscription): Diagnosis {
  return problem(
    `Not confirmed: ${Protocol === 'email' ? Endpoint : `a ${Protocol} endpoint`}`,
    'Follow the link in the message from AWS Notifications, or request it again in the SNS console.',
  );
}

/** Follows each channel from the topic that feeds it to its reader. */
export async function checkSubscribers(deployment: Deployment): Promise<Diagnosis> {
  const [settings, queues, address, findings, email] = await Promise.all([
    alertSettings(deployment),
    alertQueues(deployment),
    emailAddress(deployment),
    readTopic(deployment, NAMES.findingsTopic),
    readTopic(deployment, NAMES.emailTopic),
  ]);
  const slack = alarmDestinations(settings).length > 0;
  const feeding = slack ? [findings, await readTopic(deployment, NAMES.alarmsTopic)] : [findings];
  const ownQueues = [NAMES.alertQueue, NAMES.slackQueue, NAMES.emailQueue].map((queue) =>
    arnOf(deployment, 'sqs', queue),
  );
  const outside = [email, findings]
    .flatMap(({ subscriptions = [] }) => subscriptions)
    .filter(({ Endpoint = '' }) => !ownQueues.includes(Endpoint));
  // Without the setting, any address on the topic could be the configured one.
  const onTopic = (email.subscriptions ?? []).flatMap((it) => (it.Protocol === 'email' && it.Endpoint) || []);
  const addresses = address === undefined ? onTopic : [address].filter(Boolean);
  const checked = addresses.flatMap((it) => to(it, email));
  const usesEmail = addresses.length > 0 || email.subscriptions?.some(isConfirmed);
  const confirmed = outside.filter(isConfirmed).length;

  const faults = [
    email.subscriptions
      ? addresses.flatMap((it) => emailFault(deployment, email, it))
      : problem(`The topic ${email.name} is missing`, REDEPLOY),
    usesEmail ? queueFault(deployment, findings, queues.email) : [],
    feeding.flatMap((topic) => (queues.others ? queueFault(deployment, topic, queues.others) : [])),
    outside.filter((it) => isPending(it) && !checked.includes(it)).map(pendingFault),
  ].flat();
  if (faults.length > 0) return allOf(faults);

  const caveat =
    address === undefined && !usesEmail
      ? ' No address is subscribed, so if alerts.email is set, its subscription has lapsed. The stack could not be read to tell.'
      : '';
  const routes = settings.routes.length;
  if (confirmed === 0 && !slack) {
    const unheard = routes > 0 ? 'alarms, or of findings that no route takes' : 'findings or alarms';
    return problem(
      `There is no confirmed subscriber, so nobody hears of ${unheard}.${caveat}`,
      'Set alerts.email or alerts.slackWebhookParameter, and deploy again.',
    );
  }
  const readers = [
    slack && 'Slack',
    routes > 0 && count(routes, 'route'),
    confirmed > 0 && count(confirmed, 'confirmed subscriber'),
  ];
  return ok(`Alerts go to ${readers.filter(Boolean).join(' and ')}.${caveat}`);
}
