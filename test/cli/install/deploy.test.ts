import { AutoScalingClient, DescribeAutoScalingGroupsCommand } from '@aws-sdk/client-auto-scaling';
import {
  CloudFormationClient,
  CreateStackCommand,
  DeleteStackCommand,
  DescribeStackResourceCommand,
  DescribeStacksCommand,
  UpdateStackCommand,
} from '@aws-sdk/client-cloudformation';
import { EC2Client } from '@aws-sdk/client-ec2';
import { LambdaClient } from '@aws-sdk/client-lambda';
import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { mockClient } from 'aws-sdk-client-mock';
import { afterEach, expect, test, vi } from 'vitest';
import { stackOptions } from '../../../infra/osls-options.ts';
import { RULES } from '../../../shared/rules/all-rules.ts';
import { parseSettings } from '../../../shared/settings/parse-settings.ts';
import { stackSettings } from '../../../shared/settings/stack-parameters.ts';
import { awsError, cli, driftedGroup, saved } from '../../support/cli.ts';

// It needs a build. test/install deploys the real one.
const built = vi.hoisted(() => ({ options: { tags: {}, unheeded: [] } }));
vi.mock('../../../cli/install/release.ts', () => ({
  releaseFor: async () => ({
    ...built,
    service: {},
    bucket: {},
    forwarder: {},
    files: new Map([['code.zip', 'code']]),
  }),
}));
afterEach(() => {
  vi.unstubAllEnvs();
  built.options = stackOptions({});
});

const EXCLUDING = { excludeRegions: ['me-south-1'] };
const config = (settings: object) => ['--config', saved(settings)];

function stackWith(parameters: object, rest = {}) {
  const Parameters = Object.entries(parameters).map(([ParameterKey, ParameterValue]) => ({
    ParameterKey,
    ParameterValue,
  }));
  return { StackStatus: 'CREATE_COMPLETE', Parameters, ...rest };
}
const deployed = (settings = {}, rest = {}) =>
  stackWith(stackSettings(parseSettings(RULES, settings)).parameters, rest);

/** `stacks` has each region's stack, or the error that the region answers with. */
function account(stacks: Record<string, object> = {}, { ownsBucket = true, groups = [] } = {}) {
  const [asked, writes, lines] = [[], [], []];
  vi.spyOn(console, 'log').mockImplementation((line) => lines.push(line));
  mockClient(EC2Client).resolves({ Regions: [{ RegionName: 'us-east-1' }, { RegionName: 'me-south-1' }] });
  mockClient(LambdaClient).resolves({ Environment: { Variables: {} } });
  mockClient(AutoScalingClient)
    .resolves({})
    .on(DescribeAutoScalingGroupsCommand)
    .callsFake(async (_, client) => {
      if (groups instanceof Error) throw groups;
      return { AutoScalingGroups: (await client().config.region()) === 'us-east-1' ? groups : [] };
    });
  mockClient(S3Client)
    .resolves({})
    .on(PutObjectCommand)
    .callsFake(({ Key }) => writes.push({ did: 'upload', Key }));
  const cloudFormation = mockClient(CloudFormationClient);
  const missing = awsError('ValidationError', 'It does not exist');
  const answer = (command, reply) =>
    cloudFormation.on(command).callsFake(async (input, client) => reply(await client().config.region(), input));
  const write = (did: string, StackStatus: string) => (region, input) => {
    writes.push({ did: `${did} ${region}`, ...input });
    stacks[region] = { StackStatus };
    return {};
  };
  answer(CreateStackCommand, write('create', 'CREATE_COMPLETE'));
  answer(UpdateStackCommand, write('update', 'UPDATE_COMPLETE'));
  answer(DeleteStackCommand, write('delete', 'DELETE_COMPLETE'));
  answer(DescribeStackResourceCommand, () =>
    ownsBucket ? { StackResourceDetail: { PhysicalResourceId: 'code' } } : Promise.reject(missing),
  );
  answer(DescribeStacksCommand, (region, { StackName }) => {
    asked.push(`${region} ${StackName}`);
    const stack = stacks[region] ?? missing;
    return stack instanceof Error ? Promise.reject(stack) : { Stacks: [stack] };
  });
  return { asked, writes, lines, done: () => writes.map(({ did }) => did) };
}

const unwrapped = (text: string) => text.replace(/\s+/g, ' ');

