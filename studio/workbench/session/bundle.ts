// A value with typed arrays and NaNs as one file, so that a model and what describes it are replaced together.
// The file is the length of a JSON header (32 bits, little-endian), that header, and the bytes of its arrays.

import { HomegradError } from 'homegrad';

const VERSION = 1;
/** The key of a value that JSON cannot hold. No column or label has this name. */
const TAG = '\u0000';
const ARRAYS = { Uint8Array, Uint8ClampedArray, Int32Array, Uint32Array, Float32Array, Float64Array };

interface Tagged {
  [TAG]: keyof typeof ARRAYS | 'number';
  text: string;
  start: number;
  end: number;
}

export function bundle(value: unknown): Blob {
  const parts: BlobPart[] = [];
  let end = 0;
  const header = JSON.stringify({ version: VERSION, value }, (_, item: unknown) => {
    if (typeof item === 'number' && !Number.isFinite(item)) return { [TAG]: 'number', text: String(item) };
    if (!ArrayBuffer.isView(item)) return item;
    parts.push(item as ArrayBufferView<ArrayBuffer>);
    return { [TAG]: item.constructor.name, start: end, end: (end += item.byteLength) };
  });
  const text = new TextEncoder().encode(header);
  return new Blob([Uint32Array.of(text.length), text, ...parts]);
}

export async function unbundle<Value>(file: Blob): Promise<Value> {
  const bytes = await file.arrayBuffer();
  let header: { version: number; value: Value };
  try {
    const body = 4 + new DataView(bytes).getUint32(0, true);
    header = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, body - 4)), (_, item: unknown) => {
      if (typeof item !== 'object' || item === null || !(TAG in item)) return item;
      const { [TAG]: type, text, start, end } = item as Tagged;
      if (type === 'number') return Number(text);
      if (!Object.hasOwn(ARRAYS, type) || body + end > bytes.byteLength) throw new RangeError('an array is missing');
      return new ARRAYS[type](bytes.slice(body + start, body + end));
    }) as typeof header;
  } catch (cause) {
    throw new HomegradError('invalidFile', "this project's saved model is damaged; train it again", { cause });
  }
  if (header.version === VERSION) return header.value;
  throw new HomegradError('unsupportedVersion', "this project's model was saved by a later release of homegrad");
}
