// Makes arguments and results ready for postMessage, so that an array's bytes are copied at most once.

import { isStream } from '../base/stream.js';
import { isBudget } from '../engine/arguments.js';
import { HomegradError } from '../base/errors.js';
import { tagOf } from '../base/values.js';
import type { Slot } from './protocol.js';

export interface Packed {
  arguments: unknown[];
  slots: Slot[];
  /** The callback, signal, stream or budget that was in each slot. */
  kept: unknown[];
  transfer: ArrayBuffer[];
}

type Holder = Record<string, unknown>;
type ViewConstructor = new (buffer: ArrayBuffer) => ArrayBufferView;

/** Far beyond any spec that the core accepts, and well within the stack. */
const MAX_DEPTH = 256;

const VIEWS: Record<string, ViewConstructor> = { Float32Array, Int32Array, Uint8Array };

/** The built-in type, which unlike `instanceof` sees through proxies, subclasses and frames. */
const isContainer = (value: unknown): value is Holder => Array.isArray(value) || tagOf(value) === 'Object';

/**
 * Copies the arguments and leaves the caller's own intact. Cloning alone would not do: it refuses functions, signals
 * and the proxies of reactive frameworks, and for a view it copies the whole buffer, on both sides.
 */
export function packArguments(originals: unknown[]): Packed {
  const packed: Packed = { arguments: [], slots: [], kept: [], transfer: [] };
  const copies = new Map<unknown, unknown>();

  function copy(value: unknown, depth: number): unknown {
    if (typeof value !== 'object') return value;
    if (copies.has(value)) return copies.get(value);
    const View = VIEWS[tagOf(value)];
    if (View) {
      const buffer = copyBytes(value as ArrayBufferView);
      packed.transfer.push(buffer);
      copies.set(value, new View(buffer));
      return copies.get(value);
    }
    if (!isContainer(value)) return value;
    if (depth > MAX_DEPTH) {
      throw new HomegradError('tooLarge', `an argument is nested more than ${MAX_DEPTH} deep; use a flatter one`);
    }
    // With no prototype, a key such as `__proto__` is a name like any other.
    const holder = (Array.isArray(value) ? [] : Object.create(null)) as Holder;
    copies.set(value, holder);
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      const item = value[key];
      if (value === (originals as unknown) && isStream(item)) {
        packed.slots.push({ kind: typeof item === 'function' ? 'streams' : 'stream', holder, key: String(key) });
        packed.kept.push(item);
      } else if (typeof item === 'function') {
        packed.slots.push({ kind: 'callback', holder, key: String(key) });
        packed.kept.push(item);
      } else if (typeof item === 'object' && tagOf(item) === 'AbortSignal') {
        packed.slots.push({ kind: 'signal', holder, key: String(key), aborted: (item as AbortSignal).aborted });
        packed.kept.push(item);
      } else if (key === 'budget' && isBudget(item)) {
        packed.slots.push({ kind: 'budget', holder, key, limit: { epsilon: item.epsilon, delta: item.delta } });
        packed.kept.push(item);
      } else {
        holder[key] = copy(item, depth + 1);
      }
    }
    return holder;
  }

  packed.arguments = copy(originals, 0) as unknown[];
  return packed;
}

function copyBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): ArrayBuffer {
  // An array that was transferred away is empty, and cannot be viewed.
  if (byteLength === 0) return new ArrayBuffer(0);
  try {
    return new Uint8Array(buffer, byteOffset, byteLength).slice().buffer;
  } catch (cause) {
    const message = `there is no memory to copy ${byteLength} bytes to the worker; use less data at a time`;
    throw new HomegradError('tooLarge', message, { cause });
  }
}

/** The buffers of a result's arrays. The worker keeps none of them, so they are moved and not copied. */
export function buffersOf(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) found.add(value.buffer as ArrayBuffer);
  else if (isContainer(value)) for (const item of Object.values(value)) buffersOf(item, found);
  return found;
}
