const QUANTITY = /^([+-]?)(\d*\.?\d*)(?:([KMGTPE])i|[eE]([+-]?\d+)|([numkMGTPE]))?$/;

/** Its value is `digits` × 10^`power` × `multiple`. */
function partsOf(text: string): { digits: string; power: string; multiple: number } | undefined {
  const match = text === '' ? null : QUANTITY.exec(text);
  if (!match) return undefined;
  const [, sign, digits, binary = ' ', exponent, decimal = ' '] = match;
  const power = exponent ?? String(3 * ('num kMGTPE'.indexOf(decimal) - 3));
  return { digits: `${sign}0${digits}`, power, multiple: 1024 ** ' KMGTPE'.indexOf(binary) };
}

/** As Kubernetes parses it, which takes a unit or a sign with no digits for zero. Undefined if it fails. */
export function parseQuantity(text: string): number | undefined {
  const parts = partsOf(text);
  return parts && Number(`${parts.digits}e${parts.power}`) * parts.multiple;
}

/** Far past any real amount, and it keeps `1e999999999` from being worked out. */
const LARGEST_POWER = 100;

/** The same in thousandths, exactly, and rounded up as the API server does. */
export function thousandths(text: string): bigint | undefined {
  const parts = partsOf(text);
  if (!parts) return undefined;
  const [whole, fraction = ''] = parts.digits.split('.');
  const power = Math.max(-LARGEST_POWER, Math.min(LARGEST_POWER, Number(parts.power))) + 3 - fraction.length;
  const amount = BigInt(whole + fraction) * BigInt(parts.multiple);
  const scale = 10n ** BigInt(Math.abs(power));
  return power >= 0 ? amount * scale : (amount + (amount > 0n ? scale - 1n : 0n)) / scale;
}

/** Whether it is an amount that someone could have meant. */
export function isQuantity(text: string): boolean {
  return /^[+-]?\.?\d/.test(text) && parseQuantity(text) !== undefined;
}

export const MIB = 1024 * 1024;
