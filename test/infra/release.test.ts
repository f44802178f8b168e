import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { FUNCTIONS, functionName } from '../../shared/model/names.ts';
import { RULES } from '../../shared/rules/all-rules.ts';
import { settingsFromEnvironment } from '../../shared/settings/deployed.ts';
import { parseSettings } from '../../shared/settings/parse-settings.ts';
import { stackSettings } from '../../shared/settings/stack-parameters.ts';
import { acceptances } from '../support/acceptances.ts';
import { releasedTemplate } from '../upgrade/released.ts';
import { resolveResources } from './resolve.ts';

const CENTRAL = 'arn:aws-cn:sns:cn-northwest-1:444455556666:central';
const ROUTES = [
  { clusters: ['prod-*'], pagerDutyKeyParameter: '/team/pager', slackWebhookParameter: '/team/prod', continue: true },
  { rules: ['launch-failing'], topicArn: CENTRAL, slackWebhookParameter: '/team/prod' },
];
const RUNTIME_SETTINGS = {
  rules: { 'gpu-label': 'heal', 'multi-az': 'off' },
  regions: ['us-east-1', 'eu-west-1'],
  excludeRegions: ['me-south-1', 'me-central-1'],
  startupTaints: ['example.com/gate', '*/cold'],
  clusters: { exclude: ['$'.concat('{env:HOME}-"*')] },
  overrides: [{ clusters: ['prod-*'], mode: 'report' }],
  sweepMinutes: 1,
  accept: acceptances(500),
  autoscaler: 'none',
  alerts: { minSeverity: 'high', routes: ROUTES },
};
const BOUNDARY = 'arn:aws-cn:iam::111122223333:policy/boundary';
const EVERY_SETTING = {
  ...RUNTIME_SETTINGS,
  alerts: { ...RUNTIME_SETTINGS.alerts, email: 'ops@example.com', slackWebhookParameter: '/team/slack' },
  dashboard: true,
  iam: { permissionsBoundary: BOUNDARY, rolePath: '/platform/' },
};

const folder = mkdtempSync(join(tmpdir(), 'asg-warden-release-'));
const read = (file: string) => readFileSync(join(folder, file));
const template = (file = 'asg-warden.json') => JSON.parse(String(read(file)));

beforeAll(() => {
  const config = join(folder, 'settings.yml');
  writeFileSync(config, JSON.stringify(EVERY_SETTING));
  execFileSync('npm', ['run', '--silent', 'package', '--', '--config', config, '--out', folder]);
}, 120_000);
afterAll(() => rmSync(folder, { recursive: true }));

/** With no settings, the stack that the template's own defaults give. */
function stack(settings?: object) {
  const all = resolveResources(template(), settings && stackSettings(parseSettings(RULES, settings)).parameters);
  const of = (type: string) => all.filter(({ Type }) => Type === `AWS::${type}`);
  const policies = [...of('IAM::Policy'), ...of('IAM::Role').flatMap(({ Policies }) => Policies)];
  const statements = policies.flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
  return { all, of, statements, byId: (wanted: string) => all.find(({ id }) => id === wanted) };
}

describe('settings', () => {
  test('the settings file reaches every function unchanged', () => {
    const functions = stack().of('Lambda::Function');
    expect(functions.map(({ FunctionName }) => FunctionName)).toEqual(FUNCTIONS.map(functionName));
    for (const { Environment } of functions) {
      const file = JSON.parse(Environment.Variables.SETTINGS).file.replace('CodeBucket/asg-warden/', '');
      expect(settingsFromEnvironment(RULES, Environment.Variables, String(read(file)))).toEqual(
        parseSettings(RULES, RUNTIME_SETTINGS),
      );
    }
  });

  test('however many overrides there are, the variables stay within the 4,096 bytes that Lambda measures', () => {
    const sizes = Array.from({ length: 80 }, (_, length) => {
      const overrides = Array.from({ length }, (_, index) => ({ clusters: [`é${index}`], mode: 'report' }));
      const functions = stack({ ...EVERY_SETTING, accept: acceptances(1), overrides }).of('Lambda::Function');
      return Math.max(...functions.map(({ Environment }) => Buffer.byteLength(JSON.stringify(Environment.Variables))));
    });
    // Resources stand as their ids here. Their real URLs and ARNs, and the bucket's name, are up to 400 bytes longer.
    expect(Math.max(...sizes)).toBeLessThan(4096 - 400);
    expect(Math.max(...sizes)).toBeGreaterThan(3000);
  });

  test('so do the defaults', () => {
    const { Variables } = stack({}).byId('SweepLambdaFunction').Environment;
    expect(settingsFromEnvironment(RULES, Variables)).toEqual(parseSettings(RULES, {}));
    // The first release's functions and `doctor` refuse the key.
    expect(Variables.SETTINGS).not.toContain('excludeRegions');
  });

  test.each([
    [1, 'rate(1 minute)', 30],
    [10, 'rate(10 minutes)', 30],
    [60, 'rate(60 minutes)', 180],
  ])('sweepMinutes %i is %s, and overdue after %i minutes', (sweepMinutes, rate, overdue) => {
    const { byId } = stack({ sweepMinutes });
    expect(byId('SweepSchedule').ScheduleExpression).toBe(rate);
    const { DatapointsToAlarm, Metrics } = byId('SweepOverdueAlarm');
    expect((DatapointsToAlarm * Metrics[1].MetricStat.Period) / 60).toBe(overdue);
  });

  test('by default nothing is there for Slack, an address or the dashboard', () => {
    expect(JSON.stringify(stack({}).all)).not.toMatch(/SlackQueue|ssm:|s3:|Dashboard|"Protocol":"email"/);
  });
});

