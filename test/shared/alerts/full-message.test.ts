import { expect, test } from 'vitest';
import { alertParts } from '../../../shared/alerts/full-message.ts';
import { plainText } from '../../../shared/alerts/message.ts';
import { healed, notice, open } from './samples.ts';

/** One notice as its email reads. */
const noticeText = (alert, homeRegion) => plainText(alertParts(alert, homeRegion));

test('tells where, what, why, what changed, how to fix the rest and how to stop', () => {
  const cause = { call: 'ResumeProcesses', caller: 'arn:aws:iam::111122223333:role/ci', via: 'Terraform' };
  const findings = [open(), healed({ notes: ['It cannot be undone.'] })];
  expect(noticeText(notice('web', findings, { cause }), 'us-east-2')).toBe(`\
[medium] Open multi-az, healed az-rebalance: shop/web

Account: 111122223333
Region: eu-west-1
Cluster: shop
Auto Scaling group: web
Time: 2027-01-15T12:00:05Z
Check prompted by: ResumeProcesses by arn:aws:iam::111122223333:role/ci (Terraform)

multi-az: open (medium)
The group spans two zones.

Why it matters: A new node can land in the wrong zone.

Split it:

    zones:
      - eu-west-1a

Then drain the old group.

az-rebalance: healed (high)
Was: AZRebalance is active.

Why it matters: It terminates nodes.

Changes:
- suspend AZRebalance

Note: It cannot be undone.

Nothing more to do.

Open the group in the AWS console: https://eu-west-1.console.aws.amazon.com/ec2/home?region=eu-west-1#AutoScalingGroupDetails:id=web

To stop asg-warden from changing this cluster for an hour:

    asg-warden pause --for 1h --region us-east-2 --cluster shop`);
});

test('offers the pause only after a change, and quotes the cluster', () => {
  expect(noticeText(notice('web', [open()]), 'us-east-2')).not.toContain('pause');
  expect(noticeText(notice('web', [healed()], { cluster: 'a; b' }), 'us-east-2')).toMatch(/--cluster 'a; b'$/);
  expect(noticeText(notice('web', [healed()], { cluster: null }), 'us-east-2')).toMatch(/--region us-east-2$/);
});

test.each([
  ['cn-north-1', 'https://cn-north-1.console.amazonaws.cn/ec2/'],
  ['us-gov-west-1', 'https://us-gov-west-1.console.amazonaws-us-gov.com/ec2/'],
  ['eusc-de-east-1', 'https://eusc-de-east-1.console.amazonaws-eusc.eu/ec2/'],
  ['us-isob-east-1', undefined],
  ['example.com/', undefined],
])('links to the console of %s', (region, start) => {
  expect(noticeText(notice('web', [open()], { region }), region).match(/https:\S+\/ec2\//)?.[0]).toBe(start);
});

test('a name can neither forge a line nor break the link', () => {
  const text = noticeText(notice('a (b)\n    rm', [open()]), 'us-east-2');
  expect(text).toContain('Auto Scaling group: a (b)\\u000a    rm');
  expect(text).toContain('id=a%20%28b%29%0A%20%20%20%20rm');
});
