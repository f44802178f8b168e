import { indexBy } from '../basics/list.ts';
import { matchesAny } from '../basics/patterns.ts';
import { type Finding, rank, type Severity } from '../model/finding.ts';
import { aboutFindings, type Notice } from '../model/notice.ts';
import { type Route, routeCanMatch } from '../settings/routes.ts';
import type { Settings } from '../settings/schema.ts';
import type { Alarm, Alert } from './alert.ts';

export type AlertSettings = Pick<Settings['alerts'], 'minSeverity' | 'slackWebhookParameter' | 'routes'>;

/** The defaults are `email` and `slack`. A route's has its SSM parameter or ARN, and is stored under this name. */
export type Destination = 'email' | 'slack' | `${'slack' | 'topic' | 'pagerduty'} ${string}`;

function defaults({ slackWebhookParameter }: AlertSettings): Destination[] {
  return slackWebhookParameter ? ['slack', 'email'] : ['email'];
}

function destinationsOf(route: Route, settings: AlertSettings): Destination[] {
  const { slackWebhookParameter: webhook, topicArn, pagerDutyKeyParameter: key } = route;
  const all: (Destination | '' | undefined)[] = [
    webhook && (webhook === settings.slackWebhookParameter ? 'slack' : `slack ${webhook}`),
    topicArn && `topic ${topicArn}`,
    key && `pagerduty ${key}`,
  ];
  return all.flatMap((it) => it || []);
}

export function allDestinations(settings: AlertSettings): Destination[] {
  return [...new Set([...defaults(settings), ...settings.routes.flatMap((route) => destinationsOf(route, settings))])];
}

function isSlack(destination: Destination): boolean {
  return destination.startsWith('slack');
}

export function isPager(destination: Destination): boolean {
  return destination.startsWith('pagerduty');
}

function reaches({ severity }: Finding, least: Severity): boolean {
  return rank(severity) >= rank(least);
}

/** A heal leaves nothing open. Any other end keeps its severity, and so goes where the finding went. */
function matches(route: Route, finding: Finding): boolean {
  const { rules, minSeverity } = route;
  const isSevere = !minSeverity || (finding.status !== 'healed' && reaches(finding, minSeverity));
  return isSevere && (!rules || rules.includes(finding.rule)) && routeCanMatch(route, finding);
}

export function routeFinding(finding: Finding, settings: AlertSettings): Destination[] {
  const isChange = finding.changes.length > 0;
  const isWorthTelling = isChange || reaches(finding, settings.minSeverity);
  const found: Destination[] = [];
  for (const route of settings.routes.filter((it) => matches(it, finding))) {
    const own = destinationsOf(route, settings);
    const isAskedFor = route.minSeverity ?? route.rules;
    found.push(...own.filter((it) => !isSlack(it) || isWorthTelling || isAskedFor));
    // PagerDuty hears of no change, so it cannot be the end of one.
    if (!route.continue && !(isChange && own.every(isPager))) return [...new Set(found)];
  }
  return [...new Set([...found, ...(isWorthTelling ? defaults(settings) : [])])];
}

/** What is about the service reaches the defaults, and the routes that take all of its cluster's news. */
function routeServiceNews(cluster: string | null, settings: AlertSettings): Destination[] {
  const routes = settings.routes.filter(
    ({ clusters = ['*'], groups, rules, minSeverity }) =>
      !(groups ?? rules ?? minSeverity) && matchesAny(clusters, cluster),
  );
  const routed = routes.flatMap((route) => destinationsOf(route, settings)).filter((it) => !isPager(it));
  return [...new Set([...defaults(settings), ...routed])];
}

/** CloudWatch emails an alarm itself, and a route's topic carries only notices. */
export function alarmDestinations(settings: AlertSettings): Destination[] {
  return routeServiceNews(null, settings).filter(isSlack);
}

/** Every new alarm goes from INSUFFICIENT_DATA to OK, which is no news. */
function routeAlarm({ firing, ended }: Alarm, settings: AlertSettings): Destination[] {
  return firing || ended ? alarmDestinations(settings) : [];
}

function splitNotice(notice: Notice, settings: AlertSettings): [Destination, Notice][] {
  const shares = indexBy(notice.findings, (finding) => routeFinding(finding, settings));
  return allDestinations(settings).flatMap((to): [Destination, Notice][] => {
    // Any notice may end an incident, even one that the route no longer matches.
    const findings = isPager(to) ? notice.findings : shares.get(to);
    return findings ? [[to, { ...notice, ...aboutFindings(findings) }]] : [];
  });
}

/** Each destination that is to get some of the alert, with its share. */
export function routeAlert(alert: Alert, settings: AlertSettings): [Destination, Alert][] {
  const whole = (all: Destination[]): [Destination, Alert][] => all.map((to) => [to, alert]);
  if (alert.kind === 'alarm') return whole(routeAlarm(alert, settings));
  if (alert.kind === 'group') return splitNotice(alert, settings);
  return whole(alert.kind === 'test' ? allDestinations(settings) : routeServiceNews(alert.cluster, settings));
}
