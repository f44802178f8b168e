import { count, messageOf, printable } from './text.ts';

/** A fault in what the user supplied. The message names the cause and is all that they need to see. */
export class InputError extends Error {
  override name = 'InputError';
}

const MOST_FAULTS_SHOWN = 20;

/** Several faults, each on a line of its own. */
export class InputErrors extends InputError {
  constructor(faults: readonly string[]) {
    const hidden = faults.length - MOST_FAULTS_SHOWN;
    const rest = hidden > 0 ? [`and ${count(hidden, 'more fault')}`] : [];
    super([...faults.slice(0, MOST_FAULTS_SHOWN).map(printable), ...rest].join('\n'));
  }
}

/** For a terminal. A line break in any other error came from outside, and is spelt out. */
export function errorText(error: unknown): string {
  const lines = error instanceof InputErrors ? error.message.split('\n') : [printable(messageOf(error))];
  return lines.map((line) => `error: ${line}`).join('\n');
}
