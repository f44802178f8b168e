import { GetObjectCommand } from '@aws-sdk/client-s3';
import { messageOf } from '../../basics/text.ts';
import { settingsFileOf, settingsFromEnvironment } from '../../settings/deployed.ts';
import type { RuleSummary, Settings } from '../../settings/schema.ts';
import { call } from './call.ts';
import type { AwsClients } from './clients.ts';
import { s3Client } from './s3.ts';

async function readFile(aws: AwsClients, file: string): Promise<string | undefined> {
  const [Bucket, ...path] = file.split('/');
  const command = new GetObjectCommand({ Bucket, Key: path.join('/') });
  try {
    return await call('s3:GetObject', async () => (await s3Client(aws).send(command)).Body?.transformToString());
  } catch (error) {
    throw new Error(`The deployed settings in s3://${file} cannot be read. ${messageOf(error)}`);
  }
}

/** The settings that a function with these variables runs under. Without its file there are none, not the defaults. */
export async function readDeployedSettings(
  aws: AwsClients,
  rules: readonly RuleSummary[],
  variables: Record<string, string | undefined>,
): Promise<Settings> {
  const file = settingsFileOf(variables);
  return settingsFromEnvironment(rules, variables, file && (await readFile(aws, file)));
}
