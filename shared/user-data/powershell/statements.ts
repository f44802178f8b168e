import { UNTERMINATED, UnreadableUserData } from '../limits.ts';
import type { Work } from '../machine/work.ts';

/** A word as written, or the statements between braces. */
export type Item = string | Statement[];
export type Statement = Item[];

const BLANK = /[^\S\n]+|`\n|<#.*?(?:#>|$)|#[^\n]*|\n\s*(?=\{|(?:else|elseif|catch|finally)\b)/isy;
const STRING = /@(["'])\n.*?\n\1@|"(?:[^"`$]|`.|""|\$\((?:[^()]|\([^()]*\)){0,500}\)|\$)*"|'(?:[^']|'')*'/sy;
const PLAIN = /\$\{[^}\n]{0,200}\}|`.|\+=|[^\s;|{}()"'`=+@]+|./sy;

/** Splits PowerShell into statements and blocks. What is in round brackets stays one word. */
export function parsePowerShell(script: string, work: Work): Statement[] {
  let at = 0;
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const token = pattern.exec(script)?.[0] ?? '';
    at += token.length;
    return token;
  };

  const word = (): string => {
    const start = at;
    let depth = 0;
    do {
      if (take(STRING) || (depth > 0 && take(/\s#[^\n]*/y))) continue;
      if (/^@?["']/.test(script.slice(at, at + 2))) throw new UnreadableUserData(UNTERMINATED);
      const piece = take(PLAIN);
      depth += Number(piece === '(') - Number(piece === ')');
      // The name of a variable ends at an assignment, with or without a space.
      const isName = depth === 0 && /^[[$]/.test(script.charAt(start)) && /^\+?=/.test(script.slice(at, at + 2));
      if (isName || (at - start === piece.length && /^\+?=$/.test(piece))) break;
    } while (at < script.length && (depth > 0 || !/[\s;|{}]/.test(script.charAt(at))));
    return script.slice(start, at);
  };

  const block = (): Statement[] => {
    const statements: Statement[] = [[]];
    while (at < script.length && !take(/\}/y)) {
      if (take(BLANK)) continue;
      if (take(/[;\n]\s*/y)) statements.push([]);
      else statements.at(-1)?.push(take(/\{/y) ? work.nest(block) : take(/\|/y) || word());
    }
    return statements.filter((statement) => statement.length > 0);
  };

  const all: Statement[][] = [];
  while (at < script.length) all.push(block());
  return all.flat();
}
