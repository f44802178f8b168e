import type { Stack } from '@aws-sdk/client-cloudformation';
import { InputError } from '../shared/basics/input-error.ts';
import { shellCommand } from '../shared/basics/text.ts';
import { NAMES } from '../shared/model/names.ts';
import type { Settings } from '../shared/settings/schema.ts';
import { stackSettings } from '../shared/settings/stack-parameters.ts';
import type { AwsClients } from '../shared/sources/aws/clients.ts';
import { sdkAccount } from '../shared/sources/aws/reader.ts';
import { signIn } from '../shared/sources/aws/sign-in.ts';
import { watchedRegions } from '../shared/sources/regions.ts';
import { arrangeForwarders } from './forwarders.ts';
import { osls } from './osls.ts';
import { findStack, parameterOf } from './stacks.ts';

export interface Destination {
  region?: string;
  profile?: string;
  /** The settings file, if there is one. */
  config?: string;
}

/** A region that is excluded or cannot be read is passed over. The roles' names would still stop a second deployment. */
async function refuseSecondHome(
  aws: AwsClients,
  enabled: readonly string[],
  { excludeRegions }: Settings,
): Promise<void> {
  const others = enabled.filter((region) => region !== aws.homeRegion && !excludeRegions.includes(region));
  const stacks = await Promise.all(others.map((region) => findStack(aws, region, NAMES.stack).catch(() => undefined)));
  const found = others.find((_, index) => stacks[index]);
  if (found)
    throw new InputError(`asg-warden is deployed in ${found}, and serves the whole account. Pass --region ${found}.`);
}

/** From a fresh clone, the defaults would turn report mode into healing and drop every exclusion. */
function refuseToForgetSettings(stack: Stack | undefined, defaults: Settings): void {
  const differing = Object.entries(stackSettings(defaults).parameters).filter(
    ([key, value]) => (parameterOf(stack, key) ?? value) !== value,
  );
  if (differing.length === 0) return;
  throw new InputError(
    `There is no settings file, and the deployed service has its own ${differing.map(([key]) => key).join(', ')}. ` +
      'Pass --config with its settings, or with a file that holds {} to go back to the defaults.',
  );
}

export async function deploy(settings: Settings, destination: Destination): Promise<void> {
  const aws = await signIn(destination, process.env);
  const home = aws.homeRegion;
  const enabled = await sdkAccount(aws).enabledRegions();
  const watched = await watchedRegions({ enabledRegions: async () => enabled }, settings);
  const { rolePath } = settings.iam;
  const stack = await findStack(aws, home, NAMES.stack);
  if (!stack) await refuseSecondHome(aws, enabled, settings);
  if (!destination.config) refuseToForgetSettings(stack, settings);
  const deployedPath = parameterOf(stack, 'RolePath') ?? rolePath;
  if (deployedPath !== rolePath) {
    throw new InputError(
      `iam.rolePath is ${rolePath}, but the deployed roles are under ${deployedPath} and IAM cannot move a role. ` +
        'Keep that path, or run `npm run remove` first.',
    );
  }
  await osls(['deploy', '--region', home], settings, aws.identity.profile);
  await arrangeForwarders({ aws, rolePath, enabled, watched, excluded: settings.excludeRegions });
  const profile = destination.profile ? ['--profile', destination.profile] : [];
  console.log(`\nDeployed in ${home}, in ${settings.mode} mode. To check that it can work:`);
  console.log(`  ${shellCommand('npx', 'asg-warden', 'doctor', '--region', home, ...profile)}`);
}

export async function remove(settings: Settings, destination: Destination): Promise<void> {
  const aws = await signIn(destination, process.env);
  const home = aws.homeRegion;
  const enabled = await sdkAccount(aws).enabledRegions();
  const stack = await findStack(aws, home, NAMES.stack);
  if (!stack) await refuseSecondHome(aws, enabled, settings);
  // The service goes first, so that trouble in another region cannot keep it writing.
  if (stack) await osls(['remove', '--region', home], settings, aws.identity.profile);
  // The settings file may not be at hand.
  const excluded = [...settings.excludeRegions, ...(parameterOf(stack, 'ExcludeRegions')?.split(',') ?? [])];
  await arrangeForwarders({ aws, rolePath: settings.iam.rolePath, enabled, watched: [], excluded });
  console.log(
    stack
      ? `\nRemoved from ${home}. The groups keep their repairs; \`npx asg-warden undo\` takes them back.`
      : `asg-warden is not deployed in ${home}.`,
  );
}
