import { listed, sentence } from '../../../shared/basics/text.ts';
import { objections } from '../fit/fit.ts';
import { certain } from '../fit/match-labels.ts';
import type { ModelNode, Reason } from '../fit/model-node.ts';
import { requestsOf } from '../fit/requests.ts';
import { takenBy } from '../fit/resources.ts';
import type { Cluster } from '../kube/cluster.ts';
import type { Pod } from '../kube/pods.ts';
import { type Candidate, inZone } from './candidate.ts';

/** The kubelet and the system keep about this share of a node's memory, or more on a small one. */
const RESERVED_PERCENT = 10n;

function clauses(reasons: readonly Reason[]): string {
  return reasons.map(({ says }) => says).join('; ');
}

/** The autoscaler sets a size, and Auto Scaling picks the zone. */
function wrongZone(pod: Pod, { group }: Candidate, node: ModelNode, cluster: Cluster): string[] {
  const { zones } = group.asg;
  const usable = zones.filter(
    (zone) => zones.length > 1 && certain(objections(pod, inZone(node, zone), cluster)).length === 0,
  );
  if (usable.length === 0 || usable.length === zones.length) return [];
  return [
    `It spans ${listed(zones)}, and the pod can run only in ${listed(usable)}, so the new node may come in the wrong zone. Add a group that lies in ${usable[0]} alone.`,
  ];
}

function onceEmpty(pod: Pod, { template }: Candidate, cluster: Cluster, fixOf: (reason: Reason) => Reason): string[] {
  const reasons = certain(objections(pod, template, cluster)).map(fixOf);
  const fixes = new Set(reasons.flatMap(({ fix }) => fix ?? []));
  return reasons.length > 0
    ? [`It could not start from zero for this pod: ${clauses(reasons)}. ${[...fixes].join(' ')}`]
    : [];
}

function inVain(pod: Pod, { delivered }: Candidate, cluster: Cluster): string[] {
  // What only the template lacks is a reason already, and real nodes have more resources than AWS shows.
  const reasons = certain(objections(pod, delivered, cluster)).filter(
    ({ resource }) => !resource || delivered.allocatable.get(resource),
  );
  if (reasons.length > 0) return [`The node that comes would refuse the pod: ${clauses(reasons)}. ${reasons[0]?.fix}`];
  const memory = requestsOf(pod.spec).get('memory') ?? 0n;
  const total = delivered.allocatable.get('memory') ?? 0n;
  const isTight =
    memory > 0n &&
    total > 0n &&
    (memory + takenBy(delivered.residents, 'memory')) * 100n > total * (100n - RESERVED_PERCENT);
  return isTight
    ? [
        `The pod needs nearly all of the memory, and the template ignores what the kubelet reserves, so a real node may be too small.`,
      ]
    : [];
}

function notAdvertised(pod: Pod, { copyOf = '' }: ModelNode, cluster: Cluster): string[] {
  const missing = [...requestsOf(pod.spec)].filter(
    ([name, amount]) => amount > 0n && !cluster.nodes.get(copyOf)?.allocatable.has(name),
  );
  return missing.map(([name]) =>
    sentence(
      `its node ${copyOf} does not offer ${name}, which the autoscaler assumes from the template, so a new one may come in vain. Check the device plugin`,
    ),
  );
}

/** What may go wrong though the autoscaler sees a fit, or soon will. */
export function warningsFor(
  pod: Pod,
  candidate: Candidate,
  node: ModelNode,
  cluster: Cluster,
  fixOf: (reason: Reason) => Reason,
): { now: string[]; later: string[] } {
  return node.copyOf
    ? {
        now: [...wrongZone(pod, candidate, node, cluster), ...notAdvertised(pod, node, cluster)],
        later: onceEmpty(pod, candidate, cluster, fixOf),
      }
    : {
        now: [...wrongZone(pod, candidate, candidate.delivered, cluster), ...inVain(pod, candidate, cluster)],
        later: [],
      };
}
