import { count, listed, sentence } from '../../../shared/basics/text.ts';
import { colour, indent, WIDTH } from '../../output/terminal.ts';
import { keyOf } from '../kube/cluster.ts';
import { advice, bullets, paragraph, section } from '../layout.ts';
import { differences } from './differences.ts';
import type { ExplainedPod, Explanation } from './explain-pods.ts';
import { canStart, type Verdict } from './verdict.ts';

const MOST_GROUPS = 3;
const MOST_IN_FULL = 10;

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

function titleOf({ first: { pod }, names }: Batch): string {
  if (pod.kind !== 'Pod') return `${pod.kind} ${keyOf(pod)}`;
  if (names.length === 1) return keyOf(pod);
  const { owner, namespace } = pod;
  return owner
    ? `${owner.kind} ${namespace}/${owner.name}, ${count(names.length, 'pod')} such as ${pod.name}`
    : `${namespace}/${listed(names, 3)}`;
}

function verdictText(verdict: Verdict): string {
  const { candidate, node, fits, causes, warnings } = verdict;
  const { title, blockers, template } = candidate;
  const result =
    fits === null ? 'may fit' : fits ? `fits${blockers.length > 0 ? ', but is blocked' : ''}` : 'does not fit';
  const model = node.copyOf ? `its node ${node.copyOf}` : 'its template';
  const unlike = node.copyOf ? differences(node, template) : [];
  const items = [
    ...causes.map(({ says, fix }) => [sentence(says), fix].filter(Boolean).join(' ')),
    ...blockers.map(
      ({ detail, remedy }) => `${detail} ${remedy.includes('\n') ? '`asg-warden why group` has the fix.' : remedy}`,
    ),
    ...warnings,
    ...(unlike.length > 0
      ? [
          `At zero it is judged by its template, which has: ${unlike.slice(0, 8).join('; ')}${unlike.length > 8 ? `; and ${unlike.length - 8} more` : ''}.`,
        ]
      : []),
  ];
  const paint = canStart(verdict) ? colour.green : colour.yellow;
  return indent(
    [paint(paragraph(`${title} ${result}, judged by ${model}`, WIDTH - 2)), bullets(items)].filter(Boolean).join('\n'),
  );
}

function batchText(batch: Batch, isInFull: boolean): string {
  const { summary, remedy, verdicts, lastEvent, pod } = batch.first;
  const [firstParagraph = ''] = remedy.split('\n');
  const answer = colour.bold(paragraph(`${titleOf(batch)}: ${summary}`));
  if (!isInFull) return answer;
  const groups = pod.owner?.kind === 'DaemonSet' ? [] : verdicts;
  return [
    [answer, remedy && indent(remedy.includes('\n    ') ? advice(remedy) : paragraph(firstParagraph, WIDTH - 2))]
      .filter(Boolean)
      .join('\n'),
    ...groups.map(verdictText),
    batch.further > 0 && groups.length > 0 && indent(`--json has ${count(batch.further, 'more group')}.`),
    lastEvent &&
      indent(
        [
          `The autoscaler said${lastEvent.at ? ` at ${lastEvent.at}` : ''}: ${lastEvent.message}`,
          lastEvent.disagreement ?? '',
        ]
          .filter(Boolean)
          .map((it) => paragraph(it, WIDTH - 2))
          .join('\n'),
      ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function nothingWaits({ cluster: { starting, isLive } }: Explanation): string {
  const others =
    starting.size > 0
      ? ` These are Pending, but have one already: ${listed([...starting], 3)}. Name one to see why.`
      : '';
  return paragraph(`No pod ${isLive ? '' : 'in the input '}is waiting for a node.${others}`);
}

export function podText(batches: Iterable<Batch>, explanation: Explanation): string[] {
  const all = [...batches].sort((a, b) => Number(b.isStuck) - Number(a.isStuck) || b.names.length - a.names.length);
  return [
    ...(all.length > 0 ? all.map((batch, at) => batchText(batch, at < MOST_IN_FULL)) : [nothingWaits(explanation)]),
    all.length > MOST_IN_FULL ? `Name a pod or a workload to see its groups.` : '',
    section('Notes', bullets(explanation.notes)),
  ];
}
