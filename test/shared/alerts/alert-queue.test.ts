import { DeleteMessageCommand, ReceiveMessageCommand, SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { mockClient } from 'aws-sdk-client-mock';
import { beforeEach, expect, test } from 'vitest';
import { emptyFormerQueue, sdkEnqueue } from '../../../shared/alerts/alert-queue.ts';
import { AwsClients } from '../../../shared/sources/aws/clients.ts';

const sqs = mockClient(SQSClient);
const aws = new AwsClients('us-east-1');
const inputs = (command) => sqs.commandCalls(command).map(({ args }) => args[0].input);

beforeEach(() => void sqs.reset());

test('a delay is whole seconds, and at most the 900 that SQS allows', async () => {
  for (const delay of [30.6, 2000]) await sdkEnqueue(aws, 'alerts')('slack', '{}', delay);
  expect(inputs(SendMessageCommand).map(({ DelaySeconds }) => DelaySeconds)).toEqual([31, 900]);
});

test('each message starts a trace of its own, so that Lambda sees no loop in a long burst', async () => {
  for (const body of ['a', 'b']) await sdkEnqueue(aws, 'alerts')('slack', body, 32);
  const traces = inputs(SendMessageCommand).map((it) => it.MessageSystemAttributes.AWSTraceHeader.StringValue);
  expect([...new Set(traces)]).toEqual(
    Array(2).fill(expect.stringMatching(/^Root=1-[\da-f]{8}-[\da-f]{24};Sampled=0$/)),
  );
});

test('a message leaves a former queue only once the alert queue has it', async () => {
  const page = (Body) => ({ Messages: [{ Body, ReceiptHandle: Body }] });
  sqs.on(ReceiveMessageCommand).resolvesOnce(page('moved')).resolvesOnce(page('refused'));
  sqs.on(SendMessageCommand, { MessageBody: 'refused' }).rejects(new Error('down'));
  await expect(emptyFormerQueue(aws, String, 'asg-warden-slack')).rejects.toThrow('sqs:SendMessage');
  expect(inputs(DeleteMessageCommand)).toEqual([{ QueueUrl: 'asg-warden-slack', ReceiptHandle: 'moved' }]);
});