describe('roles', () => {
  const HEALING = ['autoscaling:SuspendProcesses', 'autoscaling:CreateOrUpdateTags', 'autoscaling:DeleteTags'];

  test.each([
    [{}, HEALING],
    [{ mode: 'report', rules: { 'gpu-label': 'heal' } }, []],
    [{ overrides: [{ clusters: ['ml'], rules: { 'gpu-label': 'heal' } }] }, [...HEALING, 'eks:UpdateNodegroupConfig']],
  ])('%j can change groups by %j', (settings, writes) => {
    const actions = stack(settings).statements.flatMap(({ Action }) => Action);
    expect(actions.filter((action) => /^(?:\*|(?:autoscaling|eks|ec2):(?!Describe))/.test(action))).toEqual(writes);
  });

  test('every role has the boundary and the path', () => {
    const roles = stack().of('IAM::Role');
    expect(roles.map(({ Path, PermissionsBoundary }) => [Path, PermissionsBoundary])).toEqual(
      Array(5).fill(['/platform/', BOUNDARY]),
    );
  });

  test('every publisher may use the key as SNS requires', () => {
    const publishers = stack()
      .of('IAM::Role')
      .map(({ Policies }) => Policies[0].PolicyDocument.Statement)
      .filter((statements) => statements.some(({ Action }) => Action === 'sns:Publish'));
    const grant = { Effect: 'Allow', Action: ['kms:GenerateDataKey*', 'kms:Decrypt'], Resource: 'TopicKey.Arn' };
    expect(publishers).toEqual(Array(3).fill(expect.arrayContaining([grant])));
  });

  test('notify reads the parameters that the settings name, in its own account and region', () => {
    expect(stack().statements.filter(({ Action }) => Action === 'ssm:GetParameter')).toMatchObject([
      { Resource: 'arn:aws-cn:ssm:cn-north-1:111122223333:parameter/team/slack' },
      {
        Resource: ['arn:*:ssm:*:*:parameter/team/prod', 'arn:*:ssm:*:*:parameter/team/pager'],
        Condition: { StringEquals: { 'aws:ResourceAccount': '111122223333', 'aws:RequestedRegion': 'cn-north-1' } },
      },
    ]);
  });

  test("notify publishes to the routes' topics, and uses no other key but for them", () => {
    expect(stack().byId('RouteTopicsPolicy').PolicyDocument.Statement).toMatchObject([
      { Action: 'sns:Publish', Resource: [CENTRAL] },
      { Condition: { StringEquals: { 'kms:EncryptionContext:aws:sns:topicArn': [CENTRAL] } } },
    ]);
  });

  test('as many routes as are let through fit the 10,240 characters that IAM allows a role', () => {
    const routes = (length: number) =>
      Array.from({ length }, (_, it) => ({ slackWebhookParameter: `/team/slack-${it}`, topicArn: CENTRAL + it }));
    const withRoutes = (length: number) => stack({ alerts: { ...EVERY_SETTING.alerts, routes: routes(length) } });
    const { of, byId } = withRoutes(46);
    const policies = [
      ...byId('NotifyRole').Policies,
      ...of('IAM::Policy').filter((it) => it.Roles.includes('NotifyRole')),
    ];
    // 600 for the ARNs that stand as ids here.
    expect(JSON.stringify(policies.map((it) => it.PolicyDocument)).length).toBeLessThan(10_240 - 600);
    expect(() => withRoutes(47)).toThrow('94 destinations');
  });
});

