import {
  CloudFormationClient,
  CreateStackCommand,
  DeleteStackCommand,
  DescribeStackEventsCommand,
  DescribeStacksCommand,
  UpdateStackCommand,
} from '@aws-sdk/client-cloudformation';
import { mockClient } from 'aws-sdk-client-mock';
import { beforeEach, expect, test, vi } from 'vitest';
import { arrangeForwarders } from '../../../cli/install/forwarders.ts';
import { AwsClients } from '../../../shared/sources/aws/clients.ts';

const HOME = 'us-east-1';
const BY_ORGANISATION = 'not authorized, with an explicit deny in a service control policy';
const cloudFormation = mockClient(CloudFormationClient);

let stacks: Map<string, { StackStatus: string; home: string }>;
let refusals: Record<string, Error>;
let rolledBackBecause: string | undefined;
let lines: string[];

function awsError(name: string, message: string) {
  return Object.assign(new Error(message), { name, $metadata: { httpStatusCode: 400 } });
}

function answer(command, reply) {
  cloudFormation.on(command).callsFake(async (input, client) => {
    const region = await client().config.region();
    if (refusals[region]) throw refusals[region];
    return reply(region, input);
  });
}

beforeEach(() => {
  [stacks, refusals, rolledBackBecause, lines] = [new Map(), {}, undefined, []];
  vi.spyOn(console, 'log').mockImplementation((line) => lines.push(line));
  answer(DescribeStacksCommand, (region) => {
    if (!stacks.has(region)) throw awsError('ValidationError', 'Stack with id asg-warden-forwarder does not exist');
    const { StackStatus, home } = stacks.get(region);
    return { Stacks: [{ StackStatus, Parameters: [{ ParameterKey: 'HomeRegion', ParameterValue: home }] }] };
  });
  answer(CreateStackCommand, (region, { Parameters }) => {
    if (stacks.has(region)) throw awsError('AlreadyExistsException', 'Stack already exists');
    const StackStatus = rolledBackBecause ? 'ROLLBACK_COMPLETE' : 'CREATE_COMPLETE';
    stacks.set(region, { StackStatus, home: Parameters[0].ParameterValue });
  });
  answer(UpdateStackCommand, () => Promise.reject(awsError('ValidationError', 'No updates are to be performed.')));
  answer(DeleteStackCommand, (region) => stacks.delete(region));
  answer(DescribeStackEventsCommand, () => ({
    StackEvents: ['Resource creation cancelled', rolledBackBecause].map((ResourceStatusReason) => ({
      LogicalResourceId: 'EksRule',
      ResourceStatus: 'CREATE_FAILED',
      ResourceStatusReason,
    })),
  }));
});

function watch(...watched: string[]) {
  return arrangeForwarders({
    aws: new AwsClients(HOME),
    enabled: [HOME, 'eu-west-1', 'sa-east-1'],
    forwarder: { regions: watched, template: {}, rolePath: '/', tags: {} },
  });
}

test('forwarders follow the list of regions, and a second run is no error', async () => {
  await watch(HOME, 'eu-west-1', 'sa-east-1');
  expect([...stacks.keys()].sort()).toEqual(['eu-west-1', 'sa-east-1']);
  await watch(HOME, 'eu-west-1');
  expect([...stacks.keys()]).toEqual(['eu-west-1']);
  await watch();
  expect(stacks.size).toBe(0);
});

test('one that forwards to another home is not removed', async () => {
  stacks.set('sa-east-1', { StackStatus: 'CREATE_COMPLETE', home: 'eu-west-1' });
  await watch();
  expect(stacks.size).toBe(1);
});

test('a disabled or forbidden region is skipped with a line', async () => {
  refusals['sa-east-1'] = awsError('AccessDenied', BY_ORGANISATION);
  await watch('af-south-1', 'eu-west-1', 'sa-east-1');
  expect(lines.sort()).toEqual([
    'af-south-1: skipped: it is not enabled in this account',
    'eu-west-1: forwards to us-east-1',
    "sa-east-1: skipped: An organisation's policy denies cloudformation:DescribeStacks.",
  ]);
});

test('so is one where only the rules are forbidden, and a later run replaces the failed stack', async () => {
  rolledBackBecause = BY_ORGANISATION;
  await watch('eu-west-1');
  expect(lines).toEqual([`eu-west-1: skipped: asg-warden-forwarder: EksRule: ${BY_ORGANISATION}`]);
  rolledBackBecause = undefined;
  await watch('eu-west-1');
  expect(stacks.get('eu-west-1').StackStatus).toBe('CREATE_COMPLETE');
});

test('any other failure fails the command, after the other regions are done', async () => {
  refusals['eu-west-1'] = awsError('AccessDenied', 'no identity-based policy allows it');
  await expect(watch('eu-west-1', 'sa-east-1')).rejects.toThrow('could not be changed in eu-west-1.');
  expect([...stacks.keys()]).toEqual(['sa-east-1']);
});

const event = (LogicalResourceId, ResourceStatus, ResourceStatusReason?) => ({
  LogicalResourceId,
  ResourceStatus,
  ResourceStatusReason,
});

test.each([
  [
    [
      event('Ec2Rule', 'CREATE_FAILED', 'Resource creation cancelled'),
      event('EksRule', 'CREATE_FAILED', 'Too many rules'),
      event('stack', 'ROLLBACK_IN_PROGRESS', 'The following resource(s) failed to create'),
      event('Ec2Rule', 'DELETE_FAILED', 'Not allowed'),
    ],
    'EksRule: Too many rules',
  ],
  [[event('stack', 'ROLLBACK_IN_PROGRESS', 'A hook failed')], 'stack: A hook failed'],
  [[], 'it did not finish in 15 minutes'],
])("a failure's cause is found behind pages of rollback, and not in an earlier deployment (%#)", async (own, cause) => {
  rolledBackBecause = cause;
  const newestFirst = [
    event('EksRule', 'CREATE_FAILED', 'Long ago'),
    event('stack', 'CREATE_IN_PROGRESS', 'User Initiated'),
    ...own,
    ...Array(150).fill(event('Other', 'DELETE_COMPLETE')),
  ].reverse();
  answer(DescribeStackEventsCommand, (_, { NextToken }) =>
    NextToken ? { StackEvents: newestFirst.slice(100) } : { StackEvents: newestFirst.slice(0, 100), NextToken: '100' },
  );
  await expect(watch('eu-west-1')).rejects.toThrow('eu-west-1');
  expect(lines).toEqual([`eu-west-1: failed: asg-warden-forwarder: ${cause}`]);
});
