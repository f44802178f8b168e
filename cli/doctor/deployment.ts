import { GetFunctionConfigurationCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { InputError } from '../../shared/basics/input-error.ts';
import { messageOf } from '../../shared/basics/text.ts';
import { type FunctionName, functionName } from '../../shared/model/names.ts';
import type { Asg } from '../../shared/model/resources.ts';
import { RULES } from '../../shared/rules/all-rules.ts';
import type { Settings } from '../../shared/settings/schema.ts';
import { settingsWarnings, workersAmong } from '../../shared/settings/warnings.ts';
import { callIfPresent } from '../../shared/sources/aws/call.ts';
import type { AwsClients } from '../../shared/sources/aws/clients.ts';
import { readDeployedSettings } from '../../shared/sources/aws/deployed-settings.ts';
import { sdkAccount } from '../../shared/sources/aws/reader.ts';
import { isWatched } from '../../shared/sources/observe.ts';
import { isClosedRegion, watchedRegions } from '../../shared/sources/regions.ts';
import { notDeployed, versionIn } from '../deployed-service.ts';
import type { Deployment } from './check.ts';

export async function deployedFunction(
  aws: AwsClients,
  name: FunctionName,
): Promise<{ arn: string; variables: Record<string, string> }> {
  const command = new GetFunctionConfigurationCommand({ FunctionName: functionName(name) });
  const found = await callIfPresent('lambda:GetFunctionConfiguration', () => aws.get(LambdaClient).send(command));
  if (!found) throw new InputError(await notDeployed(aws));
  return { arn: found.FunctionArn ?? '', variables: found.Environment?.Variables ?? {} };
}

/** By region. Read from the account rather than the table, since the sweep may be what is broken. */
async function listGroups(aws: AwsClients, settings: Settings, unread: string[]): Promise<[string, Asg[]][]> {
  const account = sdkAccount(aws);
  const regions = await watchedRegions(account, settings);
  const listings = regions.map(async (region): Promise<[string, Asg[]]> => {
    try {
      return [region, await account.reader(region).groups()];
    } catch (error) {
      if (!isClosedRegion(error, settings)) unread.push(`${region}: ${messageOf(error)}`);
      return [region, []];
    }
  });
  return await Promise.all(listings);
}

/** The settings are the deployed ones, not those of a local file. `unread` says which regions could not be listed. */
export async function findDeployment(
  aws: AwsClients,
): Promise<{ deployment: Deployment; version: string; unread: string[]; warnings: string[] }> {
  const { arn, variables } = await deployedFunction(aws, 'sweep');
  const [, partition = '', , , accountId = ''] = arn.split(':');
  const settings = await readDeployedSettings(aws, RULES, variables);
  const unread: string[] = [];
  const listings = await listGroups(aws, settings, unread);
  const activeRegions = listings.flatMap(([region, asgs]) =>
    asgs.some((it) => isWatched(it, settings)) ? region : [],
  );
  const inventory = { groups: listings.flatMap(([, asgs]) => workersAmong(asgs)), place: `account ${accountId}` };
  const watchesLaunches = 'WATCHES_LAUNCHES' in variables;
  return {
    deployment: { aws, home: aws.homeRegion, partition, accountId, settings, activeRegions, watchesLaunches },
    version: versionIn(variables),
    unread,
    warnings: settingsWarnings(settings, Date.now(), unread.length > 0 ? undefined : inventory),
  };
}
