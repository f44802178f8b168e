import { InputError } from '../shared/basics/input-error.ts';
import { didYouMean, listed } from '../shared/basics/text.ts';
import { clustersNamed, managedNodegroup } from '../shared/model/cluster-tags.ts';
import type { Asg } from '../shared/model/resources.ts';
import { RULES } from '../shared/rules/all-rules.ts';
import type { Settings } from '../shared/settings/schema.ts';
import { loadSettings } from '../shared/settings/settings-file.ts';
import type { OwnAccount } from '../shared/sources/account.ts';
import { accountIdOf } from '../shared/sources/aws/caller.ts';
import type { AwsClients } from '../shared/sources/aws/clients.ts';
import { sdkAccount } from '../shared/sources/aws/reader.ts';
import { sdkResumer } from '../shared/sources/aws/resumer.ts';
import { signIn } from '../shared/sources/aws/sign-in.ts';
import { sdkWriter } from '../shared/sources/aws/writer.ts';
import { MemoryAccount } from '../shared/sources/memory/account.ts';
import { watchedRegions, watchesRegion } from '../shared/sources/regions.ts';
import { loadAccount } from './input/account-files.ts';
import type { AccountOptions } from './options.ts';

/** Where a command looks. `--region` has already replaced the settings' regions and exclusions. */
export interface Scope {
  account: OwnAccount;
  /** Null where a dump does not show it, or shows several, or STS cannot be reached. */
  accountId: string | null;
  settings: Settings;
  cluster?: string;
  group?: string;
  /** Once it has fired, no further group is begun. */
  interruption?: AbortSignal;
  /** Set when it is one of several accounts, which share a line of progress, and a filter that any may match. */
  amongOthers?: { listed(asgs: Asg[]): void; progress(groups: number): void };
}

export function liveAccount(aws: AwsClients): OwnAccount {
  return { ...sdkAccount(aws), writer: (region) => ({ ...sdkWriter(aws, region), ...sdkResumer(aws, region) }) };
}

async function savedAccount(paths: string[], settings: Settings): Promise<MemoryAccount> {
  const account = await loadAccount(paths);
  const held = await account.enabledRegions();
  if (settings.regions === 'all' || held.length === 0) return account;
  const regions = await watchedRegions(account, settings);
  if (held.some((region) => regions.includes(region))) return account;
  throw new InputError(`The input has no group in ${listed(regions)}. Its groups are in ${listed(held)}.`);
}

export async function settingsOf({ config, region }: Pick<AccountOptions, 'config' | 'region'>): Promise<Settings> {
  const loaded = await loadSettings(RULES, config);
  return region ? { ...loaded, regions: region, excludeRegions: [] } : loaded;
}

export function signInFor(settings: Settings, profile?: string): Promise<AwsClients> {
  const region = settings.regions === 'all' ? undefined : settings.regions.find((it) => watchesRegion(settings, it));
  return signIn({ profile, region }, process.env);
}

/** `source` is for a command with reads of its own. */
export async function scopeOf(
  options: AccountOptions & { from?: string[]; group?: string },
): Promise<Scope & { source: AwsClients | MemoryAccount }> {
  const { cluster, group, profile, from } = options;
  const settings = await settingsOf(options);
  const source = from ? await savedAccount(from, settings) : await signInFor(settings, profile);
  if (!(source instanceof MemoryAccount))
    return { source, account: liveAccount(source), accountId: await accountIdOf(source), settings, cluster, group };
  const [only = null, ...others] = source.ids;
  return { source, account: source, accountId: others.length > 0 ? null : only, settings, cluster, group };
}

const FILTERS = ['cluster', 'group'] as const;

type Filters = Pick<Scope, (typeof FILTERS)[number]>;

/** A group also goes by the title that reports give it, CLUSTER/NAME. */
function namesOf({ name, tags }: Asg, filter: keyof Filters): string[] {
  const cluster = clustersNamed(tags).slice(0, 1);
  if (filter === 'cluster') return cluster;
  const short = managedNodegroup(tags)?.name ?? name;
  return [name, short, ...cluster.map((it) => `${it}/${short}`)];
}

export function isInScope(scope: Filters, asg: Asg): boolean {
  return FILTERS.every((filter) => !scope[filter] || namesOf(asg, filter).includes(scope[filter]));
}

/** A misspelt name would otherwise give a clean report. */
export function assertFiltersMatch(scope: Filters, asgs: readonly Asg[]): void {
  for (const filter of FILTERS) {
    const wanted = scope[filter];
    const known = wanted ? asgs.flatMap((asg) => namesOf(asg, filter)) : [];
    if (!wanted || known.includes(wanted)) continue;
    throw new InputError(`No Auto Scaling group matches --${filter} ${wanted}${didYouMean(wanted, known)}`);
  }
  const { cluster, group } = scope;
  if (cluster && group && !asgs.some((asg) => isInScope(scope, asg)))
    throw new InputError(`No Auto Scaling group matches both --cluster ${cluster} and --group ${group}.`);
}
