import { describe, expect, test } from 'vitest';
import { DIGEST_BATCH_SIZE, DIGEST_WINDOW_SECONDS } from '../../../shared/alerts/batching.ts';
import { emailChannel } from '../../../shared/alerts/channels/channel.ts';
import { notify } from '../../../shared/alerts/notify.ts';
import type { Severity } from '../../../shared/model/finding.ts';
import { alarm, healed, notice, open, pauseEnded, records } from './samples.ts';

async function emailed(bodies: unknown[], minSeverity: Severity = 'medium') {
  const emails: { subject: string; text: string }[] = [];
  const channel = emailChannel(async (subject, text) => void emails.push({ subject, text }));
  const delivery = await notify(records(...bodies), channel, { homeRegion: 'us-east-2', minSeverity });
  return { ...delivery, emails, text: emails[0]?.text };
}

test('a few notices go in full in one message, what is open first and each once', async () => {
  const { emails, text } = await emailed([notice('b', [healed()]), notice('a', [open()]), notice('b', [healed()])]);
  expect(emails.map(({ subject }) => subject)).toEqual(['111122223333: [medium] Open multi-az: shop/a (and 1 more)']);
  expect(text?.match(/(?<=Auto Scaling group: ).*/g)).toEqual(['a', 'b']);
});

test('in a digest, a group with Launch suspended is named above those that were healed', async () => {
  const blocked = open({ rule: 'blocked-scaling', severity: 'high', summary: 'Launch is suspended.' });
  const heals = [...'abcde'].map((group) => notice(group, [healed()]));
  const { emails, text } = await emailed([...heals, notice('db', [open(), open({ rule: 'zone-skew' }), blocked])]);
  const title = '[high] Open blocked-scaling, multi-az, zone-skew: shop/db';
  expect(emails[0]?.subject).toBe(`111122223333: ${title} (and 5 more)`);
  expect(text.split('\n').slice(0, 9)).toEqual([
    '6 alerts: 1 needs a person, 5 changes',
    '',
    'Account: 111122223333',
    '',
    'Needs a person, the most severe first',
    `- ${title} (eu-west-1). Launch is suspended.`,
    '',
    'Needs nobody',
    '- Healed az-rebalance: shop/a (eu-west-1, 1 change)',
  ]);
});

test.each([notice('a', [healed()]), pauseEnded(), alarm('OK', 'ALARM'), alarm('ALARM', 'OK')])(
  'the subject and the text name the account (%#)',
  async (body) => {
    const [{ subject, text }] = (await emailed([body])).emails;
    expect(subject).toMatch(/^111122223333: /);
    expect(text).toContain('Account: 111122223333');
  },
);

test('many make a digest, with an alarm first', async () => {
  const mild = ['a', 'b'].map((group) => notice(group, [open()]));
  const { emails, text } = await emailed([...mild, pauseEnded(), notice('c', [healed()]), alarm('OK', 'ALARM')]);
  expect(emails[0]?.subject).toBe('111122223333: ALARM: asg-warden-dead-letters (and 4 more)');
  expect(text?.match(/^- .*/gm)).toEqual([
    '- ALARM: asg-warden-dead-letters. A message could not be processed.',
    '- [medium] Open multi-az: shop/a (eu-west-1). The group spans two zones.',
    '- [medium] Open multi-az: shop/b (eu-west-1). The group spans two zones.',
    '- The pause of the whole account has ended.',
    '- Healed az-rebalance: shop/c (eu-west-1, 1 change)',
  ]);
  expect(text).toContain('Findings: 2 open multi-az, 1 healed az-rebalance');
  expect(text).toContain('SNS topic asg-warden-findings');
  expect(text).toContain('    asg-warden status --region us-east-2\n');
  expect(text).toMatch(/pause --for 1h --region us-east-2 --cluster shop$/);
});

test('a digest of changes in several clusters offers to pause them all', async () => {
  const { text } = await emailed([...'abcd'].map((name) => notice(name, [healed()], { cluster: name })));
  expect(text).toMatch(/pause --for 1h --region us-east-2$/);
});

describe('minSeverity', () => {
  test('hides a milder finding, and counts it as done', async () => {
    expect(await emailed([notice('a', [open()])], 'high')).toMatchObject({ emails: [], failures: [] });
    expect((await emailed([notice('a', [open(), healed()])], 'high')).text).not.toContain('multi-az');
  });

  test.each([
    ['a change', notice('a', [healed({ severity: 'low' })])],
    ['a change that left its finding open', notice('a', [healed({ severity: 'low', status: 'open' })])],
    ['a service notice', pauseEnded()],
    ['an alarm', alarm('OK', 'ALARM')],
  ])('never hides %s', async (_, body) => {
    expect((await emailed([body], 'high')).emails).toHaveLength(1);
  });
});

test.each([
  ['INSUFFICIENT_DATA', 'ALARM', ['111122223333: ALARM: asg-warden-dead-letters']],
  ['ALARM', 'OK', ['111122223333: OK again: asg-warden-dead-letters']],
  ['INSUFFICIENT_DATA', 'OK', []],
  ['OK', 'INSUFFICIENT_DATA', []],
])('an alarm that goes from %s to %s', async (from, to, subjects) => {
  const { emails, failures } = await emailed([alarm(from, to)]);
  expect(emails.map(({ subject }) => subject)).toEqual(subjects);
  expect(failures).toEqual([]);
});

test.each(['', '{"id":', 'null', '{"schemaVersion":2}'])('the malformed message %j fails alone', async (body) => {
  const { failures, sent } = await emailed([notice('a', [open()]), body]);
  expect(failures.flatMap(({ messageIds }) => messageIds)).toEqual(['m1']);
  expect(sent).toBe(1);
});

test('a failed send leaves on the queue all that it would have told of, duplicates too', async () => {
  const channel = emailChannel(() => Promise.reject(new Error('throttled')));
  const batch = records(notice('a', [open()]), notice('b', [open({ severity: 'low' })]), notice('a', [open()]));
  expect(await notify(batch, channel, { homeRegion: 'us-east-2', minSeverity: 'medium' })).toEqual({
    sent: 0,
    failures: [{ messageIds: ['m0', 'm2'], reason: 'throttled' }],
  });
});

describe('500 groups in five minutes', () => {
  const POLLERS = 5;

  /** Lambda at its worst: notices are dealt out to every poller, whose windows opened `head` seconds earlier. */
  function batches(window: number, head: number): unknown[][] {
    const found = new Map<string, unknown[]>();
    for (let at = 0; at < 500; at++) {
      const key = `${at % POLLERS} ${Math.floor((head + (at * 300) / 499) / window)}`;
      found.set(key, [...(found.get(key) ?? []), notice(`group-${at}`, [healed()])]);
    }
    return [...found.values()];
  }

  const most = (window: number) =>
    Math.max(...Array.from({ length: window }, (_, head) => batches(window, head).length));

  test('fill at most 20 batches, which no shorter window would ensure', () => {
    expect(DIGEST_BATCH_SIZE).toBeGreaterThanOrEqual(500);
    expect(most(DIGEST_WINDOW_SECONDS)).toBeLessThanOrEqual(20);
    expect(most(DIGEST_WINDOW_SECONDS - 1)).toBeGreaterThan(20);
  });

  test('make one message a batch, and every group is in one', async () => {
    const results = await Promise.all(batches(DIGEST_WINDOW_SECONDS, 50).map((batch) => emailed(batch)));
    expect(results.flatMap(({ emails }) => emails)).toHaveLength(20);
    expect(new Set(results.flatMap(({ text }) => text?.match(/group-\d+/g))).size).toBe(500);
  });
});
