// Reads the arrays that core/data/arrays/pairs.h picks as inputs and answers.

import { sharedCore } from '../../base/core/shared.js';
import { checkOptions } from '../../base/options.js';
import { type FileSource, isFile, isZip, startOf, toBlob } from '../../base/source.js';
import { HomegradError, readIdx } from '../../index.js';
import * as rules from '../option-rules.js';
import { decodeAll, type NpyFile, npyFileOf, openNpz } from './npy.js';
import type { Arrays, ArraysSource, NpyArray, ReadArraysOptions } from './types.js';

function isArray(value: unknown): value is NpyArray {
  const { shape, data } = (value ?? {}) as Partial<NpyArray>;
  const typed = data instanceof Float32Array || data instanceof Int32Array || data instanceof Uint8Array;
  const valid = typed || (Array.isArray(data) && data.every((item) => typeof item === 'string'));
  return valid && Array.isArray(shape) && shape.reduce((product, size) => product * size, 1) === data.length;
}

/** NumPy's files are never gzipped, and never start with zeros, as IDX files do. */
async function openArray(source: FileSource): Promise<NpyFile | NpyArray> {
  const file = await toBlob(source, 'readArrays');
  const [first, second] = await startOf(file);
  return (first === 0 && second === 0) || (first === 0x1f && second === 0x8b) ? readIdx(file) : npyFileOf(file);
}

async function listArrays(source: unknown, inputs = 'x'): Promise<Map<string, NpyFile | NpyArray>> {
  if (isArray(source)) return new Map([[inputs, source]]);
  if (isFile(source) || typeof source !== 'object' || source === null) {
    const file = await toBlob(source as FileSource, 'readArrays');
    return (await isZip(file)) ? openNpz(file) : new Map([[inputs, await openArray(file)]]);
  }
  const files = Symbol.iterator in source ? [...(source as Iterable<unknown>)] : undefined;
  if (files?.length === 1) return listArrays(files[0], inputs);
  const named = files?.map((file, i): [string, unknown] => [(file as Partial<File> | null)?.name ?? String(i), file]);
  const arrays = new Map<string, NpyFile | NpyArray>();
  for (const [name, value] of named ?? Object.entries(source)) {
    if (isArray(value) || isFile(value)) arrays.set(name, isArray(value) ? value : await openArray(value));
    else if (value !== undefined) {
      const expected = 'a .npy or IDX file, or a shape with the data to fill it';
      throw new HomegradError('invalidData', `array "${name}": expected ${expected}`);
    }
  }
  return arrays;
}

export async function readArrays(source: ArraysSource, options: ReadArraysOptions = {}): Promise<Arrays> {
  checkOptions('readArrays', options, rules.readArraysOptions);
  const [{ inputs, target }, core] = [options, await sharedCore('data')];
  const listed = await listArrays(source, inputs);
  const { pairs, warnings } = core.call('findArrayPairs', { names: [...listed.keys()], inputs, target });

  const used = [...listed].filter(([name]) => pairs.some(({ x, y }) => name === x || name === y));
  const files = used.filter((entry): entry is [string, NpyFile] => 'chunks' in entry[1]);
  const arrays = new Map([...used, ...(await decodeAll(files, options))]) as Map<string | undefined, NpyArray>;
  const outline = (name: string, { shape, data }: NpyArray) => ({ name, shape, holdsStrings: Array.isArray(data) });
  const parts = pairs.map(({ part, ...names }) => {
    const [x, y] = [arrays.get(names.x) as NpyArray, arrays.get(names.y)];
    core.call('checkArrayPair', { x: outline(names.x, x), y: y && outline(names.y ?? '', y) });
    return [part, y ? { x, y } : { x }] as const;
  });
  return { ...Object.fromEntries(parts), warnings };
}
