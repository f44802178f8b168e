import {
  CloudFormationClient,
  CreateStackCommand,
  type CreateStackInput,
  DeleteStackCommand,
  DescribeStacksCommand,
  paginateDescribeStackEvents,
  type Stack,
  type StackEvent,
  UpdateStackCommand,
  waitUntilStackCreateComplete,
  waitUntilStackDeleteComplete,
  waitUntilStackUpdateComplete,
} from '@aws-sdk/client-cloudformation';
import { call } from '../../shared/sources/aws/call.ts';
import type { AwsClients } from '../../shared/sources/aws/clients.ts';
import { CallFailure } from '../../shared/sources/failure.ts';

/** CloudFormation tells these cases from real errors only by its message. */
export function except(harmless: RegExp): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof CallFailure && harmless.test(error.message))) throw error;
  };
}

export async function findStack(aws: AwsClients, region: string, StackName: string): Promise<Stack | undefined> {
  const reply = await call('cloudformation:DescribeStacks', () =>
    aws.get(CloudFormationClient, region).send(new DescribeStacksCommand({ StackName })),
  ).catch(except(/does not exist/));
  return reply?.Stacks?.find(({ StackStatus }) => StackStatus !== 'DELETE_COMPLETE');
}

export function parameterOf(stack: Stack | undefined, key: string): string | undefined {
  return stack?.Parameters?.find(({ ParameterKey }) => ParameterKey === key)?.ParameterValue;
}

/** Those that may be set again. */
export function tagsOf(stack: Stack | undefined): Record<string, string> {
  const tags = (stack?.Tags ?? []).map(({ Key = '', Value = '' }) => [Key, Value] as const);
  return Object.fromEntries(tags.filter(([key]) => !key.startsWith('aws:')));
}

/** A stack whose creation failed is still listed, and cannot be updated. */
export function wasCreated(stack: Stack | undefined): boolean {
  return stack !== undefined && stack.StackStatus !== 'ROLLBACK_COMPLETE' && stack.StackStatus !== 'ROLLBACK_FAILED';
}

/** Those of the last operation, oldest first. A rollback's own can fill more than a page. */
async function lastEvents(client: CloudFormationClient, StackName: string): Promise<StackEvent[]> {
  const events: StackEvent[] = [];
  for await (const { StackEvents = [] } of paginateDescribeStackEvents({ client }, { StackName })) {
    for (const event of StackEvents) {
      if (event.ResourceStatusReason === 'User Initiated') return events;
      events.unshift(event);
    }
  }
  return events;
}

/** The first failure is the cause. One that no resource had, such as a rollback trigger's, is on the stack's event. */
function causeIn(events: readonly StackEvent[]): string {
  const { LogicalResourceId, ResourceStatusReason } =
    events.find(
      ({ ResourceStatus = '', ResourceStatusReason }) =>
        /_FAILED$|ROLLBACK_IN_PROGRESS$/.test(ResourceStatus) &&
        ResourceStatusReason &&
        !/^Resource \w+ cancelled/.test(ResourceStatusReason),
    ) ?? {};
  return ResourceStatusReason ? `${LogicalResourceId}: ${ResourceStatusReason}` : 'it did not finish in 15 minutes';
}

/** The waiters only say that a stack failed. Its events say why. */
async function settle(
  aws: AwsClients,
  region: string,
  StackName: string,
  waiter: typeof waitUntilStackCreateComplete,
): Promise<void> {
  const client = aws.get(CloudFormationClient, region);
  try {
    await waiter({ client, minDelay: 2, maxDelay: 10, maxWaitTime: 900 }, { StackName });
  } catch {
    const reason = causeIn(await call('cloudformation:DescribeStackEvents', () => lastEvents(client, StackName)));
    throw new CallFailure(/service control policy/i.test(reason) ? 'forbidden' : 'refused', `${StackName}: ${reason}`);
  }
}

export async function deleteStack(aws: AwsClients, region: string, StackName: string): Promise<void> {
  await call('cloudformation:DeleteStack', () =>
    aws.get(CloudFormationClient, region).send(new DeleteStackCommand({ StackName })),
  );
  await settle(aws, region, StackName, waitUntilStackDeleteComplete);
}

/** A parameter that is left out takes the template's default. Tags are added to the stack's own. */
interface StackInput extends Pick<CreateStackInput, 'TemplateBody' | 'TemplateURL'> {
  parameters?: Record<string, string>;
  tags: Record<string, string>;
}

export async function putStack(
  aws: AwsClients,
  region: string,
  StackName: string,
  { parameters = {}, tags, ...template }: StackInput,
): Promise<void> {
  const client = aws.get(CloudFormationClient, region);
  const stack = await findStack(aws, region, StackName);
  const input: CreateStackInput = {
    ...template,
    StackName,
    Capabilities: ['CAPABILITY_NAMED_IAM'],
    Parameters: Object.entries(parameters).map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue })),
    Tags: Object.entries({ ...tagsOf(stack), ...tags }).map(([Key, Value]) => ({ Key, Value })),
  };
  if (!wasCreated(stack)) {
    if (stack) await deleteStack(aws, region, StackName);
    await call('cloudformation:CreateStack', () => client.send(new CreateStackCommand(input)));
    return await settle(aws, region, StackName, waitUntilStackCreateComplete);
  }
  const updating = await call('cloudformation:UpdateStack', () => client.send(new UpdateStackCommand(input))).catch(
    except(/No updates are to be performed/),
  );
  if (updating) await settle(aws, region, StackName, waitUntilStackUpdateComplete);
}
