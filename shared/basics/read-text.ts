import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { getStreamAsBuffer } from 'get-stream';
import { isGzip } from './gzip.ts';
import { InputError } from './input-error.ts';
import { messageOf, printable } from './text.ts';

/** For each dump or file of events, before and after decompression. */
const MAX_INPUT_MIB = 128;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a directory; name the files in it',
  EACCES: 'permission to read it is denied',
  Z_BUF_ERROR: 'the gzip data is cut short',
  Z_DATA_ERROR: 'the gzip data is damaged',
};

const MARK = Buffer.from('\uFEFF');
const FILE_ENDINGS = Buffer.from('\n\r}]');

export function sourceName(path: string): string {
  return path === '-' ? 'standard input' : printable(path);
}

export function readFailure(source: string, error: unknown, causes: Record<string, string> = {}): InputError {
  const { name, code = name } = error as NodeJS.ErrnoException;
  return new InputError(`${source}: ${causes[code] ?? CAUSES[code] ?? printable(messageOf(error))}`);
}

/** UTF-16 shows in the zero half of its first character. Windows-1252 is what a redirect in cmd.exe writes. */
function unmarkedEncoding(bytes: Buffer): string {
  if (bytes[1] === 0) return 'utf-16le';
  if (bytes[0] === 0) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

function toUtf8(bytes: Buffer): Buffer {
  const encoding = getBOMEncoding(bytes) ?? unmarkedEncoding(bytes);
  if (encoding.startsWith('utf-16') && bytes.length % 2) throw new Error('the UTF-16 text is damaged or cut short');
  return isUtf8(bytes) && encoding === 'utf-8' ? bytes : Buffer.from(legacyHookDecode(bytes, encoding));
}

/** Files that were joined keep their byte-order marks. One within a value is part of it. */
function withoutMarks(bytes: Buffer): Buffer {
  let [kept, from] = [0, 0];
  for (let at = bytes.indexOf(MARK); at >= 0; at = bytes.indexOf(MARK, at + 1)) {
    if (at > from && !FILE_ENDINGS.includes(bytes.readUInt8(at - 1))) continue;
    kept += bytes.copy(bytes, kept, from, at);
    from = at + MARK.length;
  }
  return bytes.subarray(0, kept + bytes.copy(bytes, kept, from));
}

/**
 * The text of a file, or of standard input for `-`, however it was compressed and encoded.
 * As bytes, which take no room on the heap.
 */
export async function readUtf8(path: string, limitMiB = MAX_INPUT_MIB): Promise<Buffer> {
  const limit = limitMiB * 2 ** 20;
  try {
    if (path === '-' && process.stdin.readableEnded) throw new Error('it can be read only once');
    const stream = path === '-' ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 20 });
    // Given the stream itself, the library would let it run ahead of the limit.
    const bytes = await getStreamAsBuffer(stream.iterator(), { maxBuffer: limit });
    const text = toUtf8(isGzip(bytes) ? gunzipSync(bytes, { maxOutputLength: limit }) : bytes);
    if (text.includes(0)) throw new Error('it is not text in UTF-8 or UTF-16');
    return withoutMarks(text);
  } catch (error) {
    const tooLarge = `it is larger than the limit of ${limitMiB} MiB`;
    const causes = { MaxBufferError: tooLarge, ERR_BUFFER_TOO_LARGE: `once decompressed, ${tooLarge}` };
    throw readFailure(sourceName(path), error, causes);
  }
}
