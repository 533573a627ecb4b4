// The trivial and the linear model that every score stands beside.

import type { Tensor } from '../../base/types/model.js';
import { loadCore } from '../../base/core/load.js';
import { timed } from '../../base/stages.js';
import type { WorkOptions } from '../problem.js';
import { breather, finished, type Work } from '../work.js';

/** Plain JSON, so that a model can keep it in its `preprocessing`. */
export interface Baselines {
  task: 'classes' | 'values';
  /** The class shares, or the mean of each output. */
  trivial: number[];
  /** Weights are `[outputs, features]`. Left out where there would be more than 2^18. */
  linear?: { weights: number[]; bias: number[] };
  /** Nothing was fitted, since the rows were private or elsewhere. `evaluate` takes `trivial` from the rows it scores. */
  blank?: true;
}

/** The multiplications between two looks at the clock. */
const SLICE = 2 ** 22;

function floats({ data }: Tensor, first: number, end: number): Float32Array {
  const part = data.subarray(first, end);
  return part instanceof Float32Array ? part : new Float32Array(part);
}

/** Some examples of a tensor, one after another. */
export function floatRows({ shape, data }: Tensor, rows: Int32Array): Float32Array {
  const width = data.length / shape[0];
  const taken = new Float32Array(rows.length * width);
  rows.forEach((row, i) => taken.set(data.subarray(row * width, (row + 1) * width), i * width));
  return taken;
}

/** Nine digits keep all that the inputs hold, in half the text. */
const shortened = (values: Float64Array): number[] => Array.from(values, (value) => Number(value.toPrecision(9)));

/** Options of `fitBaselines`. @checked */
export interface BaselineOptions extends WorkOptions {
  /** How many classes `y` numbers. Default: none, for a regression. */
  classes?: number | undefined;
}

/**
 * Fits both baselines to training examples, each of which is taken as a flat list. With `classes`, `y` holds labels.
 * The linear model scales its inputs, and sees an even sample of at most 50,000 examples and 2^23 values.
 */
export async function fitBaselines(
  { x, y }: { x: Tensor; y: Tensor },
  { classes, ...work }: BaselineOptions = {},
): Promise<Baselines> {
  const [core, [rows]] = [await loadCore('pipeline'), x.shape];
  const [features, outputs] = [x.data.length / rows || 0, classes ?? (y.data.length / rows || 0)];
  const isClassifier = classes !== undefined;
  const request = { y: floats(y, 0, y.data.length), rows, features, outputs, isClassifier };
  const { sample: chosen, trivial } = core.call('startBaselines', request);
  const baselines: Baselines = { task: isClassifier ? 'classes' : 'values', trivial };
  if (chosen.length === 0) return baselines;

  const { weights, bias } = await timed('baselines', () => {
    core.call('startLinear', floatRows(x, chosen));
    return finished(() => core.call('advanceLinear', SLICE), work);
  });
  return { ...baselines, linear: { weights: shortened(weights), bias: shortened(bias) } };
}

/** For a model that may keep nothing of its rows. `width` counts its classes or outputs. */
export function blankBaselines(task: Baselines['task'], width: number): Baselines {
  return { task, trivial: new Array<number>(width).fill(task === 'classes' ? 1 / width : 0), blank: true };
}

/** An even guess is too easy to beat, so blank baselines learn the shares or the means of the scored answers. */
export async function filledBaselines(baselines: Baselines, y: Tensor): Promise<Baselines> {
  if (!baselines.blank || y.shape[0] === 0) return baselines;
  const { task } = baselines;
  const sizes = { rows: y.shape[0], features: 1, outputs: baselines.trivial.length, isClassifier: task === 'classes' };
  const { trivial } = (await loadCore('pipeline')).call('startBaselines', { y: floats(y, 0, y.data.length), ...sizes });
  return { task, trivial };
}

/** The baselines' answers, as `scoreClasses` and `scoreValues` take them, in the units of the `y` that they were fitted to. */
export async function predictBaselines(
  { task, trivial, linear }: Baselines,
  x: Tensor,
  work: Work = {},
): Promise<{ trivial: Float64Array; linear?: Float64Array }> {
  const answers = { trivial: Float64Array.from(trivial) };
  if (!linear) return answers;
  const [core, breathe, [rows]] = [await loadCore('pipeline'), breather(work), x.shape];
  const [features, step] = [x.data.length / rows, Math.ceil(SLICE / (linear.weights.length || 1))];
  const model = { weights: Float64Array.from(linear.weights), bias: Float64Array.from(linear.bias) };
  const predicted = new Float64Array(rows * trivial.length);
  for (let row = 0; row < rows; row += step) {
    const part = floats(x, row * features, (row + step) * features);
    const request = { ...model, isClassifier: task === 'classes', x: part, features };
    predicted.set(core.call('predictLinear', request), row * trivial.length);
    await breathe();
  }
  return { ...answers, linear: predicted };
}
