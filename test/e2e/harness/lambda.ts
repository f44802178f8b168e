import { fork } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { FunctionConfiguration } from '@aws-sdk/client-lambda';
import { awsEnvironment, tool } from './moto.ts';
import type { Project } from './project.ts';

async function unpack(
  { folder, dist, succeed }: Project,
  { FunctionName, Handler, CodeSha256 }: FunctionConfiguration,
) {
  const zip = join(dist, `functions/${Handler.split('.')[0]}.zip`);
  const digest = createHash('sha256').update(await readFile(zip));
  if (digest.digest('base64') !== CodeSha256) throw new Error(`${FunctionName} was not deployed from ${zip}`);
  const task = await mkdtemp(join(folder, 'task-'));
  await succeed(tool('python'), '-m', 'zipfile', '-e', zip, task);
  return task;
}

/** Runs a deployed function as Lambda would: its zip, its handler and its environment, on its version of Node. */
export async function startFunction(project: Project, deployed: FunctionConfiguration, endpoint: string) {
  const { FunctionName: functionName, FunctionArn: invokedFunctionArn, Timeout: timeout } = deployed;
  const child = fork(fileURLToPath(new URL('runtime.mjs', import.meta.url)), {
    execPath: tool('node'),
    execArgv: [],
    cwd: await unpack(project, deployed),
    silent: true,
    env: {
      ...deployed.Environment?.Variables,
      ...awsEnvironment(endpoint, invokedFunctionArn.split(':')[3], functionName),
      AWS_LAMBDA_FUNCTION_NAME: functionName,
      _HANDLER: deployed.Handler,
    },
  });
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (log += chunk));
  const crash = once(child, 'close').then(() => [{ error: 'the process ended' }]);

  async function answer() {
    const from = log.length;
    const [message] = await Promise.race([once(child, 'message'), crash]);
    if (message.error) throw new Error(`${functionName} failed: ${message.error}\n${log.slice(from)}`);
    return message;
  }

  const { version } = await answer();
  if (`nodejs${version.match(/\d+/)}.x` !== deployed.Runtime)
    throw new Error(`${tool('node')} is Node ${version}, and ${functionName} needs ${deployed.Runtime}`);
  return {
    async invoke(event: unknown) {
      child.send({ event, context: { functionName, invokedFunctionArn }, timeout });
      return (await answer()).result;
    },
    log: () => log,
    stop: () => child.kill(),
  };
}
