import { arn } from './cloud.ts';
import { ACCOUNT } from './moto.ts';
import type { Access } from './policy.ts';
import type { Call } from './proxy.ts';

export function groupArn(name: string, region?: string) {
  return arn('autoscaling', `autoScalingGroup:any-id:autoScalingGroupName/${name}`, region);
}

const EKS_OPERATIONS = { 'GET ': 'DescribeNodegroup', 'POST /update-config': 'UpdateNodegroupConfig' };

function fields(form: Record<string, string>, name: RegExp) {
  return Object.keys(form).flatMap((key) => (name.test(key) ? form[key] : []));
}

/** What IAM asks of a caller, by the Service Authorization Reference. A call that is not known here needs `unknown`. */
export function accessesFor({ service, region, operation, path, input }: Call, topicKey: string): Access[] {
  const action = `${service}:${operation}`;
  const own = (resource: string) => arn(service, resource, region);
  if (/^(?:autoscaling|ec2):Describe/.test(action)) return [{ action, resource: '*' }];
  switch (service) {
    case 'autoscaling': {
      const context = { 'aws:TagKeys': fields(input, /^Tags\..*\.Key$/) };
      const groups = fields(input, /^AutoScalingGroupName$|^Tags\..*\.ResourceId$/);
      if (groups.length === 0) break;
      return groups.map((name) => ({ action, resource: groupArn(name, region), context }));
    }
    case 'eks': {
      const [, cluster, name, rest] = /^\/clusters\/([^/]+)\/node-groups\/([^/]+)(.*)/.exec(path) ?? [];
      const resource = own(`nodegroup/${cluster}/${name}/any-id`);
      return [{ action: `eks:${EKS_OPERATIONS[`${operation} ${rest}`] ?? 'unknown'}`, resource }];
    }
    case 'dynamodb': {
      const queried = input.ExpressionAttributeValues?.[/^pk = (:\w+)/.exec(input.KeyConditionExpression)?.[1]];
      const partition = (input.Key ?? input.Item)?.pk ?? queried;
      if (!partition) break;
      return [
        { action, resource: own(`table/${input.TableName}`), context: { 'dynamodb:LeadingKeys': [partition.S] } },
      ];
    }
    case 'sqs':
      return [{ action: action.replace(/Batch$/, ''), resource: own(input.QueueUrl?.split('/').at(-1)) }];
    case 'sns': {
      // SNS uses an encrypted topic's key in the publisher's name. Another account's topic has a key of its own.
      const resource = input.TopicArn.includes(ACCOUNT) ? topicKey : input.TopicArn.replace(':sns:', ':kms:');
      const context = { 'kms:EncryptionContext:aws:sns:topicArn': [input.TopicArn] };
      return [
        { action, resource: input.TopicArn },
        // AWS documents the wildcard, and not which of its actions SNS calls.
        { action: 'kms:GenerateDataKey*', resource, context },
        { action: 'kms:Decrypt', resource, context },
      ];
    }
    case 'events':
      if (!input.Entries) break;
      return input.Entries.map(({ EventBusName = 'default', Source }) => ({
        action,
        resource: own(`event-bus/${EventBusName}`),
        context: { 'events:source': [Source] },
      }));
    case 'ssm': {
      const context = { 'aws:ResourceAccount': [ACCOUNT], 'aws:RequestedRegion': [region] };
      return [{ action, resource: own(`parameter${input.Name}`), context }];
    }
    case 's3':
      if (operation !== 'GET') break;
      return [{ action: 's3:GetObject', resource: `arn:aws:s3:::${path.slice(1).split('?')[0]}` }];
  }
  return [{ action: 'unknown', resource: action }];
}
