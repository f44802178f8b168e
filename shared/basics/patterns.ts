/** In a pattern, `*` matches any text. */
export function matches(pattern: string, name: string): boolean {
  let position = pattern.indexOf('*');
  if (position < 0) return name === pattern;
  if (!name.startsWith(pattern.slice(0, position))) return false;
  const rest = pattern.slice(position + 1).split('*');
  const last = rest.pop() ?? '';
  for (const part of rest) {
    const found = position < 0 ? -1 : name.indexOf(part, position);
    position = found < 0 ? -1 : found + part.length;
  }
  return position >= 0 && name.slice(position).endsWith(last);
}

/** A null name counts as the empty text. */
export function matchesAny(patterns: readonly string[], name: string | null): boolean {
  return patterns.some((pattern) => matches(pattern, name ?? ''));
}