test('without --yes it shows the account and the first sweep, and with nobody to ask changes nothing', async () => {
  const cluster = { 'kubernetes.io/cluster/shop': 'owned' };
  const groups = [
    driftedGroup('web'),
    driftedGroup('opted-out', { ...cluster, 'asg-warden/mode': 'report' }),
    driftedGroup('accepted'),
  ];
  const { writes } = account({}, { groups });
  const accept = [{ rule: 'az-rebalance', groups: ['accepted'], reason: 'Stateless' }];
  const { status, stdout, stderr } = await cli('deploy', ...config({ accept }));
  expect(unwrapped(stdout)).toMatch(/us-east-1 of account 111122223333\. It will watch 2 regions in heal mode/);
  expect(stdout).toContain('would make 1 change to 1 of 3 groups:\n  shop/web us-east-1: suspend AZRebalance\n');
  expect([status, writes, stderr]).toEqual([2, [], expect.stringContaining('Pass --yes')]);
});

test('groups that cannot be read are not shown as nothing to change', async () => {
  account({}, { groups: awsError('AccessDenied') });
  const shown = unwrapped((await cli('deploy')).stdout);
  expect(shown).toContain('autoscaling:DescribeAutoScalingGroups is missing');
  expect(shown).not.toContain('change nothing');
});

test('an upgrade shows the version and the parameters that it replaces', async () => {
  account({ 'us-east-1': deployed({ mode: 'report' }) });
  expect(unwrapped((await cli('deploy', ...config({}))).stdout)).toMatch(/in place of 0\.1\.0.*that change: Mode\./);
});

test.each([
  [undefined, ['create us-east-1']],
  [{ StackStatus: 'ROLLBACK_COMPLETE' }, ['delete us-east-1', 'create us-east-1']],
  [deployed(), []],
])('the files are uploaded before the stack needs them (%#)', async (stack, first) => {
  const { done } = account({ 'us-east-1': stack });
  expect((await cli('deploy', '--yes')).status).toBe(0);
  expect(done()).toEqual([...first, 'upload', 'upload', 'update us-east-1', 'create me-south-1']);
});

test("the template goes by a URL in the region's own partition", async () => {
  const { writes } = account();
  await cli('deploy', '--yes', '--region', 'cn-north-1');
  const { Key } = writes.findLast(({ did }) => did === 'upload');
  expect(writes.find(({ TemplateURL }) => TemplateURL).TemplateURL).toBe(
    `https://code.s3.cn-north-1.amazonaws.com.cn/${Key}`,
  );
});

test('tags are added to those that the stack has, and reach the forwarders', async () => {
  const Tags = [{ Key: 'STAGE', Value: 'dev' }];
  const { writes } = account({ 'us-east-1': deployed({}, { Tags }) });
  await cli('deploy', '--yes', '--tag', 'team=a=b');
  expect(writes.flatMap((it) => (it.Tags ? [it.Tags] : []))).toEqual(
    Array(2).fill([...Tags, { Key: 'team', Value: 'a=b' }]),
  );
});

test("serverless.yml's stack tags replace the stack's, and give way to --tag", async () => {
  built.options = stackOptions({ stackTags: { centre: 42, team: 'a' } });
  const { writes } = account({ 'us-east-1': deployed({}, { Tags: [{ Key: 'centre', Value: '7' }] }) });
  await cli('deploy', '--yes', '--tag', 'team=b');
  expect(writes.at(-1).Tags).toEqual([
    { Key: 'centre', Value: '42' },
    { Key: 'team', Value: 'b' },
  ]);
});

test.each([
  [{ stackParameters: [{ ParameterKey: 'Mode', ParameterValue: 'report' }] }, 'stackParameters'],
  [{ iam: { deploymentRole: 'arn:aws:iam::111122223333:role/deployer' } }, 'iam.deploymentRole'],
  [{ profile: 'staging', deploymentBucket: 'ours' }, 'profile, provider.deploymentBucket.name'],
])('an option in serverless.yml that would be lost is refused (%#)', async (provider, named) => {
  built.options = stackOptions(provider);
  const { writes } = account();
  expect([(await cli('deploy', '--yes')).stderr, writes]).toEqual([expect.stringContaining(`provider.${named},`), []]);
});

const CUSTOM = { mode: 'report', clusters: { exclude: ['prod'] }, ...EXCLUDING };
const ACCEPTING = { accept: [{ rule: 'multi-az', reason: 'Stateless' }] };

