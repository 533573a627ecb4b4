// A text file as a stream of whole lines, whatever its encoding and line ends.

import { HomegradError } from '../../base/errors.js';
import { bytesOf } from '../../base/source.js';
import type { Sink } from './read-sink.js';

export const MAX_BYTES = 2 ** 30;
/** Each read waits for another thread, so there are few. A chunk is a slice of work. */
const [READ_BYTES, CHUNK_BYTES] = [1 << 22, 1 << 18];

/** Bytes that can be read more than once. */
export interface Bytes {
  size: number;
  chunks(): AsyncIterable<Uint8Array>;
}

/** The bytes are not in the encoding that was tried. */
export class WrongEncoding extends HomegradError {
  constructor(encoding: string, row: number) {
    super('invalidFile', `the text after row ${row} is not ${encoding}; set the option encoding, or save it as UTF-8`);
  }
}

export function checkSize(size: number): void {
  if (size > MAX_BYTES) throw new HomegradError('tooLarge', 'the table is larger than 1 GiB; use a sample of its rows');
}

export function plainBytes(file: Blob): Bytes {
  return {
    size: file.size,
    async *chunks() {
      for (let at = 0; at < file.size; at += READ_BYTES) {
        const bytes = await bytesOf(file.slice(at, at + READ_BYTES));
        for (let from = 0; from < bytes.length; from += CHUNK_BYTES) yield bytes.subarray(from, from + CHUNK_BYTES);
      }
    },
  };
}

export async function gzippedBytes(file: Blob): Promise<Bytes> {
  const MOST_DEFLATED = 1032;
  // The last four bytes give the size, modulo 4 GiB, unless the file is cut short.
  const stated = file.size < 4 ? 0 : new DataView((await bytesOf(file.slice(-4))).buffer).getUint32(0, true);
  return {
    size: stated <= MOST_DEFLATED * file.size ? stated : file.size,
    async *chunks() {
      const reader = file.stream().pipeThrough<Uint8Array>(new DecompressionStream('gzip')).getReader();
      const read = (): Promise<ReadableStreamReadResult<Uint8Array>> =>
        reader.read().catch((cause: unknown) => {
          throw new HomegradError('invalidFile', 'the gzip data is truncated or damaged; copy the file again', {
            cause,
          });
        });
      try {
        for (let next = await read(); !next.done; next = await read()) yield next.value;
      } finally {
        reader.cancel().catch(() => undefined);
      }
    },
  };
}

/** What a byte order mark says, or the zeros that UTF-16 has beside Latin letters. */
export function evidentEncoding(start: Uint8Array): string | undefined {
  const [a, b, c] = start;
  if (a === 0xef && b === 0xbb && c === 0xbf) return 'utf-8';
  if ((a === 0xff && b === 0xfe) || (a !== 0 && b === 0)) return 'utf-16le';
  return (a === 0xfe && b === 0xff) || (a === 0 && b !== 0) ? 'utf-16be' : undefined;
}

/** Pieces of text of about a chunk each, whose line ends are all `\n`. */
export async function* decode(bytes: Bytes, encoding: string, sink: Sink): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let [text, done] = ['', 0];
  const append = (chunk?: Uint8Array): void => {
    try {
      text += decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new WrongEncoding(encoding, sink.rows);
    }
  };
  const take = (length: number): string => {
    const piece = text.slice(0, length);
    text = text.slice(length);
    return piece.includes('\r') ? piece.replace(/\r\r?\n|\r/g, '\n') : piece;
  };
  for await (const chunk of bytes.chunks()) {
    checkSize((done += chunk.length));
    append(chunk);
    // The line feed after a carriage return may be in the next chunk.
    if (text.length >= CHUNK_BYTES / 2) yield take(text.length - (/\r{1,2}$/.exec(text.slice(-2))?.[0].length ?? 0));
    await sink.pause('reading', Math.min(done, bytes.size), bytes.size);
  }
  append();
  yield take(text.length);
}
