import { EventBridge } from '@aws-sdk/client-eventbridge';
import { SNS } from '@aws-sdk/client-sns';
import { SQS } from '@aws-sdk/client-sqs';
import { arn, type Cloud } from './cloud.ts';

/** Takes up to `most` messages off a queue. */
export async function take(cloud: Cloud, queueArn: string, most = Number.POSITIVE_INFINITY) {
  const sqs = cloud.aws(SQS);
  const QueueUrl = `${cloud.moto.url}/${queueArn.split(':').slice(-2).join('/')}`;
  const taken = [];
  while (taken.length < most) {
    const { Messages: [message] = [] } = await sqs.receiveMessage({
      QueueUrl,
      MessageSystemAttributeNames: ['All'],
      MessageAttributeNames: ['All'],
    });
    if (!message) break;
    await sqs.deleteMessage({ QueueUrl, ReceiptHandle: message.ReceiptHandle });
    taken.push(message);
  }
  return taken;
}

async function listener(cloud: Cloud, name: string, connect: (queueArn: string) => Promise<unknown>) {
  await cloud.aws(SQS).createQueue({ QueueName: name });
  await connect(arn('sqs', name));
  return async () => (await take(cloud, arn('sqs', name))).map(({ Body }) => JSON.parse(Body));
}

/** Gives a function that returns what the topic has published since it was last called. */
export function listenToTopic(cloud: Cloud, topic: string) {
  return listener(cloud, `heard-on-${topic}`, (Endpoint) =>
    cloud.aws(SNS).subscribe({ TopicArn: arn('sns', topic), Protocol: 'sqs', Endpoint }),
  );
}

/** The same for the service's events on the default bus. */
export function listenToBus(cloud: Cloud) {
  return listener(cloud, 'heard-on-bus', async (Arn) => {
    await cloud.aws(EventBridge).putRule({ Name: 'listener', EventPattern: '{"source":["asg-warden"]}' });
    await cloud.aws(EventBridge).putTargets({ Rule: 'listener', Targets: [{ Id: 'queue', Arn }] });
  });
}
