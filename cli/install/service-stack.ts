import { createHash } from 'node:crypto';
import { CloudFormationClient, DescribeStackResourceCommand } from '@aws-sdk/client-cloudformation';
import { DeleteObjectCommand, PutObjectCommand, paginateListObjectsV2, type S3Client } from '@aws-sdk/client-s3';
import { NAMES } from '../../shared/model/names.ts';
import { call } from '../../shared/sources/aws/call.ts';
import type { AwsClients } from '../../shared/sources/aws/clients.ts';
import { s3Client } from '../../shared/sources/aws/s3.ts';
import type { Release } from './release.ts';
import { deleteStack, except, putStack } from './stacks.ts';

/** Within what `osls remove` empties, and outside what `osls deploy` prunes. */
const PREFIX = 'serverless/asg-warden/dev/';

/** A stack from Terraform or from `package` has none: its files are in a bucket that someone else manages. */
export async function ownBucket(aws: AwsClients): Promise<string | undefined> {
  const resource = { StackName: NAMES.stack, LogicalResourceId: 'ServerlessDeploymentBucket' };
  const reply = await call('cloudformation:DescribeStackResource', () =>
    aws.get(CloudFormationClient).send(new DescribeStackResourceCommand(resource)),
  ).catch(except(/does not exist/));
  const { PhysicalResourceId, ResourceStatus } = reply?.StackResourceDetail ?? {};
  return ResourceStatus === 'DELETE_COMPLETE' ? undefined : PhysicalResourceId;
}

/** The bucket is a part of the stack, so a first deployment takes two steps. Earlier files stay, for a rollback. */
export async function putService(
  aws: AwsClients,
  { service, bucket, files }: Release,
  { tags, isNew }: { tags: Record<string, string>; isNew: boolean },
): Promise<void> {
  const home = aws.homeRegion;
  if (isNew) await putStack(aws, home, NAMES.stack, { TemplateBody: JSON.stringify(bucket), tags });
  const Bucket = await ownBucket(aws);
  if (!Bucket) throw new Error(`The stack ${NAMES.stack} has lost its bucket. Remove it, and deploy again.`);

  const template = JSON.stringify({
    ...service,
    Resources: { ...bucket.Resources, ...service.Resources },
    Outputs: { ...bucket.Outputs, ...service.Outputs },
  });
  const templateName = `template-${createHash('sha256').update(template).digest('hex').slice(0, 12)}.json`;
  const s3 = s3Client(aws);
  for (const [name, Body] of [...files, [templateName, template] as const])
    await call('s3:PutObject', () => s3.send(new PutObjectCommand({ Bucket, Key: PREFIX + name, Body })));

  const { url } = s3.config.endpointProvider({ Region: home, Bucket });
  await putStack(aws, home, NAMES.stack, {
    TemplateURL: new URL(PREFIX + templateName, url).href,
    parameters: { CodeBucket: Bucket, CodePrefix: PREFIX },
    tags,
  });
}

async function emptyBucket(client: S3Client, Bucket: string): Promise<void> {
  await call('s3:ListBucket', async () => {
    for await (const { Contents = [] } of paginateListObjectsV2({ client }, { Bucket })) {
      for (const { Key } of Contents)
        await call('s3:DeleteObject', () => client.send(new DeleteObjectCommand({ Bucket, Key })));
    }
  }).catch(except(/NoSuchBucket/));
}

export async function deleteService(aws: AwsClients): Promise<void> {
  const Bucket = await ownBucket(aws);
  // CloudFormation deletes only an empty bucket.
  if (Bucket) await emptyBucket(s3Client(aws), Bucket);
  await deleteStack(aws, aws.homeRegion, NAMES.stack);
}
