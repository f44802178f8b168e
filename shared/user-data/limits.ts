import { gunzipSync } from 'node:zlib';

/** For the input, and for all that is decompressed from it, added up. EC2 accepts 16 KiB, before decompression. */
export const MAX_USER_DATA_BYTES = 256 * 1024;
/** Layers of gzip and MIME. */
export const MAX_NESTING = 10;
/** In each YAML text. */
export const MAX_YAML_ALIASES = 50;
export const MAX_YAML_DEPTH = 64;
/** The start of a key or value is a token, and so is its end. */
export const MAX_YAML_TOKENS = 50_000;

export const TOO_LARGE = `is larger than ${MAX_USER_DATA_BYTES / 1024} KiB when unpacked`;
export const UNTERMINATED = 'holds a script that ends inside a quote or a here-document';

/** Its message completes "The user data ...". It is fixed text, with no cause: parsers quote what they reject. */
export class UnreadableUserData extends Error {}

/** What is left of the limits, for one input. */
export class Budget {
  private inflatable = MAX_USER_DATA_BYTES;
  /** YAML aliases repeat a text without making the input any longer. */
  private readable = MAX_USER_DATA_BYTES * MAX_NESTING;
  private depth = 0;

  gunzip(bytes: Buffer): Buffer {
    let inflated: Buffer;
    try {
      inflated = gunzipSync(bytes, { maxOutputLength: this.inflatable + 1 });
    } catch (error) {
      throw new UnreadableUserData(
        error instanceof RangeError ? TOO_LARGE : 'holds gzip data that is damaged or cut short',
      );
    }
    this.inflatable -= inflated.length;
    if (this.inflatable < 0) throw new UnreadableUserData(TOO_LARGE);
    return inflated;
  }

  descend<T>(layer: string | Buffer, read: () => T): T {
    this.readable -= layer.length;
    if (this.readable < 0) throw new UnreadableUserData(TOO_LARGE);
    if (++this.depth > MAX_NESTING) throw new UnreadableUserData(`is nested more than ${MAX_NESTING} levels deep`);
    const result = read();
    this.depth--;
    return result;
  }
}
