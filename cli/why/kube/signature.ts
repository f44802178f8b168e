/** Equal for values that are alike, maps and amounts included. */
export function signatureOf(whole: unknown): string {
  return JSON.stringify(whole, (_, value: unknown) => {
    if (typeof value === 'bigint') return String(value);
    return value instanceof Map ? [...value] : value;
  });
}
