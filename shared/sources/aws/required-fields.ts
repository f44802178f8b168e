import * as z from 'zod';

const list = z.array(z.unknown());
const some = z.string().min(1);
/** DynamoDB answers `{}` to a write, and to a read of an item that is not there. */
const nothing = z.object({});

/**
 * What the reply to an operation must hold, beyond what `checkReply` asks of all. Only list what AWS always sends:
 * to refuse a real reply is an outage. SQS, for one, leaves out empty lists that its model calls required.
 */
export const REQUIRED_FIELDS: Record<string, z.ZodType | undefined> = {
  // AWS sends both lists even when they are empty. Without one a group would go unwatched, or be suspended over
  // someone else's suspension, which `undo` would then resume.
  DescribeAutoScalingGroups: z.object({
    AutoScalingGroups: z.array(z.object({ Tags: list, SuspendedProcesses: list })),
  }),
  DescribeLaunchConfigurations: z.object({ LaunchConfigurations: list }),
  // Without its list, a reply would say that all which was asked for is gone, or that no launch has failed.
  DescribeScalingActivities: z.object({ Activities: list }),
  DescribeImages: z.object({ Images: list }),
  DescribeSubnets: z.object({ Subnets: list }),
  DescribeSecurityGroups: z.object({ SecurityGroups: list }),
  DescribeInstanceTypeOfferings: z.object({ InstanceTypeOfferings: list }),
  DescribeRegions: z.object({ Regions: z.array(z.object({ RegionName: some })).min(1) }),
  DescribeNodegroup: z.object({ nodegroup: z.object({}) }),
  UpdateNodegroupConfig: z.object({ update: z.object({}) }),
  AssumeRole: z.object({ Credentials: z.object({ AccessKeyId: some, SecretAccessKey: some, SessionToken: some }) }),
  GetCallerIdentity: z.object({ Account: some, Arn: some }),

  GetItem: nothing,
  PutItem: nothing,
  DeleteItem: nothing,
  Query: z.object({ Items: list }),
  Publish: z.object({ MessageId: some }),
  SendMessage: z.object({ MessageId: some }),
  PutEvents: z.object({ Entries: z.array(z.object({ EventId: some }).or(z.object({ ErrorCode: some }))).min(1) }),
  GetParameter: z.object({ Parameter: z.object({ Value: z.string() }) }),

  DescribeRule: z.object({ State: some }),
  ListTargetsByRule: z.object({ Targets: list }),
  GetFunctionConfiguration: z.object({ FunctionArn: some }),
  ListEventSourceMappings: z.object({ EventSourceMappings: list }),
  GetQueueUrl: z.object({ QueueUrl: some }),
  GetQueueAttributes: z.object({ Attributes: z.object({}) }),
  DescribeTrails: z.object({ trailList: list }),
  GetTrailStatus: z.object({ IsLogging: z.boolean() }),
  GetEventSelectors: z.object({ TrailARN: some }),

  DescribeStacks: z.object({ Stacks: list }),
  CreateStack: z.object({ StackId: some }),
  UpdateStack: z.object({ StackId: some }),
};
