// A file's bytes as a stream that can be read more than once, whether it is plain, gzipped or in a zip.

import { HomegradError } from '../../base/errors.js';
import { bytesOf } from '../../base/source.js';

/** Each read waits for another thread, so there are few. A chunk is a slice of work. */
export const [READ_BYTES, CHUNK_BYTES] = [1 << 22, 1 << 18];
export const MAX_BYTES = 2 ** 30;

export interface Bytes {
  size: number;
  chunks(): AsyncIterable<Uint8Array<ArrayBuffer>>;
  /** The same bytes, where they can be read in any order. */
  file?: Blob;
}

export function plainBytes(file: Blob): Bytes {
  async function* chunks(): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    for (let at = 0; at < file.size; at += READ_BYTES) {
      const bytes = await bytesOf(file.slice(at, at + READ_BYTES));
      for (let from = 0; from < bytes.length; from += CHUNK_BYTES) yield bytes.subarray(from, from + CHUNK_BYTES);
    }
  }
  return { size: file.size, chunks, file };
}

export async function gzippedBytes(file: Blob): Promise<Bytes> {
  const refuse = (cause: unknown): never => {
    throw new HomegradError('invalidFile', 'the gzip data is truncated or damaged; copy the file again', { cause });
  };
  async function* chunks(): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    const reader = file.stream().pipeThrough<Uint8Array<ArrayBuffer>>(new DecompressionStream('gzip')).getReader();
    try {
      for (let size = 0, next; !(next = await reader.read().catch(refuse)).done; yield next.value) {
        size += next.value.length;
        if (size > MAX_BYTES)
          throw new HomegradError('tooLarge', 'the gzip inflates past 1 GiB; use a sample of its rows');
      }
    } finally {
      reader.cancel().catch(() => undefined);
    }
  }
  // The last four bytes give the size, modulo 4 GiB, unless the file is cut short. Deflate shrinks 1,032 times at most.
  const stated = file.size < 4 ? 0 : new DataView((await bytesOf(file.slice(-4))).buffer).getUint32(0, true);
  return { size: stated <= 1032 * file.size ? stated : file.size, chunks };
}

/** The bytes as a file, or at least the first `most` of them. */
export async function gather(bytes: Bytes, most = Infinity): Promise<Blob> {
  if (bytes.file) return bytes.file;
  const chunks = [];
  for await (const chunk of bytes.chunks()) {
    chunks.push(chunk);
    if ((most -= chunk.length) <= 0) break;
  }
  return new Blob(chunks);
}
