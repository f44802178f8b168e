import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { isGzip } from '../../../shared/basics/gzip.ts';
import { InputError } from '../../../shared/basics/input-error.ts';
import { readFailure } from '../../../shared/basics/read-text.ts';

/** For each file, or each kind that kubectl prints, once decompressed. Kubernetes' 150,000 pods come to less. */
const MOST_GIB = 4;
const TOO_LARGE = `it is larger than the limit of ${MOST_GIB} GiB`;

/** The first chunk that `counts`, and the stream from there. */
export async function peek<T>(
  stream: AsyncIterable<T>,
  counts: (chunk: T) => boolean = () => true,
): Promise<[T | undefined, AsyncIterable<T>]> {
  const iterator = stream[Symbol.asyncIterator]();
  let first = await iterator.next();
  while (!first.done && !counts(first.value)) first = await iterator.next();
  async function* whole(): AsyncGenerator<T> {
    if (first.done) return;
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [first.done ? undefined : first.value, whole()];
}

/** `readUtf8` for what is too large to hold. */
export async function* textOf(stream: AsyncIterable<Buffer>, source: string): AsyncGenerator<string> {
  try {
    const [head, raw] = await peek(stream);
    const [start = Buffer.alloc(0), bytes] = await peek<Buffer>(
      head && isGzip(head) ? pipeline(raw, createGunzip(), () => undefined) : raw,
    );
    const decoder = new TextDecoder(getBOMEncoding(start) ?? 'utf-8');
    let length = 0;
    for await (const chunk of bytes) {
      length += chunk.length;
      if (length > MOST_GIB * 2 ** 30) throw new Error(TOO_LARGE);
      // Files that were joined keep their byte-order marks.
      const text = decoder.decode(chunk, { stream: true }).replaceAll('\uFEFF', '');
      if (text.includes('\0')) throw new Error('it is not text in UTF-8, or in UTF-16 with a byte-order mark');
      yield text;
    }
  } catch (error) {
    throw error instanceof InputError ? error : readFailure(source, error);
  }
}

/** Of a file, or of standard input for `-`. */
export async function* bytesOf(path: string): AsyncGenerator<Buffer> {
  if (path === '-' && process.stdin.readableEnded) throw new Error('it can be read only once');
  if (path !== '-' && (await stat(path)).size > MOST_GIB * 2 ** 30) throw new Error(TOO_LARGE);
  yield* path === '-' ? process.stdin : createReadStream(path);
}
