import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { ACCOUNT, awsEnvironment, clientOptions, startMoto } from './moto.ts';
import { copyProject } from './project.ts';
import { deniedByOrganisation, onlyRegions, startProxy } from './proxy.ts';
import { SeededRegion } from './seed.ts';

export const HOME = 'eu-west-1';
export const AWAY = 'eu-north-1';
export const FORBIDDEN = 'sa-east-1';

export function arn(service: string, resource: string, region = HOME) {
  return `arn:aws:${service}:${region}:${ACCOUNT}:${resource}`;
}

/** An empty account of three regions, one closed by the organisation, and a copy of the project that points at it. */
export async function startCloud(makeProject = copyProject) {
  const moto = await startMoto();
  const proxy = await startProxy(moto.url);
  proxy.interceptors.push(onlyRegions(HOME, AWAY, FORBIDDEN), deniedByOrganisation(FORBIDDEN));
  const project = await makeProject(awsEnvironment(proxy.url, HOME));
  const cleanUps: (() => unknown)[] = [];
  const regions = () => ({ home: new SeededRegion(moto.url, HOME), away: new SeededRegion(moto.url, AWAY) });

  /** A client for the test's own calls, which do not pass the proxy. */
  function aws<Client>(Service: new (options) => Client, region = HOME) {
    return new Service({ ...clientOptions(moto.url, region), useQueueUrlAsEndpoint: false });
  }

  return {
    ...project,
    moto,
    proxy,
    aws,
    cleanUps,
    ...regions(),
    async stacks(region: string) {
      const { Stacks } = await aws(CloudFormation, region).describeStacks();
      return Stacks.filter(({ StackStatus }) => StackStatus !== 'DELETE_COMPLETE').map(({ StackName }) => StackName);
    },
    /** Makes a bucket that holds these files. moto takes an unsigned request. */
    async upload(bucket: string, files: Record<string, Buffer> = {}) {
      for (const [key, body] of [['', undefined], ...Object.entries(files)]) {
        const headers = { 'content-type': 'application/octet-stream' };
        const reply = await fetch(`${moto.url}/${bucket}/${key}`, { method: 'PUT', body, headers });
        if (!reply.ok) throw new Error(await reply.text());
      }
    },
    /** Empties the account, which is much quicker than starting another. */
    async reset() {
      for (const cleanUp of cleanUps.splice(0)) await cleanUp();
      await fetch(`${moto.url}/moto-api/reset`, { method: 'POST' });
      proxy.calls.length = 0;
      Object.assign(this, regions());
    },
    async stop() {
      for (const cleanUp of [...cleanUps, proxy.stop, project.remove]) await cleanUp();
      const [crash] = /^Traceback.*(?:\n .*)*\n.*/m.exec(await moto.stop()) ?? [];
      if (crash) console.error(`moto answered 500:\n${crash}`);
    },
  };
}

export type Cloud = Awaited<ReturnType<typeof startCloud>>;
