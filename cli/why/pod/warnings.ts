import { listed, sentence } from '../../../shared/basics/text.ts';
import { objections } from '../fit/fit.ts';
import { certain } from '../fit/match-labels.ts';
import type { ModelNode, Reason } from '../fit/model-node.ts';
import { amountText, requestsOf, rounded } from '../fit/requests.ts';
import { roomOnRealNode } from '../fit/resources.ts';
import type { Cluster } from '../kube/cluster.ts';
import type { Pod } from '../kube/pods.ts';
import type { Candidate } from './candidate.ts';
import { inZone } from './delivered.ts';

/** Why the node that comes may not take the pod, though the autoscaler sees a fit or soon will. */
export type Risk = Pick<Reason, 'says' | 'fix'>;

export function withFix({ says, fix }: Risk): string {
  return fix ? `${sentence(says)} ${fix}` : sentence(says);
}

export function fixesOf(reasons: readonly Risk[]): string {
  return [...new Set(reasons.flatMap(({ fix }) => fix ?? []))].join(' ');
}

export function allOf(lead: string, reasons: readonly Risk[]): Risk[] {
  const says = `${lead}: ${reasons.map((it) => it.says).join('; ')}`;
  return reasons.length > 0 ? [{ says, fix: fixesOf(reasons) }] : [];
}

/** The autoscaler sets a size, and Auto Scaling picks the zone. */
function wrongZone(pod: Pod, zones: readonly string[], node: ModelNode, cluster: Cluster): Risk[] {
  if (zones.length < 2) return [];
  const usable = zones.filter((zone) => certain(objections(pod, inZone(node, zone), cluster)).length === 0);
  if (usable.length === 0 || usable.length === zones.length) return [];
  const says = `it spans ${listed(zones)}, and the pod can run only in ${listed(usable)}, so the new node may come in the wrong zone`;
  return [{ says, fix: `Add a group that lies in ${usable[0]} alone.` }];
}

function refusals(pod: Pod, delivered: ModelNode, cluster: Cluster): Risk[] {
  // Real nodes have more resources than AWS shows.
  const reasons = certain(objections(pod, delivered, cluster)).filter(
    ({ resource }) => !resource || delivered.allocatable.get(resource),
  );
  return allOf('the node that comes would refuse the pod', reasons);
}

function tightMemory(pod: Pod, delivered: ModelNode): Risk[] {
  const [wanted, room] = [requestsOf(pod.spec).get('memory') ?? 0n, roomOnRealNode('memory', delivered)];
  if (!delivered.reservedMemory || wanted === 0n || wanted <= room) return [];
  const less = room > 0n ? `Request ${amountText('memory', rounded('memory', room))} at most, or use` : 'Use';
  const says =
    'the pod needs nearly all of the memory, and the template ignores what the kubelet reserves, so a real node may be too small';
  return [{ says, fix: `${less} a larger instance type.` }];
}

function notAdvertised(pod: Pod, real: string, { nodes }: Cluster): Risk[] {
  const missing = [...requestsOf(pod.spec)].filter(
    ([name, amount]) => amount > 0n && !nodes.get(real)?.allocatable.has(name),
  );
  return missing.map(([name]) => ({
    says: `its node ${real} does not offer ${name}, which the autoscaler assumes from the template, so a new one may come in vain`,
    fix: 'Check the device plugin.',
  }));
}

export function risksOf(pod: Pod, { group, delivered }: Candidate, node: ModelNode, cluster: Cluster): Risk[] {
  const { zones } = group.asg;
  if (node.copyOf) return [...wrongZone(pod, zones, node, cluster), ...notAdvertised(pod, node.copyOf, cluster)];
  const refused = refusals(pod, delivered, cluster);
  return [
    ...wrongZone(pod, zones, delivered, cluster),
    ...(refused.length > 0 ? refused : tightMemory(pod, delivered)),
  ];
}
