// What every reader starts with: a file given as bytes, a Blob or a Response, perhaps gzipped.

import { type ErrorCode, HomegradError } from './errors.js';
import { tagOf } from './values.js';

/** A file's contents: its bytes, a `Blob` such as a `File` that the user chose, or the `Response` of a `fetch`. */
export type FileSource = ArrayBufferView | ArrayBufferLike | Blob | Response;

/** How many of a file's first bytes are enough to tell its format and size. */
const START_BYTES = 64;

/** A body can be read once, and a reader may look at its file several times. */
const bodies = new WeakMap<Response, Promise<Blob>>();

const isBuffer = (value: unknown): value is ArrayBufferLike => /^(Shared)?ArrayBuffer$/.test(tagOf(value));
const isBlob = (value: unknown): value is Blob => ['Blob', 'File'].includes(tagOf(value));
const isResponse = (value: unknown): value is Response => tagOf(value) === 'Response';

export function isFile(value: unknown): value is FileSource {
  return ArrayBuffer.isView(value) || isBuffer(value) || isBlob(value) || isResponse(value);
}

/** Rejects with `code` for what is not a file, and with `invalidFile` for a response that holds none. */
export async function toBlob(source: FileSource, caller: string, code: ErrorCode = 'invalidOption'): Promise<Blob> {
  if (isBlob(source)) return source;
  if (isResponse(source)) {
    const body = bodies.get(source) ?? bodyOf(source, caller);
    bodies.set(source, body);
    return body;
  }
  if (isFile(source)) {
    const bytes = viewOf(source);
    // A Blob refuses shared memory.
    return new Blob([tagOf(bytes.buffer) === 'ArrayBuffer' ? (bytes as Uint8Array<ArrayBuffer>) : bytes.slice()]);
  }
  const got = tagOf(source);
  const cure = got === 'Promise' ? 'await it first' : 'read or fetch the file, and pass its contents';
  throw new HomegradError(
    code,
    `${caller}: expected a Uint8Array, an ArrayBuffer, a Blob or a Response but got ${got}; ${cure}`,
  );
}

/** A whole file. Bytes that are in memory already are not copied. */
export async function toBytes(source: FileSource, caller: string, code?: ErrorCode): Promise<Uint8Array> {
  return ArrayBuffer.isView(source) || isBuffer(source) ? viewOf(source) : bytesOf(await toBlob(source, caller, code));
}

function viewOf(source: ArrayBufferView | ArrayBufferLike): Uint8Array {
  // Memory that was transferred away is empty, and cannot be viewed.
  if (source.byteLength === 0) return new Uint8Array();
  return isBuffer(source)
    ? new Uint8Array(source)
    : new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
}

async function bodyOf(response: Response, caller: string): Promise<Blob> {
  const refusal = (problem: string, options?: ErrorOptions): HomegradError =>
    new HomegradError(
      'invalidFile',
      `${caller}: the response${response.url && ` from ${response.url}`} ${problem}`,
      options,
    );
  if (!response.ok)
    throw refusal(`has the status ${response.status}; check the address, and that this page may read it`);
  if (response.bodyUsed) throw refusal('has been read already; fetch it again, or pass what was read');
  return response.blob().catch((cause: unknown) => {
    throw refusal('broke off; fetch it again', { cause });
  });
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

/** Whether a file starts as a zip archive does. */
export async function isZip(file: Blob): Promise<boolean> {
  const [p, k] = await startOf(file);
  return p === 0x50 && k === 0x4b;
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
