import type { SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import { ADDRESS, FORMER_QUEUES, sdkEnqueue } from '../shared/alerts/alert-queue.ts';
import { allChannels } from '../shared/alerts/channels/all-channels.ts';
import type { NotifyService } from '../shared/alerts/deliver.ts';
import { notify, type QueuedAlert } from '../shared/alerts/notify.ts';
import { sdkTurns } from '../shared/alerts/turns.ts';
import { sdkTable } from '../shared/state/dynamodb-table.ts';
import { aws, environment, settings } from './environment.ts';
import { instrumented, logger } from './telemetry.ts';

const alerts = { ...settings.alerts, slackWebhookParameter: process.env.SLACK_PARAMETER || undefined };
const table = sdkTable(aws, environment('TABLE_NAME'));
const service: NotifyService = {
  settings: alerts,
  table,
  channels: allChannels({ aws, table, settings: alerts, emailTopic: environment('EMAIL_TOPIC_ARN') }),
  takeTurn: sdkTurns(aws, environment('TABLE_NAME')),
  enqueue: sdkEnqueue(aws, environment('ALERT_QUEUE_URL')),
  clock: Date.now,
  onFailure: (what, details) => logger.error(what, details),
};

/** During an upgrade, the former queues' triggers can still hand over a batch. */
function queuedAlert({ messageId, body, messageAttributes, eventSourceARN }: SQSRecord): QueuedAlert {
  const queue = eventSourceARN.split(':').at(-1) ?? '';
  return { messageId, body, address: queue in FORMER_QUEUES ? queue : messageAttributes?.[ADDRESS]?.stringValue };
}

export const handler = instrumented(async ({ Records }: SQSEvent): Promise<SQSBatchResponse> => {
  const left = await notify(service, Records.map(queuedAlert));
  logger.info('Batch ended', { received: Records.length, left: left.length });
  return { batchItemFailures: left.map((itemIdentifier) => ({ itemIdentifier })) };
});
