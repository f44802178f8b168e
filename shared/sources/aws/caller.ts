import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import { SECOND } from '../../basics/time.ts';
import { failedAs } from '../failure.ts';
import { call } from './call.ts';
import type { AwsClients } from './clients.ts';

export interface Caller {
  account: string;
  /** Such as `aws` or `aws-us-gov`. */
  partition: string;
}

/** It needs no permission. */
export async function callerOf(aws: AwsClients, abortSignal?: AbortSignal): Promise<Caller> {
  const { Account = '', Arn = '' } = await call('sts:GetCallerIdentity', () =>
    aws.get(STSClient).send(new GetCallerIdentityCommand({}), { abortSignal }),
  );
  return { account: Account, partition: Arn.split(':')[1] ?? 'aws' };
}

/** For a command that only shows it, and has to work in a network with no way to STS. */
export async function accountIdOf(aws: AwsClients): Promise<string | null> {
  try {
    // Signing in can take long, and is not counted against the limit.
    await call('sts:GetCallerIdentity', () => aws.get(STSClient).config.credentials());
    return (await callerOf(aws, AbortSignal.timeout(3 * SECOND))).account;
  } catch (error) {
    if (failedAs(error, 'credentials')) throw error;
    return null;
  }
}
