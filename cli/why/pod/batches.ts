import type { ExplainedPod } from './explain-pods.ts';
import { canStart } from './verdict.ts';

const MOST_GROUPS = 3;

/** Pods that are explained once. Only the first's nearest groups are kept. */
export interface Batch {
  first: ExplainedPod;
  names: string[];
  /** Groups beyond those in `first`. */
  further: number;
  isStuck: boolean;
}

export function isStuck({ state, verdicts }: ExplainedPod): boolean {
  return state !== 'not-waiting' && !verdicts.some(canStart);
}

/** A workload's pods go together unless their answers differ, as when their volumes lie in different zones. */
export function addToBatches(batches: Map<string, Batch>, explained: ExplainedPod): void {
  const { pod, summary, verdicts, lastEvent } = explained;
  // A StatefulSet's claims end in their pod's name.
  const answer = summary.replaceAll(`-${pod.name}`, '');
  const key = JSON.stringify([
    pod.namespace,
    pod.kind,
    pod.owner?.kind,
    pod.owner?.name,
    answer,
    verdicts.map(({ fits, candidate }) => [fits, candidate.title]).slice(0, MOST_GROUPS),
  ]);
  const open = verdicts.filter(canStart);
  const shown = (open.length > 0 ? open : verdicts).slice(0, MOST_GROUPS);
  const batch = batches.get(key) ?? {
    first: { ...explained, verdicts: shown },
    names: [],
    further: verdicts.length - shown.length,
    isStuck: isStuck(explained),
  };
  batch.names.push(pod.name);
  if ((lastEvent?.at ?? '') > (batch.first.lastEvent?.at ?? '')) batch.first.lastEvent = lastEvent;
  batches.set(key, batch);
}
