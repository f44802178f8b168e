import { type LoadOptions, loadAll, YAMLException } from 'js-yaml';
import { InputError } from './input-error.ts';
import { outgrows } from './outgrows.ts';

/** The parser's own messages can quote the file, so these stand in for them. */
const HINTS: [RegExp, string][] = [
  [/^duplicated mapping key/, 'a key is repeated'],
  [/^tab characters/, 'indent with spaces, not tabs'],
  [/^unexpected end/, 'a quote or bracket is not closed, or the file is cut short'],
  [/alias/, 'put a value that starts with * in quotes'],
  [/^bad indentation/, 'check the indentation'],
  [/^nesting/, 'it is nested too deeply'],
];

function hintFor({ reason, mark: { buffer, position, column } }: YAMLException): string | undefined {
  // The parser takes a line's second colon for bad indentation.
  const isSecondColon = buffer[position] === ':' && buffer.slice(position - column, position).includes(': ');
  if (isSecondColon && reason.startsWith('bad indentation')) return 'put a value that holds a colon in quotes';
  return HINTS.find(([pattern]) => pattern.test(reason))?.[1];
}

const MOST_VALUES_PER_CHARACTER = 10;
const MOST_VALUES = 30_000_000;

/** Whether aliases make the documents far larger than their text. */
export function repeatsTooMuch(documents: unknown[], text: string): boolean {
  return text.includes('*') && outgrows(documents, Math.min(text.length * MOST_VALUES_PER_CHARACTER, MOST_VALUES));
}

/** The documents that hold something. `linesBefore` places a part of a file in the whole. */
export function yamlDocuments(text: string, source: string, options: LoadOptions, linesBefore = () => 0): unknown[] {
  let documents: unknown[];
  try {
    documents = loadAll(text, null, options);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const hint = hintFor(error);
    const place = `line ${linesBefore() + error.mark.line + 1}, column ${error.mark.column + 1}`;
    throw new InputError(`${source}: the YAML is not valid at ${place}${hint ? `: ${hint}` : ''}`);
  }
  if (repeatsTooMuch(documents, text)) {
    throw new InputError(`${source}: its YAML aliases repeat too much, or refer to themselves`);
  }
  return documents.filter((document) => document !== null);
}
