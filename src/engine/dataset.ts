// Finds the tensors in whatever a caller passed as a data set. The core judges their names, shapes and values.

import { HomegradError } from '../base/errors.js';
import { nearestName } from '../base/options.js';
import type { Tensor } from '../base/types/data.js';
import { classOf, describeTensor, memberOf } from './arguments.js';

/** Stored fingerprints depend on this order. */
const MEMBERS = ['x', 'y', 'sampleWeights', 'lengths', 'initialState'] as const;

/** Where a tensor is in a data set: its member, and its name there if it has one. */
export type TensorPath = readonly string[];

/** Whether a member holds tensors by name. One of them may be named `shape` or `data`. */
function isByName(member: string, value: unknown): value is Record<string, unknown> {
  if (classOf(value) !== 'Object') return false;
  const parts = [memberOf(value, 'shape'), memberOf(value, 'data')];
  if (parts.some((part) => classOf(part) === 'Object')) return true;
  // Lengths may be bare lists.
  return member === 'lengths' ? parts.includes(undefined) : parts.every((part) => part === undefined);
}

function asTensor(member: string, value: unknown): unknown {
  if (member !== 'lengths' || !(Array.isArray(value) || ArrayBuffer.isView(value))) return value;
  const data = Float32Array.from(value as ArrayLike<unknown>, (item) => (typeof item === 'number' ? item : NaN));
  return { shape: [data.length], data };
}

/** What stands for each tensor, in an order that does not depend on that of the caller's keys. */
export function tensorsOf(data: unknown): [path: TensorPath, tensor: unknown][] {
  const found: [TensorPath, unknown][] = [];
  for (const member of MEMBERS) {
    const value = memberOf(data, member);
    if (isByName(member, value)) {
      for (const name of Object.keys(value).sort()) {
        if (value[name] !== undefined) found.push([[member, name], asTensor(member, value[name])]);
      }
    } else if (value !== undefined) {
      found.push([[member], asTensor(member, value)]);
    }
  }
  return found;
}

/** By where each is in its data set, such as `x.user`. */
export type Arrays = Map<string, Tensor['data'] | undefined>;

export function arraysOf(data: unknown): Arrays {
  return new Map(tensorsOf(data).map(([path, tensor]) => [path.join('.'), (tensor as Tensor | null)?.data]));
}

/** The number of examples that `x` claims to hold. */
export function rowsOf(x: unknown): unknown {
  return memberOf(memberOf(tensorsOf({ x })[0]?.[1], 'shape'), '0');
}

/** A data set with something in place of each tensor. `group` wraps those that a member holds by name. */
export function mapTensors(
  data: unknown,
  change: (tensor: unknown, path: TensorPath) => unknown,
  group: (byName: object) => object = (byName) => byName,
): Record<string, unknown> {
  const members: Record<string, unknown> = {};
  const groups: Record<string, Record<string, unknown>> = {};
  for (const [path, tensor] of tensorsOf(data)) {
    const [member = '', name] = path;
    if (name === undefined) {
      members[member] = change(tensor, path);
    } else {
      const byName = (groups[member] ??= Object.create(null) as Record<string, unknown>);
      byName[name] = change(tensor, path);
      members[member] = group(byName);
    }
  }
  return members;
}

/** Other members are the caller's business, but a tensor under a misspelt name would be ignored without a trace. */
function refuseMisspellings(data: Record<string, unknown>): void {
  for (const key of Object.keys(data)) {
    if (MEMBERS.some((member) => member === key) || typeof data[key] !== 'object') continue;
    if (key === 'classWeights')
      throw new HomegradError('invalidData', 'data: classWeights is an option; give it in the second argument');
    const meant = nearestName(key, MEMBERS.slice(2));
    if (meant === undefined || data[meant] !== undefined || key.length > meant.length + 2) continue;
    throw new HomegradError('invalidData', `data: unknown member "${key}"; did you mean "${meant}"?`);
  }
}

/** All of a data set but its values. */
export function describeDataset(data: unknown): unknown {
  if (classOf(data) !== 'Object') {
    const cure = 'await any promise, and give fit its chunks as a function, such as () => chunks';
    throw new HomegradError('invalidData', `data: expects { x, y }, but got ${classOf(data)}; ${cure}`);
  }
  refuseMisspellings(data as Record<string, unknown>);
  const describe = (tensor: unknown, path: TensorPath): unknown =>
    describeTensor(tensor, path.join('.'), 'invalidData');
  return mapTensors(data, describe, (byName) => ({ byName }));
}

/** A data set with arrays of its own, and their size. Anything else stays as it is, to be refused by name. */
export function copyDataset(data: unknown): { copy: unknown; bytes: number } {
  if (classOf(data) !== 'Object') return { copy: data, bytes: 0 };
  let bytes = 0;
  const members = mapTensors(data, (tensor) => {
    const [array, shape] = [memberOf(tensor, 'data'), memberOf(tensor, 'shape')];
    if (!ArrayBuffer.isView(array) || !memberOf(array, 'length') || !Array.isArray(shape)) return tensor;
    bytes += array.byteLength;
    // A Node Buffer's own `slice` makes a view.
    return { shape: shape.slice(), data: Uint8Array.prototype.slice.call(array) };
  });
  return { copy: Object.create(data as object, Object.getOwnPropertyDescriptors(members)) as unknown, bytes };
}
