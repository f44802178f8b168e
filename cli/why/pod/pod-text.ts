import { count, listed } from '../../../shared/basics/text.ts';
import { colour, indent, WIDTH } from '../../output/terminal.ts';
import type { Autoscaler } from '../autoscaler/autoscaler.ts';
import { keyOf } from '../kube/cluster.ts';
import { advice, bullets, paragraph, section } from '../layout.ts';
import type { Batch } from './batches.ts';
import { differences } from './differences.ts';
import type { Explanation } from './explain-pods.ts';
import type { LastEvent } from './last-event.ts';
import { canStart, type Verdict } from './verdict.ts';
import { withFix } from './warnings.ts';

const MOST_DIFFERENCES = 8;
const MOST_IN_FULL = 10;

function titleOf({ first: { pod }, names }: Batch): string {
  if (pod.kind !== 'Pod') return `${pod.kind} ${keyOf(pod)}`;
  if (names.length === 1) return keyOf(pod);
  const { owner, namespace } = pod;
  return owner
    ? `${owner.kind} ${namespace}/${owner.name}, ${count(names.length, 'pod')} such as ${pod.name}`
    : `${namespace}/${listed(names, 3)}`;
}

/** Only a group that can be empty is ever judged by its template. */
function atZero({ candidate: { group, template }, node }: Verdict): string[] {
  const unlike = node.copyOf && group.asg.minSize === 0 ? differences(node, template) : [];
  const more = unlike.length > MOST_DIFFERENCES ? [`and ${unlike.length - MOST_DIFFERENCES} more`] : [];
  const phrases = [...unlike.slice(0, MOST_DIFFERENCES), ...more];
  return phrases.length > 0 ? [`At zero it is judged by its template, which has: ${phrases.join('; ')}.`] : [];
}

function verdictText(verdict: Verdict, isNearest: boolean, { halt }: Autoscaler): string {
  const { candidate, node, fits, causes, warnings } = verdict;
  const { title, blockers } = candidate;
  const result =
    fits === null ? 'may fit' : fits ? `fits${blockers.length > 0 ? ', but is blocked' : ''}` : 'does not fit';
  const model = node.copyOf ? `its node ${node.copyOf}` : 'its template';
  // What stops every group is said once, in the answer.
  const own = blockers.filter(({ clause }) => !halt || clause !== halt.says);
  const items = [
    ...causes.map(withFix),
    ...own.map(
      ({ detail, remedy }) => `${detail} ${remedy.includes('\n') ? '`asg-warden why group` has the fix.' : remedy}`,
    ),
    ...warnings,
    ...(isNearest ? atZero(verdict) : []),
  ];
  const paint = canStart(verdict) ? colour.green : colour.yellow;
  return [paint(paragraph(`${title} ${result}, judged by ${model}`, WIDTH - 2)), bullets(items)].join('\n').trimEnd();
}

function eventText({ at, message, disagreement }: LastEvent): string {
  const said = `The autoscaler said${at ? ` at ${at}` : ''}: ${message}`;
  return [said, ...(disagreement ? [disagreement] : [])].map((it) => paragraph(it, WIDTH - 2)).join('\n');
}

function answerText(batch: Batch): string {
  return colour.bold(paragraph(`${titleOf(batch)}: ${batch.first.summary}`));
}

function fullText(batch: Batch, autoscaler: Autoscaler): string {
  const { remedy, verdicts, lastEvent, pod } = batch.first;
  const groups = pod.owner?.kind === 'DaemonSet' ? [] : verdicts;
  const details = [
    ...groups.map((it, at) => verdictText(it, at === 0, autoscaler)),
    ...(batch.further > 0 && groups.length > 0 ? [`For ${count(batch.further, 'more group')}, add --json.`] : []),
    ...(lastEvent ? [eventText(lastEvent)] : []),
  ];
  const answer = answerText(batch) + (remedy && `\n${indent(advice(remedy))}`);
  return [answer, ...details.map((it) => indent(it))].join('\n\n');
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
    ...all.map((it, at) => (at < MOST_IN_FULL ? fullText(it, explanation.autoscaler) : answerText(it))),
    all.length === 0 ? nothingWaits(explanation) : '',
    all.length > MOST_IN_FULL ? `Name a pod or a workload to see its groups.` : '',
    section('Notes', bullets(explanation.notes)),
  ];
}
