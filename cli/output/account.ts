import { printable } from '../../shared/basics/text.ts';

/** Fits after "in". */
export function describeAccount(id: string | null, name?: string): string {
  if (id === null) return name ? `profile ${printable(name)}` : 'an unidentified account';
  return printable(`account ${id}${name ? ` (${name})` : ''}`);
}

export function serviceHeading(id: string | null): string {
  return `The service in ${describeAccount(id)}:`;
}
