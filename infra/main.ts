import { join } from 'node:path';
import { Command, CommanderError } from 'commander';
import { errorText, InputError } from '../shared/basics/input-error.ts';
import { RULES } from '../shared/rules/all-rules.ts';
import type { Settings } from '../shared/settings/schema.ts';
import { defaultFile, loadSettings } from '../shared/settings/settings-file.ts';
import { type Destination, deploy, remove } from './deploy.ts';
import { ROOT } from './osls.ts';
import { release } from './release.ts';

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

const program = new Command('npm run').exitOverride();

/** npm keeps options that come before `--` for itself, and the script would run with its defaults. */
function refuseSwallowedOptions(name: string): void {
  const swallowed = ['config', 'profile', 'region', 'out'].find((option) => process.env[`npm_config_${option}`]);
  if (swallowed) throw new InputError(`npm has taken --${swallowed}. Write: npm run ${name} -- --${swallowed} VALUE`);
}

/** The settings are read and checked in full before `action` can change anything. */
function script<Options>(name: string, action: (settings: Settings, options: Options) => Promise<void>): Command {
  return program
    .command(name)
    .usage('-- [options]')
    .option('--config <file>', 'the settings (default: asg-warden.yml, if there is one)')
    .action(async (options: Options & { config?: string }) => {
      refuseSwallowedOptions(name);
      const config = options.config ?? defaultFile();
      const settings = await loadSettings(RULES, config);
      await action(settings, { ...options, config });
    });
}

for (const [name, action] of Object.entries({ deploy, remove })) {
  script<Destination>(name, action)
    .option('--region <region>', 'the home region, where the service runs')
    .option('--profile <profile>', 'the AWS profile');
}
script<{ out: string }>('package', (settings, { out }) => release(settings, out)).option(
  '--out <folder>',
  'where to write the templates and zips',
  join(ROOT, 'release'),
);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) console.error(errorText(error));
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
