// The arithmetic of layouts that every executor needs: padding rows to groups of four, and matching buffers to programs.

import { HomegradError } from '../base/errors.js';
import type { DeviceBuffer } from './device.js';
import type { BufferLayout, ProgramBuffer } from './program.js';
import { OutOfMemory } from './refusal.js';

export const LANES = 4;

export const ELEMENT_BYTES = { float32: 4, float16: 2, uint8: 1 };

export type HostArray = Float32Array | Int32Array | Uint8Array;

export function groupsPerRow(layout: BufferLayout): number {
  return Math.ceil(layout.columns / LANES);
}

/** The elements in a row, padding included. */
export function strideOf(layout: BufferLayout): number {
  return groupsPerRow(layout) * LANES;
}

export function bytesOf(layout: BufferLayout): number {
  return layout.rows * strideOf(layout) * ELEMENT_BYTES[layout.type];
}

/** The layout of a buffer that is allocated with `rows` rows, and only the texture lines that they need. */
export function allocatedLayout(layout: BufferLayout, rows = layout.rows): BufferLayout {
  if (!layout.growable) return layout;
  if (rows > layout.rows) {
    throw new HomegradError('tooLarge', `one buffer holds ${layout.rows} rows but ${rows} came; use fewer at a time`);
  }
  const height = layout.width > 0 ? Math.max(1, Math.ceil((rows * groupsPerRow(layout)) / layout.width)) : 0;
  return { ...layout, rows, height };
}

export function noRoom(bytes: number, place: string, cause?: unknown): HomegradError {
  const size = `${Math.ceil(bytes / 2 ** 20)} MiB`;
  const cure = 'use less data, a smaller batch or a smaller model, or dispose of other models';
  return new OutOfMemory(`${place} has no room for ${size} more; ${cure}`, { cause });
}

/** The number of rows in `data`, once it is known that they fit the buffer from `firstRow` on. */
export function rowsToWrite(layout: BufferLayout, data: HostArray, firstRow: number): number {
  const rows = data.length / layout.columns;
  const typeFits = layout.type === 'float32' || data.BYTES_PER_ELEMENT === 1;
  if (!typeFits || !Number.isInteger(rows) || firstRow < 0 || firstRow + rows > layout.rows) {
    const what = `${data[Symbol.toStringTag]}(${data.length}) at row ${firstRow}`;
    throw new HomegradError('internal', `${what} does not fit a buffer of ${describe(layout)}`);
  }
  return rows;
}

/** From this length, copying a row at once repays making a view of it. */
const LONG_ROW = 32;

/** Copies `rows` rows of `columns` elements between arrays whose rows lie at different strides. */
function copyRows(from: HostArray, fromStride: number, to: HostArray, toStride: number, rows: number): void {
  const columns = Math.min(fromStride, toStride);
  if (fromStride === toStride) {
    to.set(from.length === rows * columns ? from : from.subarray(0, rows * columns));
    return;
  }
  for (let row = 0; row < rows; row++) {
    const source = row * fromStride;
    const target = row * toStride;
    if (columns >= LONG_ROW) to.set(from.subarray(source, source + columns), target);
    else for (let column = 0; column < columns; column++) to[target + column] = from[source + column] ?? 0;
  }
}

/** Spreads the rows of `data` over `padded`, whose padding is left as it is. */
export function padRows(layout: BufferLayout, data: HostArray, padded: HostArray): void {
  copyRows(data, layout.columns, padded, strideOf(layout), data.length / layout.columns);
}

/** Rows go up this many elements at a time, which bounds the copies that we and the browser make of a data set. */
const UPLOAD_ELEMENTS = 2 ** 20;

/** `data` as a GPU takes it: padded, and in parts that each go to a `row`. A part lasts until the next is asked for. */
export function* paddedParts(
  layout: BufferLayout,
  data: HostArray,
  firstRow: number,
): Generator<{ row: number; padded: Float32Array | Uint8Array }> {
  const rows = rowsToWrite(layout, data, firstRow);
  const stride = strideOf(layout);
  const Elements = layout.type === 'uint8' ? Uint8Array : Float32Array;
  const partRows = Math.min(rows, Math.ceil(UPLOAD_ELEMENTS / stride));
  const scratch = data instanceof Elements && stride === layout.columns ? undefined : new Elements(partRows * stride);
  for (let row = 0; row < rows; row += partRows) {
    const count = Math.min(partRows, rows - row);
    const part = data.subarray(row * layout.columns, (row + count) * layout.columns);
    if (scratch) padRows(layout, part, scratch);
    yield { row: firstRow + row, padded: scratch?.subarray(0, count * stride) ?? (part as Float32Array | Uint8Array) };
  }
}

export function withoutPadding(
  layout: BufferLayout,
  padded: Float32Array,
  values = new Float32Array(layout.rows * layout.columns),
): Float32Array<ArrayBuffer> {
  copyRows(padded, strideOf(layout), values, layout.columns, layout.rows);
  return values;
}

export function requireReadable(layout: BufferLayout): void {
  if (layout.type !== 'float32') throw new HomegradError('internal', `a ${layout.type} buffer cannot be read back`);
}

/**
 * The buffer that the host gave for `slot`. Kernels have their shapes baked in and check nothing, so it must be among
 * the device's `live` buffers and laid out as they expect.
 */
export function boundBuffer<T extends DeviceBuffer>(
  slot: ProgramBuffer,
  buffers: ReadonlyMap<string, DeviceBuffer>,
  live: ReadonlySet<T>,
): T {
  const whole = buffers.get(slot.name);
  const buffer = (whole?.shards?.[slot.shard] ?? whole) as T | undefined;
  if (!whole || !buffer || !live.has(buffer)) {
    throw new HomegradError('internal', `the program needs a live buffer of this device for "${slot.name}"`);
  }
  const [wanted, given] = [slot.layout, whole.layout];
  const sameRows = wanted.growable || (given.rows === wanted.rows && given.height === wanted.height);
  if (!sameRows || given.type !== wanted.type || given.columns !== wanted.columns || given.width !== wanted.width) {
    throw new HomegradError('internal', `"${slot.name}" must be ${describe(wanted)} but is ${describe(given)}`);
  }
  return buffer;
}

/** The item that a program refers to by index. */
export function itemAt<T>(items: readonly T[], index: number): T {
  const item = items[index];
  if (item === undefined) throw new HomegradError('internal', `a program refers to item ${index} of ${items.length}`);
  return item;
}

export function disposedError(what: string): HomegradError {
  return new HomegradError('disposed', `this ${what} has been disposed of`);
}

function describe({ type, rows, columns }: BufferLayout): string {
  return `${type}[${rows}, ${columns}]`;
}
