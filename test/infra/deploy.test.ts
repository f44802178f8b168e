import { CloudFormationClient, DeleteStackCommand, DescribeStacksCommand } from '@aws-sdk/client-cloudformation';
import { EC2Client } from '@aws-sdk/client-ec2';
import { mockClient } from 'aws-sdk-client-mock';
import { expect, test, vi } from 'vitest';
import { deploy, remove } from '../../infra/deploy.ts';
import { RULES } from '../../shared/rules/all-rules.ts';
import { parseSettings } from '../../shared/settings/parse-settings.ts';
import { stackSettings } from '../../shared/settings/stack-parameters.ts';
import { awsError } from '../support/cli.ts';

// It would start another program.
vi.mock('../../infra/osls.ts', () => ({ osls: async () => undefined }));

const stackParameters = (given) => stackSettings(given).parameters;
const settings = (given = {}) => parseSettings(RULES, given);
const EXCLUDING = { excludeRegions: ['me-south-1'] };

/** `stacks` has the parameters of each region's stack, or the error that the region answers with. */
function account(stacks: Record<string, Record<string, string> | Error>) {
  const [asked, deleted, lines] = [[], [], []];
  vi.spyOn(console, 'log').mockImplementation((line) => lines.push(line));
  mockClient(EC2Client).resolves({ Regions: [{ RegionName: 'us-east-1' }, { RegionName: 'me-south-1' }] });
  mockClient(CloudFormationClient)
    .on(DeleteStackCommand)
    .callsFake(async (_, client) => deleted.push(await client().config.region()))
    .on(DescribeStacksCommand)
    .callsFake(async ({ StackName }, client) => {
      const region = await client().config.region();
      asked.push(`${region} ${StackName}`);
      const stack = stacks[region] ?? awsError('ValidationError', `Stack with id ${StackName} does not exist`);
      if (stack instanceof Error) throw stack;
      const Parameters = Object.entries(stack).map(([ParameterKey, ParameterValue]) => ({
        ParameterKey,
        ParameterValue,
      }));
      return { Stacks: [{ StackStatus: 'CREATE_COMPLETE', Parameters }] };
    });
  return { asked, deleted, lines };
}

test('a deployment with no settings file does not turn report mode into healing', async () => {
  account({
    'us-east-1': stackParameters(settings({ mode: 'report', clusters: { exclude: ['prod'] }, ...EXCLUDING })),
  });
  await expect(deploy(settings(), {})).rejects.toThrow('has its own Mode, ExcludeRegions, Clusters');
});

test('a stack from before ExcludeRegions is upgraded with no settings file', async () => {
  const { ExcludeRegions, ...earlier } = stackParameters(settings({}));
  const { lines } = account({ 'us-east-1': earlier, 'me-south-1': awsError('UnrecognizedClientException') });
  await deploy(settings(), {});
  expect(lines).toContain('\nDeployed in us-east-1, in heal mode. To check that it can work:');
});

test('a first deployment passes an excluded region that fails, and says what may be left there', async () => {
  const { asked, lines } = account({ 'me-south-1': new Error('connect ETIMEDOUT') });
  await deploy(settings(EXCLUDING), { config: 'given' });
  expect(lines[0]).toMatch(/^me-south-1: excluded, and not cleared \(connect ETIMEDOUT\).*delete-stack/);
  expect(asked).not.toContain('me-south-1 asg-warden');
});

test.each([
  [{ HomeRegion: 'us-east-1' }, ['me-south-1'], ['me-south-1: excluded: its forwarder is being removed']],
  [{ HomeRegion: 'eu-west-1' }, [], []],
  [undefined, [], []],
])('an excluded region that answers, with the forwarder %j, loses it only if it is ours', async (stack, gone, said) => {
  const { deleted, lines } = account({ 'me-south-1': stack });
  await deploy(settings(EXCLUDING), { config: 'given' });
  expect([deleted, lines.filter((line) => line.startsWith('me-south-1'))]).toEqual([gone, said]);
});

test('remove knows from the stack which regions are excluded', async () => {
  const { lines } = account({
    'us-east-1': stackParameters(settings(EXCLUDING)),
    'me-south-1': new Error('connect ETIMEDOUT'),
  });
  await remove(settings(), {});
  expect(lines).toEqual([expect.stringContaining('me-south-1: excluded'), expect.stringContaining('Removed from')]);
});

test('excluding every enabled region is refused', async () => {
  account({});
  await expect(deploy(settings({ excludeRegions: ['us-east-1', 'me-south-1'] }), { config: 'given' })).rejects.toThrow(
    'leaves no region',
  );
});
