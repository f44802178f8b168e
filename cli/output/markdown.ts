import { printable } from '../../shared/basics/text.ts';
import { describeChange } from '../../shared/model/change.ts';
import type { Finding } from '../../shared/model/finding.ts';
import type { Lasting } from '../lasting.ts';
import type { AccountReport } from '../report.ts';
import { byGroup, groupTitle, stateOf, withUnknownMerged } from './findings.ts';
import { LASTING_TITLE, lastingSummary } from './lasting.ts';
import { errorLines, SUMMARY_COLUMNS, summaryRows, totals } from './summary.ts';

/** Escapes markup, and the starts of bare links. A zero-width space breaks a mention, which escaping does not. */
function text(value: string): string {
  return printable(value)
    .replace(/[\\`*_[\]<>|&~#$!]|:(?=\/\/|[\w+-]+:)|(?<=www)\./gi, '\\$&')
    .replaceAll('@', '@&#8203;');
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** A remedy's lines to paste are indented by four spaces, which is already a Markdown code block. */
function folded(title: string, body: string): string {
  const lines = body.split('\n').map((line) => (line.startsWith('    ') ? printable(line) : text(line)));
  return `<details><summary>${title}</summary>\n\n${lines.join('\n')}\n\n</details>`;
}

function groupSection(findings: [Finding, ...Finding[]], withRemedies: boolean): string[] {
  const rows = withUnknownMerged(findings).map((finding) => [
    stateOf(finding),
    finding.rule,
    [finding.summary, ...finding.notes].map(text).join(' '),
    finding.changes.map((change) => text(describeChange(change))).join('<br>'),
  ]);
  return [
    `### ${text(`${groupTitle(findings[0])} (${findings[0].region})`)}`,
    table(['State', 'Rule', 'Finding', 'Changes'], rows),
    ...findings
      .filter((finding) => withRemedies && finding.remedy)
      .map((it) => folded(`How to fix ${it.rule}`, it.remedy)),
  ];
}

function lastingSection(all: readonly Lasting[]): string[] {
  const groups = all.flatMap((it) => [
    `#### ${text(`${groupTitle(it)} (${it.region})`)}`,
    text(lastingSummary(it)),
    folded('How to make it last', it.remedy),
  ]);
  return groups.length > 0 ? [`### ${LASTING_TITLE}`, ...groups] : [];
}

export function markdownReport(report: AccountReport, withRemedies: boolean): string {
  const summary = summaryRows(report).map((cells) => cells.map(text));
  return [
    '## asg-warden',
    text(totals(report)),
    ...errorLines(report.errors, report.accounts.length > 1).map((line) => `**Error:** ${text(line)}`),
    ...(summary.length > 0 ? [table(SUMMARY_COLUMNS, summary)] : []),
    ...byGroup(report.findings).flatMap((findings) => groupSection(findings, withRemedies)),
    ...lastingSection(report.lasting ?? []),
  ].join('\n\n');
}
