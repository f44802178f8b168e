import { Organizations } from '@aws-sdk/client-organizations';
import { STS } from '@aws-sdk/client-sts';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { accessesFor } from './harness/access.ts';
import { type Cloud, HOME, startCloud } from './harness/cloud.ts';
import { ACCOUNT } from './harness/moto.ts';
import { allows } from './harness/policy.ts';
import { SeededRegion } from './harness/seed.ts';

const ROLE = 'OrganizationAccountAccessRole';
let cloud: Cloud;
const ids: Record<string, string> = {};

beforeAll(async () => {
  cloud = await startCloud();
  await cloud.npmRun('build');
  const organisation = cloud.aws(Organizations);
  await organisation.createOrganization({});
  await cloud.home.group('tools');
  for (const AccountName of ['shop', 'data', 'closed']) {
    const { CreateAccountStatus } = await organisation.createAccount({
      AccountName,
      Email: `${AccountName}@example.com`,
    });
    ids[AccountName] = CreateAccountStatus.AccountId;
    const RoleArn = `arn:aws:iam::${ids[AccountName]}:role/${ROLE}`;
    const { Credentials: it } = await cloud.aws(STS).assumeRole({ RoleArn, RoleSessionName: 'seed' });
    const keys = { accessKeyId: it.AccessKeyId, secretAccessKey: it.SecretAccessKey, sessionToken: it.SessionToken };
    await new SeededRegion(cloud.moto.url, HOME, keys).managedGroup('web', { cluster: AccountName });
  }
  await organisation.closeAccount({ AccountId: ids.closed });
});
afterAll(() => cloud?.stop());

it('scan --org reports each active account, and makes no call beyond its session policy', async () => {
  const { status, stdout, stderr } = await cloud.cli('scan', '--org', '--role', ROLE, '--json');
  const { findings, errors, skippedRegions } = JSON.parse(stdout);

  expect([status, errors, skippedRegions], stderr).toEqual([1, [], ['sa-east-1']]);
  const rebalancing = findings.filter(({ rule }) => rule === 'az-rebalance');
  expect(rebalancing.map(({ account, cluster }) => `${cluster} ${account}`).sort()).toEqual([
    `data ${ids.data}`,
    `prod ${ACCOUNT}`,
    `shop ${ids.shop}`,
  ]);

  const { calls } = cloud.proxy;
  const { Statement } = JSON.parse(calls.find(({ operation }) => operation === 'AssumeRole').input.Policy);
  const needs = calls.filter(({ caller }) => caller !== 'test').flatMap((call) => accessesFor(call, ''));
  expect(needs.map(({ action }) => action)).toContain('eks:DescribeNodegroup');
  expect(needs.filter((need) => !allows(Statement, need))).toEqual([]);
});
