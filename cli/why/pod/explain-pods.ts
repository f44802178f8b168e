import { listed } from '../../../shared/basics/text.ts';
import { type Autoscaler, autoscalerOf, seenAt } from '../autoscaler/autoscaler.ts';
import { admitted } from '../fit/admission.ts';
import { type Cluster, unknowns } from '../kube/cluster.ts';
import type { Pod } from '../kube/pods.ts';
import { signatureOf } from '../kube/signature.ts';
import { type Inquiry, listGroups, observeGroups } from '../sources/inquiry.ts';
import { type Candidate, candidateOf, type World } from './candidate.ts';
import { distanceOf } from './distance.ts';
import { type LastEvent, lastEventOf } from './last-event.ts';
import { notWaiting, passedOver, type Remark } from './passed-over.ts';
import { summaryOf } from './summary.ts';
import { type Verdict, verdictOf } from './verdict.ts';
import { groupsOfCluster } from './which-groups.ts';
import { nodeFinder } from './which-nodes.ts';

export interface ExplainedPod extends Remark {
  pod: Pod;
  /** `passed-over` needs a node too, but the autoscaler does not look at it. */
  state: 'waiting' | 'passed-over' | 'not-waiting';
  /** The nearest first. */
  verdicts: readonly Verdict[];
  lastEvent?: LastEvent;
}

export interface Explanation extends World {
  candidates: Candidate[];
  /** Worked out as each is asked for, since thousands of pods against every group would fill the memory. */
  explain(pod: Pod): ExplainedPod;
  notes: string[];
}

/** A workload's pods are listed together, so a few are enough. */
const MOST_REMEMBERED = 100;

/** Its scheduler counts a sidecar's host ports only from 1.33, and a pod's own resources from 1.34. */
function asSeenBy({ minor = Infinity }: Autoscaler, pod: Pod): Pod {
  const spec = { ...pod.spec };
  if (minor < 33) spec.initContainers = spec.initContainers.map((it) => ({ ...it, ports: [] }));
  if (minor < 34) spec.resources = { requests: new Map(), limits: new Map() };
  return { ...pod, spec };
}

export async function explainPods(inquiry: Inquiry, cluster: Cluster, context?: string): Promise<Explanation> {
  const { now, settings } = inquiry;
  const autoscaler = autoscalerOf(cluster, now);
  const all = await listGroups(inquiry);
  const { groups, notes } = groupsOfCluster(all, { inquiry, cluster, autoscaler, context });
  const world = { cluster, autoscaler, settings, now };
  const nodesOf = nodeFinder(cluster, inquiry, all);
  const candidates = (await observeGroups(inquiry, groups)).map((group) =>
    candidateOf(group, nodesOf(group.asg), world),
  );
  const everyNode = candidates.flatMap(({ copies, delivered }) => [...copies, delivered]);
  const isEks = candidates.some(({ group }) => group.eks) || cluster.serverVersion?.includes('-eks-');
  const asOf = cluster.isLive ? now : Math.max(seenAt(cluster, now), autoscaler.status?.writtenAt ?? now);
  const remembered = new Map<string, Verdict[]>();

  function explain(given: Pod): ExplainedPod {
    const settled = notWaiting(given);
    if (settled) return { pod: given, state: 'not-waiting', verdicts: [], ...settled };
    const { pod, doubts } = admitted(asSeenBy(autoscaler, given), cluster, isEks);
    const hasOwnClaims = pod.spec.volumes.some(({ ephemeral }) => ephemeral);
    const signature = signatureOf([
      pod.namespace,
      pod.labels,
      pod.spec,
      !pod.status,
      pod.mayTolerate,
      hasOwnClaims && pod.name,
    ]);
    const verdicts =
      remembered.get(signature) ??
      candidates
        .map((it) => verdictOf(pod, doubts, it, { ...world, everyNode }))
        .sort((a, b) => distanceOf(a) - distanceOf(b));
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(signature, verdicts);
    const ignored = passedOver(pod, autoscaler, asOf);
    const remark =
      ignored ?? summaryOf(verdicts, autoscaler, { isManifest: !pod.status, isWhole: inquiry.errors.length === 0 });
    return {
      pod,
      state: ignored ? 'passed-over' : 'waiting',
      verdicts,
      lastEvent: lastEventOf(pod, cluster, verdicts),
      ...remark,
    };
  }

  const unread = [...(autoscaler.status?.groups?.keys() ?? [])].filter(
    (name) => !groups.some(({ asg }) => asg.name === name),
  );
  const missed =
    unread.length > 0
      ? [`The autoscaler also has ${listed(unread)}, which ${inquiry.isDump ? 'the input lacks' : 'AWS did not show'}.`]
      : [];
  const noOverhead =
    cluster.isLive || cluster.daemonSets.size > 0
      ? []
      : ['The files hold no DaemonSet, so none is counted against a new node.'];
  return {
    ...world,
    candidates,
    explain,
    notes: [...autoscaler.notes, ...notes, ...missed, ...unknowns(cluster), ...noOverhead],
  };
}
