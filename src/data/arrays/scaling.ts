// Takes rows from arrays, and standardises them through the core.

import { loadCore } from '../../base/core/load.js';
import type { ReplyOf } from '../../base/core/module.js';
import type { Tensor } from '../../index.js';
import type { WorkOptions } from '../problem.js';
import { breather } from '../work.js';

/** The values that one call of the core takes. */
const SLICE = 2 ** 18;

/** A mean and a scale for each channel. With a `plane` above 1 the channels come first, each that many values long. */
export interface Scaling {
  means: number[];
  scales: number[];
  plane: number;
}

export const widthOf = ({ shape, data }: { shape: readonly number[]; data: { length: number } }): number =>
  data.length / shape[0];
export const allRows = ({ shape }: { shape: readonly number[] }): Int32Array =>
  new Int32Array(shape[0]).map((_, i) => i);

export function takeRows<Data extends Tensor['data']>(
  tensor: Tensor,
  rows: Int32Array,
  Type: new (length: number) => Data,
): Data {
  const width = widthOf(tensor);
  const taken = new Type(rows.length * width);
  rows.forEach((row, i) => taken.set(tensor.data.subarray(row * width, (row + 1) * width), i * width));
  return taken;
}

async function* slices(tensor: Tensor, rows: Int32Array, work: WorkOptions): AsyncGenerator<Float32Array> {
  const [breathe, count] = [breather(work), Math.ceil(SLICE / widthOf(tensor))];
  for (let first = 0; first < rows.length; first += count) {
    yield takeRows(tensor, rows.subarray(first, first + count), Float32Array);
    await breathe();
  }
}

/** `moments` has each channel's count, mean and sum of squares about it. */
export async function measureChannels(
  tensor: Tensor,
  rows: Int32Array,
  { channels, plane }: { channels: number; plane: number },
  work: WorkOptions,
): Promise<ReplyOf<'data', 'measureChannels'>> {
  const core = await loadCore('data');
  let measured = core.call('measureChannels', {
    moments: new Float64Array(3 * channels),
    values: new Float32Array(),
    plane,
  });
  for await (const values of slices(tensor, rows, work))
    measured = core.call('measureChannels', { moments: measured.moments, values, plane });
  return measured;
}

export async function fitScaling(...request: Parameters<typeof measureChannels>): Promise<Scaling> {
  const { means, scales } = await measureChannels(...request);
  return { means: [...means], scales: [...scales], plane: request[2].plane };
}

/** The rows, standardised and with their channels last. */
export async function applyScaling(
  tensor: Tensor,
  rows: Int32Array,
  scaling: Scaling,
  work: WorkOptions,
): Promise<Float32Array> {
  const core = await loadCore('data');
  const figures = { means: Float64Array.from(scaling.means), scales: Float64Array.from(scaling.scales) };
  const scaled = new Float32Array(rows.length * widthOf(tensor));
  let filled = 0;
  for await (const values of slices(tensor, rows, work)) {
    scaled.set(core.call('standardizeChannels', { ...figures, plane: scaling.plane, values }), filled);
    filled += values.length;
  }
  return scaled;
}
