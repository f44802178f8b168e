import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../basics/input-error.ts';
import { settingsFileName } from './deployed.ts';
import { healsGpuLabel } from './lookup.ts';
import { parseSettings } from './parse-settings.ts';
import { routeResources } from './routes.ts';
import type { Settings } from './schema.ts';

/** Lambda allows 4,096 bytes for a function's variables, as JSON. The rest is for their names, and the ARNs and URLs. */
const MOST_ENVIRONMENT_BYTES = 3000;
/** IAM allows a role's policies 10,240 characters. The rest is for the notify role's other statements. */
const MOST_GRANT_CHARACTERS = 7000;
const MOST_PARAMETER_BYTES = 4096;

export interface StackSettings {
  /** The values for infra/stack/parameters.yml. */
  parameters: Record<string, string>;
  /** What no parameter can hold. It goes beside the zips, and the functions read it when they start. */
  file?: { name: string; text: string };
}

/** A dollar sign is written as an escape, since osls would take it for the start of a variable. */
function json(value: unknown): string {
  return JSON.stringify(value).replaceAll('$', '\\u0024');
}

function withoutParameter(settings: Settings): object {
  const { mode, rules, regions, excludeRegions, clusters, overrides, startupTaints, ...others } = settings;
  const { sweepMinutes, dashboard, iam, alerts, ...rest } = others;
  const { minSeverity, email, slackWebhookParameter, ...otherAlerts } = alerts;
  return JSON.parse(JSON.stringify({ ...rest, alerts: otherAlerts }));
}

function fitsEnvironment(settings: Settings): boolean {
  const { rules, regions, excludeRegions, clusters, overrides, startupTaints, alerts } = settings;
  const text = json([rules, regions, excludeRegions, clusters, overrides, startupTaints]);
  // Written as JSON a second time, as Lambda measures it: each quote then costs two bytes.
  const measured = JSON.stringify([text, alerts.email, alerts.slackWebhookParameter]);
  return Buffer.byteLength(measured) <= MOST_ENVIRONMENT_BYTES;
}

function routeGrants({ alerts: { routes } }: Settings): Record<string, string> {
  const { parameters, topicArns } = routeResources(routes);
  const grants = { RouteParameters: parameters.join(','), RouteTopics: topicArns.join(',') };
  // As infra/stack/settings-grants.yml spells them out.
  const granted = JSON.stringify([parameters.map((name) => `arn:*:ssm:*:*:parameter${name}`), topicArns, topicArns]);
  if (granted.length > MOST_GRANT_CHARACTERS || grants.RouteParameters.length > MOST_PARAMETER_BYTES) {
    throw new InputError(
      `alerts.routes has ${parameters.length + topicArns.length} destinations, and their names do not fit in one ` +
        'IAM role. Use fewer, or shorter names',
    );
  }
  return grants;
}

/** terraform/settings.tf does the same for the module. */
export function stackSettings(settings: Settings): StackSettings {
  const { regions, excludeRegions, clusters, overrides, startupTaints, alerts, iam } = settings;
  const fits = fitsEnvironment(settings);
  const rest = { ...withoutParameter(settings), ...(!fits && { clusters, overrides, startupTaints }) };
  const text = `${JSON.stringify(rest)}\n`;
  const needsFile = !isDeepStrictEqual(rest, withoutParameter(parseSettings([], {})));
  const file = needsFile ? { name: settingsFileName(text), text } : undefined;
  const parameters = {
    Mode: settings.mode,
    HealGpuLabel: String(healsGpuLabel(settings)),
    Regions: regions === 'all' ? regions : regions.join(','),
    ExcludeRegions: excludeRegions.join(','),
    Rules: json(settings.rules),
    Clusters: json(fits ? clusters : {}),
    Overrides: json(fits ? overrides : []),
    StartupTaints: fits ? startupTaints.join(',') : '',
    SettingsFile: file?.name ?? '',
    SweepMinutes: String(settings.sweepMinutes),
    MinSeverity: alerts.minSeverity,
    Email: alerts.email ?? '',
    SlackWebhookParameter: alerts.slackWebhookParameter ?? '',
    ...routeGrants(settings),
    CreateDashboard: String(settings.dashboard),
    PermissionsBoundary: iam.permissionsBoundary ?? '',
    RolePath: iam.rolePath,
  };
  return { parameters, file };
}
