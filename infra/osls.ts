import { type StdioOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Settings } from '../shared/settings/schema.ts';
import type { Template } from './template.ts';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** osls keeps its work beside serverless.yml, so each run gets a folder of its own and two can overlap. */
async function inWorkFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'asg-warden-'));
  try {
    await cp(join(ROOT, 'serverless.yml'), join(folder, 'serverless.yml'));
    for (const name of ['infra', 'dist']) await symlink(join(ROOT, name), join(folder, name), 'junction');
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function run(
  cwd: string,
  args: string[],
  settings: Settings,
  { profile, quiet }: { profile?: string; quiet?: boolean },
): Promise<void> {
  // osls would prefer these to the credentials that the rest of the command uses, and so reach another account.
  const inherited = Object.entries(process.env).filter(([name]) => !/^AWS_(?:DEFAULT_PROFILE$|DEV_)/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    ...(profile && { AWS_PROFILE: profile }),
    ASG_WARDEN_SETTINGS: 'settings.json',
  };
  await writeFile(join(cwd, 'settings.json'), JSON.stringify(settings));
  const program = join(ROOT, 'node_modules/osls/bin/serverless.js');
  // It writes progress to standard error, and the reason for a failure to standard output.
  const stdio: StdioOptions = ['inherit', 'inherit', quiet ? 'ignore' : 'inherit'];
  const [status] = await once(spawn(process.execPath, [program, ...args], { cwd, env, stdio }), 'close');
  if (status !== 0) throw new Error(`osls ${args[0]} failed; its reason is above.`);
}

export function osls(args: string[], settings: Settings, profile?: string): Promise<void> {
  return inWorkFolder((folder) => run(folder, args, settings, { profile }));
}

/** The template that osls would deploy. It needs no credentials. */
export function packagedTemplate(settings: Settings): Promise<Template> {
  return inWorkFolder(async (folder) => {
    await run(folder, ['package'], settings, { quiet: true });
    return JSON.parse(await readFile(join(folder, '.serverless/cloudformation-template-update-stack.json'), 'utf8'));
  });
}
