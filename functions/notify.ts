import type { Context, SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { type Channel, emailChannel, slackChannel } from '../shared/alerts/channels/channel.ts';
import { SlackWebhook } from '../shared/alerts/channels/slack-webhook.ts';
import { publishText } from '../shared/alerts/channels/topic.ts';
import { webhookUrl } from '../shared/alerts/channels/webhook-url.ts';
import { notify } from '../shared/alerts/notify.ts';
import { SECOND } from '../shared/basics/time.ts';
import { NAMES } from '../shared/model/names.ts';
import { AwsClients } from '../shared/sources/aws/clients.ts';
import { readParameter } from '../shared/sources/aws/parameters.ts';
import { deployedSettings, environment } from './environment.ts';
import { instrumented, logger } from './telemetry.ts';

/** Kept back from Lambda's timeout, to report which messages failed. */
const TIME_TO_ANSWER = 5 * SECOND;

const homeRegion = environment('AWS_REGION');
const aws = new AwsClients(homeRegion);
const emailTopic = environment('EMAIL_TOPIC_ARN');
const parameter = process.env.SLACK_PARAMETER;
const { minSeverity } = (await deployedSettings()).alerts;

const email = emailChannel((subject, text) => publishText(aws, emailTopic, subject, text));
const webhook = parameter
  ? new SlackWebhook(async () => webhookUrl(await readParameter(aws, parameter), parameter))
  : undefined;

/** Undefined for what was left in Slack's queue when Slack was switched off. */
function channelOf(queue: string | undefined, context: Context): Channel | undefined {
  if (queue === NAMES.emailQueue) return email;
  if (queue !== NAMES.slackQueue) throw new Error(`No channel belongs to the queue ${queue}`);
  return webhook && slackChannel(webhook, Date.now() + context.getRemainingTimeInMillis() - TIME_TO_ANSWER);
}

/** Each channel has its own queue, and a batch comes from one of them, so neither's failure repeats the other. */
export const handler = instrumented(async ({ Records }: SQSEvent, context: Context): Promise<SQSBatchResponse> => {
  const queue = Records[0]?.eventSourceARN.split(':').at(-1);
  const channel = queue === undefined ? undefined : channelOf(queue, context);
  if (!channel) return { batchItemFailures: [] };
  const { sent, failures } = await notify(Records, channel, { homeRegion, minSeverity });
  logger.info('Batch ended', { queue, received: Records.length, sent });
  for (const failure of failures) logger.error('Not delivered', { queue, ...failure });
  const failed = failures.flatMap(({ messageIds }) => messageIds);
  return { batchItemFailures: failed.map((itemIdentifier) => ({ itemIdentifier })) };
});
