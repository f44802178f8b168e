import { vi } from 'vitest';
import { queryReply, startAwsServer } from './aws-server.ts';

function xml(value): string {
  if (Array.isArray(value)) return value.map((item) => `<member>${xml(item)}</member>`).join('');
  if (typeof value !== 'object') return String(value).replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return Object.entries(value)
    .map(([name, child]) => `<${name}>${xml(child)}</${name}>`)
    .join('');
}

/** An organisation on loopback, called from its first account. One without `groups` refuses the role. */
export function startOrganisation(accounts: { id: string; name: string; groups?: object[] }[]) {
  vi.stubEnv('AWS_ACCESS_KEY_ID', accounts[0].id);
  return startAwsServer(({ operation, accessKey, body }, response) => {
    if (operation === 'ListAccounts')
      return response.end(
        JSON.stringify({ Accounts: accounts.map(({ id, name }) => ({ Id: id, Name: name, State: 'ACTIVE' })) }),
      );
    const id = new URLSearchParams(body).get('RoleArn')?.split(':')[4] ?? accessKey;
    const { groups, name } = accounts.find((it) => it.id === id);
    const refusal = { Error: { Code: 'AccessDenied', Message: `The role of ${name} does not trust you.` } };
    if (!groups) return response.writeHead(403).end(xml({ ErrorResponse: refusal }));
    const results = {
      GetCallerIdentity: { Account: id, Arn: `arn:aws:iam::${id}:user/me` },
      AssumeRole: { Credentials: { AccessKeyId: id, SecretAccessKey: 's', SessionToken: 't' } },
      DescribeAutoScalingGroups: { AutoScalingGroups: groups },
      DescribeScalingActivities: { Activities: [] },
    };
    response.end(queryReply(operation, xml(results[operation] ?? '')));
  });
}
