import { DAY } from '../basics/time.ts';

const TIME =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)?\s*(?:Z|UTC|GMT|([+-]\d\d):?(\d\d)?)?$/i;

export const NOT_A_TIME = 'must be a date or time, such as 2027-01-31 or 2027-01-31T18:00Z';

/** UTC unless it has an offset. A date alone lasts to the end of that day. */
export function parseTime(value: string): number | undefined {
  const match = TIME.exec(value.trim());
  if (!match) return undefined;
  const [, year, month, day, hour, minute, second, offsetHours = '+00', offsetMinutes] = match;
  const pad = (digits = '0'): string => digits.padStart(2, '0');
  const date = `${year}-${pad(month)}-${pad(day)}`;
  const time = Date.parse(`${date}T${pad(hour)}:${pad(minute)}:${pad(second)}${offsetHours}:${pad(offsetMinutes)}`);
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(time) || new Date(date).getUTCDate() !== Number(day)) return undefined;
  return hour === undefined ? time + DAY : time;
}
