import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const ACCOUNT = '123456789012';

export function tool(name: string): string {
  const path = resolve(join(process.env.TOOLS_DIR ?? '.tools', 'bin', name));
  if (existsSync(path)) return path;
  throw new Error(`${path} is missing. Set TOOLS_DIR to a folder whose bin/ holds it. .ci/run installs every tool.`);
}

/** A whole environment, so that no profile, key or endpoint of the developer's reaches a program under test. */
export function awsEnvironment(url: string, region: string, accessKey = 'test') {
  return {
    AWS_ENDPOINT_URL: url,
    AWS_REGION: region,
    AWS_ACCESS_KEY_ID: accessKey,
    AWS_SECRET_ACCESS_KEY: 'test',
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
}

export function clientOptions(endpoint: string, region: string, accessKeyId = 'test') {
  return { endpoint, region, credentials: { accessKeyId, secretAccessKey: 'test' }, maxAttempts: 1 };
}

/** An empty AWS account. It also ends when this process does. */
export async function startMoto() {
  const server = spawn(tool('python'), [fileURLToPath(new URL('moto_server.py', import.meta.url))], {
    // Loading moto's catalogue of images takes seconds in every region.
    env: { MOTO_EC2_LOAD_DEFAULT_AMIS: 'false', AWS_EC2_METADATA_DISABLED: 'true' },
  });
  const log = text(server.stderr);
  const exit = once(server, 'exit');
  const port = await Promise.race([once(server.stdout, 'data'), exit.then(() => undefined)]);
  if (!port) throw new Error(`moto did not start:\n${await log}`);
  return {
    url: `http://127.0.0.1:${Number(String(port))}`,
    /** Gives what moto logged, where the cause of a 500 is found. */
    async stop() {
      server.kill();
      await exit;
      return await log;
    },
  };
}
