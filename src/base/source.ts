// What every reader starts with: a file given as bytes or as a Blob, perhaps gzipped.

import { HomegradError } from './errors.js';

/** A file's contents: its bytes, or a `Blob` such as a `File` that the user chose. */
export type FileSource = Uint8Array | ArrayBuffer | Blob;

/** How many of a file's first bytes are enough to tell its format and size. */
const START_BYTES = 64;

export function toBlob(source: FileSource, caller: string): Blob {
  if (source instanceof Blob) return source;
  if (source instanceof ArrayBuffer) return new Blob([source]);
  if (ArrayBuffer.isView(source)) {
    const { buffer, byteOffset, byteLength } = source;
    // A Blob refuses shared memory.
    return new Blob([
      buffer instanceof ArrayBuffer ? new Uint8Array(buffer, byteOffset, byteLength) : new Uint8Array(source),
    ]);
  }
  const got = Object.prototype.toString.call(source).slice('[object '.length, -1);
  throw new HomegradError(
    'invalidOption',
    `${caller}: expected a Uint8Array, an ArrayBuffer or a Blob but got ${got}; read or fetch the file, and pass its contents`,
  );
}

export async function bytesOf(file: Blob): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch (cause) {
    throw new HomegradError('invalidFile', 'the file cannot be read; if it has moved or changed, choose it again', {
      cause,
    });
  }
}

export function startOf(file: Blob): Promise<Uint8Array<ArrayBuffer>> {
  return bytesOf(file.slice(0, START_BYTES));
}

/**
 * Inflates a file if it is gzipped. `capFor` sees the first inflated bytes and gives the most that may follow from them.
 * Inflating stops once past that cap, so a small archive cannot fill the memory; the caller sees a result that is too long.
 */
export async function gunzip(file: Blob, capFor: (start: Uint8Array) => number): Promise<Blob> {
  const [first, second] = await startOf(file);
  if (first !== 0x1f || second !== 0x8b) return file;

  const reader = file.stream().pipeThrough<Uint8Array<ArrayBuffer>>(new DecompressionStream('gzip')).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  let cap = Infinity;
  try {
    while (size <= cap) {
      const { done, value } = await reader.read().catch((cause: unknown) => {
        const message = `the gzip data is truncated or damaged after ${size} inflated bytes; download or copy the file again`;
        throw new HomegradError('invalidFile', message, { cause });
      });
      if (done) break;
      chunks.push(value);
      size += value.length;
      if (cap === Infinity && size >= START_BYTES) cap = capFor(await startOf(new Blob(chunks)));
    }
  } finally {
    // Cancelling a stream that has failed repeats its error, which is already on its way to the caller.
    await reader.cancel().catch(() => undefined);
  }
  return new Blob(chunks);
}
