// Reads NumPy's .npy and .npz files, a piece at a time. core/data/arrays/npy.h does the parsing.

import { loadCore } from '../../base/core/load.js';
import type { CoreModule, ReplyOf } from '../../base/core/module.js';
import { checkOptions } from '../../base/options.js';
import { HomegradError } from '../../index.js';
import * as rules from '../option-rules.js';
import type { WorkOptions } from '../problem.js';
import { breather } from '../work.js';
import { bytesOf, type FileSource, isZip, toBlob } from '../../base/source.js';
import type { NpyArray, ReadNpzOptions } from './types.js';

/** `kMaxNpyHeaderBytes` in the core. */
const HEADER_BYTES = 2 ** 16;
const PIECE_BYTES = 2 ** 19;
const MAX_ARCHIVE_BYTES = 2 ** 31;
const ARRAY_TYPES = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array };

/** A .npy file, alone or in an archive. */
export interface NpyFile {
  size: number;
  chunks(): AsyncIterable<Uint8Array>;
}

export function npyFileOf(file: Blob): NpyFile {
  return {
    size: file.size,
    async *chunks() {
      for (let at = 0; at < file.size; at += PIECE_BYTES) yield bytesOf(file.slice(at, at + PIECE_BYTES));
    },
  };
}

function stringsOf(bytes: Exclude<NpyArray['data'], string[]>, ends: Int32Array): string[] {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  return Array.from(ends, (end, i) => decoder.decode(bytes.subarray(ends[i - 1] ?? 0, end)));
}

/** An array that is filled from its file's items, in the file's order. */
class Filling {
  readonly header: ReplyOf<'data', 'npyHeader'>;
  readonly array: NpyArray;
  private readonly start: Uint8Array;
  private items = 0;
  private filled = 0;

  constructor(
    private readonly core: CoreModule<'data'>,
    start: Uint8Array,
    size: number,
  ) {
    this.header = core.call('npyHeader', { start: start.subarray(0, HEADER_BYTES), size });
    const { shape, arrayType, offset } = this.header;
    const count = shape.reduce((product, length) => product * length, 1);
    this.start = start.slice(0, offset);
    this.array =
      arrayType === 'string'
        ? { shape, data: new Array<string>(count) }
        : { shape, data: new ARRAY_TYPES[arrayType](count) };
  }

  add(items: Uint8Array): void {
    const { ends, places, ...decoded } = this.core.call('npyValues', { start: this.start, items, first: this.items });
    const values = ends ? stringsOf(decoded.values, ends) : decoded.values;
    const { data } = this.array;
    if (places || Array.isArray(data)) {
      for (let i = 0; i < values.length; i++) data[places?.[i] ?? this.filled + i] = values[i];
    } else {
      data.set(values as ArrayLike<number>, this.filled);
    }
    this.items += items.length / this.header.width;
    this.filled += values.length;
  }
}

export async function decodeNpy(file: NpyFile, work: WorkOptions): Promise<NpyArray> {
  const [core, breathe] = [await loadCore('data'), breather(work)];
  let filling: Filling | undefined;
  let pending = new Uint8Array();
  let done = 0;
  for await (const chunk of file.chunks()) {
    const joined = new Uint8Array(pending.length + chunk.length);
    joined.set(pending);
    joined.set(chunk, pending.length);
    pending = joined;
    done += chunk.length;
    if (!filling) {
      if (done < Math.min(HEADER_BYTES, file.size)) continue;
      filling = new Filling(core, pending, file.size);
      pending = pending.subarray(filling.header.offset);
    }
    const whole = pending.length - (pending.length % filling.header.width);
    filling.add(pending.subarray(0, whole));
    pending = pending.subarray(whole);
    work.onProgress?.({ done, total: file.size });
    await breathe();
  }
  // An empty file has no chunks, and is refused here.
  return (filling ?? new Filling(core, pending, file.size)).array;
}

/** Decodes several files, whose names open their errors. */
export async function decodeAll(files: readonly [string, NpyFile][], work: WorkOptions): Promise<[string, NpyArray][]> {
  const total = files.reduce((sum, [, { size }]) => sum + size, 0);
  const arrays: [string, NpyArray][] = [];
  let before = 0;
  for (const [name, file] of files) {
    const onProgress: WorkOptions['onProgress'] = ({ done }) => work.onProgress?.({ done: before + done, total });
    try {
      arrays.push([name, await decodeNpy(file, { signal: work.signal, onProgress })]);
    } catch (error) {
      if (!(error instanceof HomegradError)) throw error;
      throw new HomegradError(error.code, `array ${JSON.stringify(name)}: ${error.message}`, { cause: error });
    }
    before += file.size;
  }
  return arrays;
}

/** An archive's arrays by name. Nothing is inflated yet. */
export async function openNpz(file: Blob): Promise<Map<string, NpyFile>> {
  if (!(await isZip(file))) {
    const message = 'expected a .npz file, which is a zip archive; read a single array with readNpy';
    throw new HomegradError('invalidFile', message);
  }
  const { openZip } = await import('../zip.js');
  const entries = await openZip(file, { maxBytes: MAX_ARCHIVE_BYTES, maxEntries: 10_000 });
  const arrays = entries.filter(({ name }) => name.endsWith('.npy'));
  if (arrays.length === 0 && entries.length > 0) {
    throw new HomegradError('invalidFile', 'the zip holds no .npy file; save the arrays with numpy.savez');
  }
  return new Map(arrays.map((entry) => [entry.name.slice(0, -'.npy'.length), entry]));
}

export async function readNpy(source: FileSource, options: WorkOptions = {}): Promise<NpyArray> {
  checkOptions('readNpy', options, rules.workOptions);
  return decodeNpy(npyFileOf(await toBlob(source, 'readNpy')), options);
}

export async function readNpz(source: FileSource, options: ReadNpzOptions = {}): Promise<Record<string, NpyArray>> {
  checkOptions('readNpz', options, rules.readNpzOptions);
  const files = await openNpz(await toBlob(source, 'readNpz'));
  const wanted = (options.names ?? [...files.keys()]).map((name): [string, NpyFile] => {
    const file = files.get(name);
    if (file) return [name, file];
    throw new HomegradError(
      'invalidOption',
      `readNpz: there is no array "${name}"; the file has ${[...files.keys()].join(', ')}`,
    );
  });
  return Object.fromEntries(await decodeAll(wanted, options));
}
