import { describeChange } from '../../../shared/model/change.ts';
import type { Finding } from '../../../shared/model/finding.ts';
import { stateOf, withUnknownMerged } from '../findings.ts';
import { badge, type Content, html, lines, type Markup } from './markup.ts';
import { isQuiet, isUnchecked, QUIET_STATES, type Row } from './rows.ts';
import { zonePicture } from './zones.ts';

const STATES = [
  ['open', 'Any open finding'],
  ['new', 'New since the baseline'],
  ['high', 'High'],
  ['medium', 'Medium'],
  ['low', 'Low'],
  ['exempt', 'Accepted or exempt'],
  ['unchecked', 'Not checked'],
  ['clear', 'Nothing open'],
] as const;

const PASTE_INDENT = '    ';

function remedySteps(remedy: string): Markup[] {
  // An empty line within a block to paste is indented too, so it does not end the block.
  return remedy.split('\n\n').map((step) => {
    if (!step.startsWith(PASTE_INDENT)) return html`<p>${step}</p>`;
    const code = lines(step.split('\n').map((line) => line.slice(PASTE_INDENT.length)));
    return html`<div class="paste"><pre>${code}</pre></div>`;
  });
}

function findingItem(finding: Finding & { new?: boolean }): Markup {
  const { account, status, rule, summary, notes, changes, remedy, accepted } = finding;
  const state = isUnchecked(finding) ? 'unchecked' : stateOf(finding);
  const isNew = finding.new && status === 'open';
  const label = status === 'open' ? badge(state) : badge('other', accepted ? 'accepted' : status);
  // A command names no account, and accounts that are built alike have groups of the same name.
  const where = account && remedy.includes(`${PASTE_INDENT}aws `) && html`<p>Sign in to account ${account} first.</p>`;
  return html`<li class="finding" data-state="${state}" data-rule="${rule}"${isNew && html` data-new`}>
    <p class="says">${label} ${isNew && badge('other', 'new')} <b>${rule}:</b> ${summary}</p>
    ${changes.length > 0 && html`<p class="soft">asg-warden can repair this: ${changes.map(describeChange).join('; ')}.</p>`}
    ${notes.map((note) => html`<p class="soft">${note}</p>`)}
    ${remedy && html`<details><summary>How to fix it</summary>${where}${remedySteps(remedy)}</details>`}</li>`;
}

function groupCard({ group, name, account, accountName, cluster, findings, state }: Row): Markup {
  const { region, asg } = group;
  return html`<article class="group card ${state}" tabindex="-1" data-account="${account}" data-cluster="${cluster}" data-state="${state}">
    <div><h3>${cluster} / ${name}</h3>
      <p class="place soft">${accountName && `${accountName} · `}${account} · ${region}${name !== asg.name && html`<br> ${asg.name}`}</p>
      ${zonePicture(group)}</div>
    ${findings.length === 0 && isQuiet(state) ? html`<p>${badge(state, QUIET_STATES[state])}</p>` : html`<ul>${withUnknownMerged(findings).map(findingItem)}</ul>`}</article>`;
}

function choice(name: string, title: string, options: Iterable<readonly [value: string, words: string]>): Markup {
  return html`<label>${title} <select name="${name}"><option value="">All</option>
    ${[...options].map(([value, words]) => html`<option value="${value}">${words}</option>`)}</select></label>`;
}

export function groupList(rows: readonly Row[]): Content {
  if (rows.length === 0) return '';
  const sorted = (options: [string, string][]): [string, string][] =>
    [...new Map(options)].sort(([, a], [, b]) => a.localeCompare(b, 'en'));
  const accounts = sorted(
    rows.map(({ account, accountName }) => [account, accountName ? `${accountName} (${account})` : account]),
  );
  const clusters = sorted(rows.map(({ cluster }) => [cluster, cluster]));
  const findings = rows.flatMap((row) => row.findings);
  const rules = sorted(findings.filter((it) => !isUnchecked(it)).map(({ rule }) => [rule, rule]));
  const states = STATES.filter(([state]) => state !== 'new' || findings.some((it) => it.new !== undefined));
  return html`<h2 id="groups" tabindex="-1">Node groups, the worst first</h2>
    <form id="filters" role="search" autocomplete="off" hidden>
      <label>Search <input name="search" type="search" placeholder="Any words"></label>
      ${choice('state', 'Severity', states)}${choice('account', 'Account', accounts)}
      ${choice('cluster', 'Cluster', clusters)}${choice('rule', 'Rule', rules)}
      <button id="clear" type="button">Clear</button></form>
    <p class="soft"><span id="count" role="status"></span> Each picture shows a group's nodes by zone.</p>
    ${rows.map(groupCard)}<button id="more" type="button" hidden>Show more</button>`;
}
