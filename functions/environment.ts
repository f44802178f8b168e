import { RULES } from '../shared/rules/all-rules.ts';
import { AwsClients } from '../shared/sources/aws/clients.ts';
import { readDeployedSettings } from '../shared/sources/aws/deployed-settings.ts';

export function environment(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`The environment variable ${name} is not set`);
  return value;
}

export const aws = new AwsClients(environment('AWS_REGION'));

export const settings = await readDeployedSettings(aws, RULES, process.env);
