import { sentence } from '../../../shared/basics/text.ts';
import { clustersNamed } from '../../../shared/model/cluster-tags.ts';
import { Unread } from '../../../shared/model/unread.ts';
import { blockerJson } from '../group/blockers.ts';
import { wholeTemplate } from '../group/template.ts';
import type { Candidate } from './candidate.ts';
import { realNodeOf } from './differences.ts';
import type { ExplainedPod } from './explain-pods.ts';
import type { Verdict } from './verdict.ts';

function verdictJson({ candidate, node, fits, causes, warnings }: Verdict): object {
  return {
    group: candidate.group.asg.name,
    fits,
    node: node.copyOf ?? null,
    reasons: causes.map(({ kind, resource, says, fix }) => ({ kind, resource, detail: sentence(says), remedy: fix })),
    blockers: candidate.blockers.map(({ kind, detail }) => ({ kind, detail })),
    warnings,
  };
}

export function podJson({ pod, state, summary, remedy, lastEvent, verdicts }: ExplainedPod): object {
  const { namespace, name, kind, owner } = pod;
  const workload = owner ? { kind: owner.kind, name: owner.name } : null;
  return {
    namespace,
    name,
    kind,
    workload,
    state,
    summary,
    remedy,
    lastEvent: lastEvent ?? null,
    groups: verdicts.map(verdictJson),
  };
}

export function candidateJson(candidate: Candidate): object {
  const { group, blockers, unchecked } = candidate;
  const whole = wholeTemplate(group);
  return {
    group: group.asg.name,
    region: group.region,
    cluster: clustersNamed(group.asg.tags)[0] ?? null,
    blockers: blockers.map(blockerJson),
    ...(whole instanceof Unread ? { templateNode: null, templateNodeReason: whole.reason } : { templateNode: whole }),
    ...realNodeOf(candidate),
    events: [],
    unknown: unchecked,
  };
}