test.each([
  [['deploy'], { 'us-east-1': deployed(CUSTOM) }, 'not on the defaults (parameters: Mode, ExcludeRegions, Clusters'],
  [['deploy'], { 'us-east-1': deployed(ACCEPTING) }, 'not on the defaults (parameters: SettingsFile'],
  [['deploy', ...config({ iam: { rolePath: '/a/' } })], { 'us-east-1': deployed() }, 'IAM cannot move a role'],
  [['deploy'], { 'me-south-1': deployed() }, 'Pass --region me-south-1'],
  [['deploy', ...config({ excludeRegions: ['us-east-1', 'me-south-1'] })], {}, 'leaves no region'],
  [['deploy', ...config({ mode: 'reprot' })], {}, 'did you mean "report"'],
  [['deploy', '--tag', 'team'], {}, 'KEY=VALUE'],
  [['remove', ...config({ sweepMinute: 5 })], { 'us-east-1': deployed() }, 'did you mean "sweepMinutes"'],
  [['remove'], { 'us-east-1': deployed({}, { EnableTerminationProtection: true }) }, 'termination protection'],
])('a mistake is refused before any change (%#)', async (words, stacks, reason) => {
  const { writes } = account(stacks);
  expect(await cli(...words, '--yes')).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
  expect(writes).toEqual([]);
});

test('a stack that Terraform installed is left to it', async () => {
  const { writes } = account({ 'us-east-1': deployed() }, { ownsBucket: false });
  expect([(await cli('deploy', '--yes')).stderr, writes]).toEqual([expect.stringContaining('Terraform'), []]);
});

test('an option that npm has swallowed is refused, rather than the defaults deployed', async () => {
  const { writes } = account();
  vi.stubEnv('npm_lifecycle_event', 'deploy');
  vi.stubEnv('npm_config_config', 'report.yml');
  expect([(await cli('deploy', '--yes')).stderr, writes]).toEqual([expect.stringContaining('deploy -- --config'), []]);
});

test('a stack from before some parameters is upgraded with no settings file', async () => {
  account({ 'us-east-1': stackWith({ Mode: 'heal' }), 'me-south-1': awsError('UnrecognizedClientException') });
  expect((await cli('deploy', '--yes')).stdout).toContain(
    'Deployed in us-east-1 of account 111122223333, in heal mode',
  );
});

test('a first deployment passes an excluded region that fails, and says what may be left there', async () => {
  const { asked, lines } = account({ 'me-south-1': new Error('connect ETIMEDOUT') });
  await cli('deploy', '--yes', ...config(EXCLUDING));
  expect(lines[0]).toMatch(/^me-south-1: excluded, and not cleared \(connect ETIMEDOUT\).*delete-stack/);
  expect(asked).not.toContain('me-south-1 asg-warden');
});

test.each([
  [stackWith({ HomeRegion: 'us-east-1' }), true, ['me-south-1: excluded: its forwarder is being removed']],
  [stackWith({ HomeRegion: 'eu-west-1' }), false, []],
  [undefined, false, []],
])('an excluded region that answers loses its forwarder only if it is ours (%#)', async (stack, gone, said) => {
  const { done, lines } = account({ 'me-south-1': stack });
  await cli('deploy', '--yes', ...config(EXCLUDING));
  expect([done().includes('delete me-south-1'), lines]).toEqual([gone, said]);
});

test('remove asks first, and knows from the stack which regions are excluded', async () => {
  const { done, lines } = account({ 'us-east-1': deployed(EXCLUDING), 'me-south-1': new Error('connect ETIMEDOUT') });
  expect(await cli('remove')).toMatchObject({ status: 2, stdout: expect.stringContaining('account 111122223333') });
  expect(done()).toEqual([]);
  expect((await cli('remove', '--yes')).stdout).toContain('Removed from');
  expect([done(), lines]).toEqual([['delete us-east-1'], [expect.stringContaining('me-south-1: excluded')]]);
});

test('remove warns that Terraform would put its stack back', async () => {
  for (const ownsBucket of [true, false]) {
    account({ 'us-east-1': deployed() }, { ownsBucket });
    expect((await cli('remove')).stderr.includes('terraform destroy')).toBe(!ownsBucket);
  }
});

test.each([
  ['heal', ['--yes']],
  ['heal', []],
  ['report', []],
])('in %s mode with %j, a misspelt cluster gets one warning', async (mode, words) => {
  account({}, { groups: [driftedGroup('web')] });
  const { stderr } = await cli('deploy', ...words, ...config({ mode, clusters: { exclude: ['shpo'] } }));
  expect(stderr.match(/"shpo" matches no cluster/g)).toHaveLength(1);
});

test('package refuses to write into a file', async () => {
  expect(await cli('package', '--out', saved(''))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('it is a file'),
  });
});