describe('what AWS checks and an emulator does not', () => {
  test('a message stays hidden for longer than its function can hold it', () => {
    const { of, byId } = stack();
    const sources = of('Lambda::EventSourceMapping');
    expect(sources).toHaveLength(3);
    for (const { EventSourceArn, FunctionName, MaximumBatchingWindowInSeconds = 0 } of sources) {
      const [queue, consumer] = [EventSourceArn, FunctionName].map((arn) => byId(arn.replace('.Arn', '')));
      const { deadLetterTargetArn, maxReceiveCount } = queue.RedrivePolicy;
      expect(queue.VisibilityTimeout).toBeGreaterThan(consumer.Timeout + MaximumBatchingWindowInSeconds);
      expect(queue.VisibilityTimeout * (maxReceiveCount - 1)).toBeGreaterThan(600);
      expect(byId(deadLetterTargetArn.replace('.Arn', '')).FifoQueue).toBe(queue.FifoQueue);
    }
  });

  test('each topic may send to the queues that subscribe to it, and to their dead letters', () => {
    const { of } = stack();
    const allowed = of('SQS::QueuePolicy')
      .flatMap(({ PolicyDocument }) => PolicyDocument.Statement)
      .filter(({ Principal }) => Principal.Service === 'sns.amazonaws.com')
      .flatMap(({ Resource, Condition }) => [Condition.ArnEquals['aws:SourceArn']].flat().map((it) => [it, Resource]));
    const subscriptions = of('SNS::Subscription').filter(({ Protocol }) => Protocol === 'sqs');
    expect(subscriptions).toHaveLength(2);
    for (const { TopicArn, Endpoint, RedrivePolicy } of subscriptions) {
      expect(allowed).toContainEqual([TopicArn, Endpoint]);
      expect(allowed).toContainEqual([TopicArn, RedrivePolicy.deadLetterTargetArn]);
    }
  });

  test('every alarm has a name that the topics admit', () => {
    const { of } = stack();
    for (const { PolicyDocument } of of('SNS::TopicPolicy'))
      expect(PolicyDocument.Statement[0].Condition.ArnLike['aws:SourceArn']).toMatch(/:alarm:asg-warden-\*$/);
    const admitting = of('SNS::TopicPolicy').flatMap(({ Topics }) => Topics);
    for (const { AlarmName, AlarmActions, OKActions } of of('CloudWatch::Alarm')) {
      expect(AlarmName).toMatch(/^asg-warden-/);
      expect(admitting).toEqual(expect.arrayContaining([...AlarmActions, ...OKActions]));
    }
  });

  test('by default the alarms are billed for ten metrics', () => {
    const alarms = stack({}).of('CloudWatch::Alarm');
    expect(alarms.flatMap(({ Metrics }) => Metrics?.filter(({ MetricStat }) => MetricStat) ?? 1)).toHaveLength(10);
  });

  test('the forwarders use the role that the stack makes, and stay out of the home region', () => {
    const forwarder = (HomeRegion: string) =>
      resolveResources(template('forwarder.json'), { HomeRegion, RolePath: '/platform/' });
    const { Path, RoleName } = stack().byId('ForwarderRole');
    const target = {
      Id: 'home',
      Arn: 'arn:aws-cn:events:cn-northwest-1:111122223333:event-bus/default',
      RoleArn: `arn:aws-cn:iam::111122223333:role${Path}${RoleName}`,
    };
    expect(forwarder('cn-northwest-1').map(({ Targets }) => Targets)).toEqual(Array(4).fill([target]));
    expect(forwarder('cn-north-1')).toEqual([]);
  });
});

describe("an upgrade of the first release's stack", () => {
  const before = releasedTemplate();

  test('takes each of its parameters, with every value that it took', () => {
    for (const [name, { Type, AllowedPattern, AllowedValues }] of Object.entries(before.Parameters)) {
      const now = template().Parameters[name];
      expect([now.Type, now.AllowedPattern, now.AllowedValues]).toEqual([Type, AllowedPattern, AllowedValues]);
    }
  });

  test('replaces nothing that holds data, or that others refer to', () => {
    const bucket = JSON.parse(readFileSync('dist/templates/bucket.json', 'utf8'));
    const now = { ...bucket.Resources, ...template().Resources };
    // The properties whose change makes CloudFormation build a new resource.
    const identity = ({ Type, Properties }) => [
      Type,
      Object.entries(Properties).filter(([key]) => /(?<!Display)Name$|^(?:Path|FifoQueue|KeySchema)$/.test(key)),
    ];
    const kept = Object.entries(before.Resources).filter(([, { Type }]) =>
      /::(?:Table|Queue|Topic|Key|Bucket|Role|Function|LogGroup)$/.test(Type),
    );
    expect(kept).toHaveLength(25);
    for (const [id, resource] of kept) expect(identity(now[id]), id).toEqual(identity(resource));
  });
});

describe('files', () => {
  test.each(['asg-warden.json', 'forwarder.json'])('%s names no partition, and needs no upload', (file) => {
    expect(String(read(file))).not.toContain('arn:aws:');
    expect(read(file).length).toBeLessThan(51_200);
  });

  test('each function points at a zip that holds its handler', () => {
    for (const { Code, Handler } of stack().of('Lambda::Function')) {
      const zip = read(Code.S3Key.replace('asg-warden/', ''));
      expect(Object.keys(unzipSync(zip))).toEqual([Handler.replace('.handler', '.mjs')]);
    }
  });
});
