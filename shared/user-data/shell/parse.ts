import { type ParsedScript, parse } from 'unbash';
import type { Work } from '../machine/work.ts';

/** A substitution that is sure to end where it seems to, with no other inside. */
const FLAT = /[$<>]\((?:(?!case)[^()'"`\\#<\n]|"[^()"`\\\n]{0,200}"|'[^()'\n]{0,200}'){0,400}\)/g;

/**
 * The parser reads a text again for each substitution that is still open, and goes through the pending here-documents
 * for each one. So the worst case is paid for before it starts.
 */
export function payForParsing(work: Work, text: string): void {
  work.spend(text.length * 4);
  const open = text.replace(FLAT, '').match(/[$<>]\(/g)?.length ?? 0;
  const hereDocuments = text.match(/<</g)?.length ?? 0;
  work.spend((open * text.length) / 2 + hereDocuments ** 2);
}

/** Whether its `#!` line names an interpreter that is no shell. */
export function isInAnotherLanguage(script: string): boolean {
  return /^\s*#!(?!.*\b(ba|da|a|k|z)?sh\b)/.test(script.slice(0, 200));
}

export function parseShell(work: Work, text: string): ParsedScript {
  payForParsing(work, text);
  return parse(text);
}
