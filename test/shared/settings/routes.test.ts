import { expect, test } from 'vitest';
import { RULES } from '../../../shared/rules/all-rules.ts';
import { parseSettings } from '../../../shared/settings/parse-settings.ts';
import { routeCanMatch, routeResources } from '../../../shared/settings/routes.ts';

const TOPIC = 'arn:aws:sns:us-east-1:444455556666:capacity';
const alertsOf = (alerts) => parseSettings(RULES, { alerts }).alerts;

test('each parameter and topic is listed once', () => {
  const routes = [
    { clusters: ['prod-*'], minSeverity: 'high', pagerDutyKeyParameter: '/pager', continue: true },
    { groups: ['web-*'], slackWebhookParameter: '/all', topicArn: TOPIC },
    { rules: ['launch-failing'], slackWebhookParameter: '/capacity', topicArn: TOPIC },
  ];
  expect(routeResources(alertsOf({ routes }).routes)).toEqual({
    parameters: ['/pager', '/all', '/capacity'],
    topicArns: [TOPIC],
  });
  expect(routeResources([])).toEqual({ parameters: [], topicArns: [] });
});

test.each([
  [{ clusters: ['prod'] }, 'needs a destination'],
  [{ topicArn: `${TOPIC}.fifo` }, 'not a FIFO one'],
  [{ topicArn: 'arn:aws:sns:us-east-1:111122223333:asg-warden-findings' }, 'own topics'],
  [{ topicArn: TOPIC, rules: ['launch-failng'] }, 'launch-failing'],
  [{ topicArn: TOPIC, cluster: ['prod'] }, '"clusters"'],
])('the route %j is refused', (route, reason) => {
  expect(() => alertsOf({ routes: [route] })).toThrow(reason);
});

test.each([
  { routes: [{ pagerDutyKeyParameter: 'secretsecretsecretsecretsecret12' }] },
  { routes: [{ slackWebhookParameter: 'https://hooks.slack.com/services/secret' }] },
  { pagerDutyUrl: 'https://user:secret@events.pagerduty.com/v2/enqueue' },
  { pagerDutyUrl: 'http://secret.example.com/v2/enqueue' },
])('%j is refused, and not quoted', (alerts) => {
  expect(() => alertsOf(alerts)).toThrow(/^(?!.*secret).*must be/s);
});

test.each([
  [{}, true],
  [{ clusters: ['prod-*'] }, true],
  [{ clusters: ['prod'] }, false],
  [{ groups: ['eks-*'] }, true],
  [{ groups: ['web'] }, true],
  [{ clusters: ['dev'], groups: ['web'] }, false],
  [{ clusters: ['prod-*'], groups: ['db'] }, false],
])('%j can match a managed group: %s', (route, matches) => {
  expect(routeCanMatch(route, { cluster: 'prod-eu', group: 'eks-web-4ec8', nodegroup: 'web' })).toBe(matches);
});
