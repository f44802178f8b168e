import { createHash } from 'node:crypto';
import { cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { S3 } from '@aws-sdk/client-s3';
import { zipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { stringify } from 'yaml';
import { AWAY, FORBIDDEN, HOME, startCloud } from '../e2e/harness/cloud.ts';
import { expectLargeSettingsToHold, LARGE_SETTINGS } from '../e2e/harness/large-settings.ts';
import { installPackage } from '../e2e/harness/project.ts';
import { block, provider, terraformIn } from '../e2e/harness/terraform.ts';

const cloud = await startCloud((aws) => installPackage(inject('tarball'), aws));
afterAll(() => cloud.stop());
const installed = join(cloud.dist, '..');

/** A copy of the package with other code in it. */
async function earlierPackage() {
  const folder = join(cloud.folder, 'earlier');
  await cp(installed, folder, { recursive: true });
  const zip = zipSync({});
  for (const name of await readdir(join(folder, 'dist/functions')))
    await writeFile(join(folder, 'dist/functions', name), zip);
  const template = join(folder, 'dist/templates/asg-warden.json');
  const hash = createHash('sha256').update(zip).digest('hex').slice(0, 12);
  await writeFile(template, String(await readFile(template)).replace(/[\da-f]{12}\.zip/g, `${hash}.zip`));
  return '../earlier/terraform';
}

async function storedFiles() {
  const [{ Name: Bucket }] = (await cloud.aws(S3).listBuckets()).Buckets;
  return (await cloud.aws(S3).listObjectsV2({ Bucket })).Contents.map(({ Key }) => Key);
}

test('the module installs, keeps the old files until an upgrade has succeeded, and removes everything', async () => {
  const terraform = await terraformIn(join(cloud.folder, 'root'), cloud.proxy.url, HOME);
  async function apply(source: string, settings: string) {
    const inputs = [`source = "${source}"`, `settings = ${settings}`, 'tags = { team = "platform" }'];
    const topic = block('resource "terraform_data" "topic"', 'input = "arn:aws:sns:us-east-1:111122223333:central"');
    await terraform.write([provider(cloud.proxy.url), topic, block('module "asg_warden"', ...inputs)]);
    await terraform.run('get');
    await terraform.run('apply', '-auto-approve');
  }

  // The plan does not know the ARN yet, as with a topic made in the same apply.
  const alerts = '{ routes = [{ topicArn = terraform_data.topic.output }] }';
  await apply(await earlierPackage(), `{ excludeRegions = ["${FORBIDDEN}"], alerts = ${alerts} }`);
  const stacks = await Promise.all([HOME, AWAY].map((it) => cloud.aws(CloudFormation, it).describeStacks()));
  expect(stacks.flatMap(({ Stacks }) => Stacks.map(({ StackName, Tags }) => [StackName, Tags]))).toEqual(
    ['asg-warden-code', 'asg-warden', 'asg-warden-forwarder'].map((it) => [it, [{ Key: 'team', Value: 'platform' }]]),
  );
  const oldFiles = await storedFiles();
  expect(oldFiles).toHaveLength(6);
  expect((await cloud.cli('deploy', '--yes')).stderr).toContain('Terraform');

  let filesAtUpdate: string[];
  let refusal = { status: 400, body: '<ErrorResponse><Error><Code>Refused</Code></Error></ErrorResponse>' };
  cloud.proxy.interceptors.push(async ({ operation }) => {
    if (operation !== 'UpdateStack') return undefined;
    filesAtUpdate = await storedFiles();
    return refusal;
  });
  await cloud.configure({ ...LARGE_SETTINGS, excludeRegions: [FORBIDDEN] });
  const upgrade = () => apply('../node_modules/asg-warden/terraform', 'file("../asg-warden.yml")');
  await expect(upgrade()).rejects.toThrow('Refused');
  expect(await storedFiles()).toEqual(expect.arrayContaining(oldFiles));

  refusal = undefined;
  await upgrade();
  const newFiles = await storedFiles();
  expect(filesAtUpdate.toSorted()).toEqual([...oldFiles, ...newFiles].sort());
  await expectLargeSettingsToHold(cloud);
  await terraform.run('plan', '-detailed-exitcode');

  await terraform.run('destroy', '-auto-approve');
  expect([await cloud.stacks(HOME), await cloud.stacks(AWAY)]).toEqual([[], []]);
  expect((await cloud.aws(S3).listBuckets()).Buckets).toEqual([]);
});

describe('its reading of the settings', () => {
  const folder = join(installed, 'reading');
  let terraform: Awaited<ReturnType<typeof terraformIn>>;

  // With no resources, it needs no provider.
  beforeAll(async () => {
    terraform = await terraformIn(folder, cloud.proxy.url, HOME);
    for (const file of ['variables.tf', 'settings.tf', 'faults.tf'])
      await cp(join(installed, 'terraform', file), join(folder, file));
    await terraform.write([
      block('locals', 'dist = "../dist"'),
      block('output "read"', 'value = { parameters = local.parameters, faults = local.faults }'),
    ]);
  });

  async function read(settings: unknown) {
    await writeFile(join(folder, 'terraform.tfvars.json'), JSON.stringify({ settings }));
    await terraform.run('apply', '-auto-approve');
    return JSON.parse(await terraform.run('output', '-json', 'read'));
  }

  const EVERY_PARAMETER = {
    regions: ['us-east-1', 'eu-west-1'],
    excludeRegions: ['me-south-1'],
    overrides: [{ clusters: ['ml'], rules: { 'gpu-label': 'heal', 'multi-az': 'off' } }],
    sweepMinutes: 5,
    dashboard: true,
    iam: { rolePath: '/platform/', permissionsBoundary: 'arn:aws:iam::111122223333:policy/boundary' },
    alerts: {
      minSeverity: 'high',
      email: 'ops@example.com',
      slackWebhookParameter: '/team/slack',
      routes: [
        { clusters: ['prod-*'], slackWebhookParameter: '/team/prod', pagerDutyKeyParameter: '/team/pager' },
        { slackWebhookParameter: '/team/prod', topicArn: 'arn:aws:sns:us-east-1:111122223333:central' },
      ],
    },
  };

  test.each([
    [{}],
    [EVERY_PARAMETER],
    [stringify(EVERY_PARAMETER)],
    ['mode: report\nrules: { gpu-label: heal }\nalerts:\n  # email: ops@example.com\nsweepMinutes:\n'],
    ['\ufeffmode: HEAL\r\nsweepMinutes: "10"\r\ndashboard: yes\r\nregions: us-east-1, EU-WEST-1\r\n'],
    [
      '---\nregions: all\nclusters: { exclude: [no, 007] }\naccept: [{ rule: multi-az, reason: No, until: 2099-03-31 }]\n',
    ],
    ['# Nothing is set yet.\n'],
  ])('gives the parameters that the command does (%#)', async (settings) => {
    const { parameters, faults } = await read(settings);
    await writeFile(
      join(cloud.folder, 'asg-warden.yml'),
      typeof settings === 'string' ? settings : stringify(settings),
    );
    expect(await cloud.cli('package')).toMatchObject({ status: 0 });
    const { Parameters } = JSON.parse(String(await readFile(join(cloud.folder, 'release/asg-warden.json'))));
    // The module leaves these to its file.
    const compared = Object.keys(Parameters).filter(
      (it) => !/^(?:Code|Rules|Clusters|Overrides|Startup|Settings)/.test(it),
    );
    expect({ parameters, faults }).toMatchObject({
      parameters: Object.fromEntries(compared.map((name) => [name, Parameters[name].Default])),
      faults: [],
    });
  });

  test.each([
    ['mdoe: report\nMode: report', ['Mode is not a setting', 'mdoe is not a setting']],
    ['mode:\nclusters: { include: [] }', ['mode is blank', 'clusters.include is blank']],
    ['mode: [report]\nregions: { exclude: [me-south-1] }', ['regions must be a list', 'mode must be one value']],
    ['regions: ","\nsweepMinutes: 90\ndashboard: maybe', ['dashboard takes', 'regions does', 'sweepMinutes does']],
    [
      `accept: [{ rule: multi-az, groups: , reason: ${'a'.repeat(501)} }]`,
      ['groups is blank', 'reason is empty or too'],
    ],
    ['```\nmode: report\n```', ['valid YAML']],
    ['', ['they are empty']],
    ['- mode: report', ['they must hold keys and values']],
    ['rules: { multi-az: heal }', ['rules.multi-az takes report, off']],
    [{ rules: { 'multi-az': false } }, ['rules.multi-az takes report, off']],
    ['accept: [{ rule: multi-az, until: soon }]', ['accept.0.reason is missing', 'accept.0.until must be a date']],
    ['accept: { rule: multi-az, reason: Stateless }', ['accept must be a list']],
    ['overrides: [{ clusters: [a], rules: { multiaz: off } }]', ['overrides.0.rules.multiaz is not a setting']],
    ['alerts: { routes: [{ slackWebhookParameter: "https://hooks.example/SECRET" }] }', ['routes.0.slackWebhook']],
    ['alerts: { routes: [{ clusters: [prod] }] }', ['alerts.routes.0 has no destination']],
    [{ alerts: { routes: [{ topicArn: 'arn:aws:sns:us-east-1:444455556666:asg-warden-findings' }] } }, ['own topics']],
    ['mode: report\noverrides: [{ clusters: [a], mode: heal }]', ['cannot heal under mode: report']],
    ['regions: [us-east-1]\nexcludeRegions: [us-east-1]', ['nothing would be watched']],
  ])('finds the faults in bad ones (%#)', async (settings, expected) => {
    const { faults } = await read(settings);
    expect(faults).toEqual(expected.map((it) => expect.stringContaining(it)));
    expect(faults.join()).not.toContain('SECRET');
  });
});
