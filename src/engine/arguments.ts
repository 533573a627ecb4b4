// Turns whatever a caller passed into JSON for the core to judge, and checks the few things that JSON cannot carry.

import type { FitOptions } from '../api/types.js';
import { type ErrorCode, HomegradError } from '../errors.js';

/** The built-in class, which unlike `instanceof` holds for a value from another frame. */
export function classOf(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

/** A member of what ought to be an object. */
export function memberOf(value: unknown, key: string): unknown {
  return (value as Record<string, unknown> | null | undefined)?.[key];
}

/** What JSON would drop or turn into null becomes text, so that it is refused by name and never read as a default. */
function spellOut(_key: string, value: unknown): unknown {
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function' || typeof value === 'symbol') return `a ${typeof value}`;
  return ArrayBuffer.isView(value) ? `a ${classOf(value)}` : value;
}

/** A spec or options as plain JSON. */
export function plain(value: unknown, place: string, code: ErrorCode): unknown {
  try {
    return value === undefined ? null : JSON.parse(JSON.stringify(value, spellOut));
  } catch (cause) {
    throw new HomegradError(code, `${place}: expects plain JSON, with no cycles or endless nesting`, { cause });
  }
}

/** All of a tensor but its values. For anything else, the name of its class. */
export function describeTensor(tensor: unknown, place: string, code: ErrorCode): unknown {
  if (classOf(tensor) !== 'Object') return classOf(tensor);
  const data = memberOf(tensor, 'data');
  const length = ArrayBuffer.isView(data) ? memberOf(data, 'length') : 0;
  return { shape: plain(memberOf(tensor, 'shape'), place, code), type: classOf(data), length };
}

/** The callback and the signal, which stay with the host, and the rest as JSON. */
export function splitFitOptions(options: unknown = {}): Pick<FitOptions, 'onProgress' | 'signal'> & { json: unknown } {
  if (classOf(options) !== 'Object') return { json: plain(options, 'fit options', 'invalidOption') };
  const { onProgress, signal, ...rest } = options as FitOptions;
  if (onProgress !== undefined && typeof onProgress !== 'function') {
    const message = `fit options: onProgress must be a function, but got ${classOf(onProgress)}`;
    throw new HomegradError('invalidOption', message);
  }
  if (signal !== undefined && typeof memberOf(signal, 'addEventListener') !== 'function') {
    const message = `fit options: signal must be an AbortSignal, but got ${classOf(signal)}; pass controller.signal`;
    throw new HomegradError('invalidOption', message);
  }
  return { onProgress, signal, json: plain(rest, 'fit options', 'invalidOption') };
}
