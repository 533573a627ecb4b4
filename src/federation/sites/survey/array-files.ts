// Reads a site's arrays, which may also be a choice of files, and IDX files among them.

import { readArrays } from '../../../data/arrays/read.js';
import type { Arrays, ArraysSource } from '../../../data/arrays/types.js';
import { isFile, startOf, toBlob } from '../../../base/source.js';
import { HomegradError, readIdx } from '../../../index.js';
import type { SiteData, SiteOptions } from '../types.js';

const SUFFIX = /(\.npy|[-._]idx\d?(-\w+)?|[-._]ubyte)?(\.gz)?$/i;

/** NumPy's files are never gzipped, and never start with zeros. */
async function decoded(value: unknown): Promise<unknown> {
  if (!isFile(value)) return value;
  const file = await toBlob(value, 'prepare');
  const [first, second] = await startOf(file);
  return (first === 0 && second === 0) || (first === 0x1f && second === 0x8b) ? readIdx(file) : file;
}

/** `t10k-images-idx3-ubyte.gz` is the array `test-images`. */
function byName(files: unknown[]): unknown {
  if (!files.every((file): file is File => file instanceof Blob && 'name' in file)) {
    throw new HomegradError(
      'invalidData',
      'the task needs arrays: { x, y }, a .npz file, or .npy or IDX files with names',
    );
  }
  if (files.length === 1) return files[0];
  return Object.fromEntries(files.map((file) => [file.name.replace(SUFFIX, '').replace(/t10k/i, 'test'), file]));
}

export async function readSiteArrays(
  data: SiteData,
  { inputs, target, signal, onProgress }: SiteOptions,
): Promise<Arrays> {
  if (Array.isArray((data as Partial<Arrays> | undefined)?.warnings) && !('columns' in (data as object))) {
    return data as unknown as Arrays;
  }
  let source =
    typeof data === 'object' && !isFile(data) && Symbol.iterator in Object(data)
      ? byName([...(data as Iterable<unknown>)])
      : data;
  if (typeof source === 'object' && source !== null && !isFile(source) && !('shape' in source)) {
    const given = Object.entries(source).filter(([, value]) => value !== undefined);
    source = Object.fromEntries(
      await Promise.all(given.map(async ([name, value]) => [name, await decoded(value)] as const)),
    );
  }
  return readArrays(source as ArraysSource, { inputs, target, signal, onProgress });
}
