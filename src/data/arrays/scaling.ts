// Takes rows from arrays, and has the core measure and scale them. core/data/arrays/channels.h has the transforms.

import { loadCore } from '../../base/core/load.js';
import type { ReplyOf } from '../../base/core/module.js';
import { sharedCore } from '../../base/core/shared.js';
import type { Tensor } from '../../index.js';
import { evenSample } from '../columns/columns.js';
import type { Pipeline } from '../dataset.js';
import type { WorkOptions } from '../problem.js';
import { breather, type Work } from '../work.js';

/** The values that one call of the core takes, and about those that decide which are wild. */
const [SLICE, SAMPLE] = [2 ** 18, 2 ** 20];

/** A transform for each channel. With a `plane` above 1 the channels come first, each that many values long. */
export type Scaling = ReplyOf<'pipeline', 'fitChannels'>;
export type Channels = Pick<ReplyOf<'pipeline', 'arrayLayout'>, 'channels' | 'plane'>;

/** How the network takes one example. */
export async function layoutOf({ shape, data }: Tensor): Promise<ReplyOf<'pipeline', 'arrayLayout'>> {
  return (await sharedCore('pipeline')).call('arrayLayout', {
    shape: shape.slice(1),
    isBytes: data instanceof Uint8Array,
  });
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

export async function* slices(tensor: Tensor, rows: Int32Array, work: Work): AsyncGenerator<Float32Array> {
  const [breathe, count] = [breather(work), Math.ceil(SLICE / widthOf(tensor))];
  for (let first = 0; first < rows.length; first += count) {
    yield takeRows(tensor, rows.subarray(first, first + count), Float32Array);
    await breathe();
  }
}

/** Gives an instance of the core that holds the statistics of these rows. */
export async function measureChannels(
  tensor: Tensor,
  rows: Int32Array,
  { channels, plane }: Channels,
  work: WorkOptions,
): Promise<Pipeline> {
  const core = await loadCore('pipeline');
  const sample = takeRows(tensor, evenSample(rows, Math.ceil(SAMPLE / widthOf(tensor))), Float32Array);
  core.call('startChannels', { values: sample, channels, plane });
  for await (const values of slices(tensor, rows, work)) core.call('measureChannels', values);
  return core;
}

/** The rows, scaled and with their channels last, and how far each is from what was learnt. */
export async function applyScaling(
  tensor: Tensor,
  rows: Int32Array,
  scaling: Scaling,
  work: WorkOptions,
): Promise<{ values: Float32Array; distances: Uint8Array }> {
  const [core, width] = [await loadCore('pipeline'), widthOf(tensor)];
  core.call('useScaling', scaling);
  const scaled = { values: new Float32Array(rows.length * width), distances: new Uint8Array(rows.length) };
  let done = 0;
  for await (const values of slices(tensor, rows, work)) {
    const slice = core.call('scaleChannels', { values, examples: values.length / width });
    scaled.values.set(slice.values, done * width);
    scaled.distances.set(slice.distances, done);
    done += slice.distances.length;
  }
  return scaled;
}

/** A regression's outputs as bounded answers. */
export async function unscale(outputs: ArrayLike<number>, scaling: Scaling): Promise<Float64Array> {
  return (await sharedCore('pipeline')).call('invertChannels', { outputs: new Float32Array(outputs), scaling });
}
