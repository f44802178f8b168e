import { readFile, writeFile } from 'node:fs/promises';
import * as z from 'zod';
import { RULES } from '../shared/rules/all-rules.ts';
import { defaultOf, describeRule } from '../shared/rules/describe-rule.ts';
import { settingsSchemaFor } from '../shared/settings/schema.ts';
import { FINDING_LIFE } from '../shared/state/finding-life.ts';
import type { Machine } from '../shared/state/machine.ts';
import { REPAIR_LIFE } from '../shared/state/repair-life.ts';

function rulesPage(): string {
  const rows = RULES.map(
    (rule) =>
      `| [${rule.name}](#${rule.name}) | ${rule.severity} | ${defaultOf(rule)} | ${rule.mattersWithoutAutoscaler ? 'runs' : 'off'} |`,
  );
  const sections = RULES.flatMap((rule) => [
    `## ${rule.name}`,
    describeRule(rule)
      .map(([title, text]) => `- **${title}:** ${text.replace(/[<*_]/g, '\\$&')}`)
      .join('\n'),
  ]);
  return [
    '<!-- Written by `npm run docs` from the rules in shared/rules/checks. -->\n# Rules',
    'A rule that *can heal* reports until the [settings](settings.md) set it to `heal`. With too little data a rule is `unknown`, which is neither a pass nor an error.',
    ['| Rule | Severity | Default | With `autoscaler: none` |', '|---|---|---|---|', ...rows].join('\n'),
    ...sections,
  ].join('\n\n');
}

/** A state machine as a list of its states, a list of its events, and its table. */
function lifeTables({ states, events, transitions }: Machine<string, string, string>): string {
  const table = (head: string[], rows: string[][]): string =>
    [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  const rows = transitions.map(({ from, on, to, does = '' }) => [from.join(', '), on.join(', '), to, does]);
  return [
    table(['State', 'Means'], Object.entries(states)),
    table(['Event', 'Means'], Object.entries(events)),
    table(['From', 'On', 'To', 'Does'], rows),
  ].join('\n\n');
}

async function architecturePage(): Promise<string> {
  let page = (await readFile('docs/architecture.md', 'utf8')).trimEnd();
  for (const [name, life] of Object.entries({ FINDING_LIFE, REPAIR_LIFE })) {
    const [start, end] = [`<!-- Written by \`npm run docs\` from ${name}. -->`, '<!-- End. -->'];
    const at = page.indexOf(start);
    if (at < 0) throw new Error(`docs/architecture.md has lost the line ${start}`);
    page = `${page.slice(0, at)}${start}\n${lifeTables(life)}\n${page.slice(page.indexOf(end, at))}`;
  }
  return page;
}

const generated = {
  'docs/architecture.md': await architecturePage(),
  'docs/rules.md': rulesPage(),
  'asg-warden.schema.json': JSON.stringify(
    { title: 'asg-warden settings', ...z.toJSONSchema(settingsSchemaFor(RULES), { io: 'input', target: 'draft-7' }) },
    null,
    2,
  ),
};

for (const [path, text] of Object.entries(generated)) {
  if (!process.argv.includes('--check')) await writeFile(path, `${text}\n`);
  else if ((await readFile(path, 'utf8').catch(() => '')) !== `${text}\n`) {
    console.error(`${path} is stale: run \`npm run docs\``);
    process.exitCode = 1;
  }
}
