// The trivial and the linear model that every score stands beside.

import type { Tensor } from '../../base/types/model.js';
import { loadCore } from '../../base/core/load.js';
import type { WorkOptions } from '../problem.js';
import { breather, type Work } from '../work.js';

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

/** Nine digits keep all that the inputs hold, in half the text. */
const shortened = ({ buffer }: Uint8Array): number[] =>
  Array.from(new Float64Array(buffer), (value) => Number(value.toPrecision(9)));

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
  const [core, breathe, [rows]] = [await loadCore('score'), breather(work), x.shape];
  const features = x.data.length / rows;
  const request = { rows, features, classes, outputs: classes ?? y.data.length / rows };
  const { value, blobs } = core.call<Baselines>('startBaselines', request, [floats(y, 0, y.data.length)]);
  const chosen = new Int32Array(blobs[0].buffer);
  if (chosen.length === 0) return value;

  const sample = new Float32Array(chosen.length * features);
  chosen.forEach((row, i) => sample.set(x.data.subarray(row * features, (row + 1) * features), i * features));
  await breathe();
  core.call('startLinear', {}, [sample]);
  for (;;) {
    await breathe();
    const { value: finished, blobs: parts } = core.call<boolean>('advanceLinear', { work: SLICE });
    if (finished) return { ...value, linear: { weights: shortened(parts[0]), bias: shortened(parts[1]) } };
  }
}

/** For a model that may keep nothing of its rows. `width` counts its classes or outputs. */
export function blankBaselines(task: Baselines['task'], width: number): Baselines {
  return { task, trivial: new Array<number>(width).fill(task === 'classes' ? 1 / width : 0), blank: true };
}

/** An even guess is too easy to beat, so blank baselines learn the shares or the means of the scored answers. */
export async function filledBaselines(baselines: Baselines, y: Tensor): Promise<Baselines> {
  if (!baselines.blank || y.shape[0] === 0) return baselines;
  const outputs = baselines.trivial.length;
  const request = {
    rows: y.shape[0],
    features: 1,
    classes: baselines.task === 'classes' ? outputs : undefined,
    outputs,
  };
  return (await loadCore('score')).call<Baselines>('startBaselines', request, [floats(y, 0, y.data.length)]).value;
}

/** The baselines' answers, as `scoreClasses` and `scoreValues` take them, in the units of the `y` that they were fitted to. */
export async function predictBaselines(
  { task, trivial, linear }: Baselines,
  x: Tensor,
  work: Work = {},
): Promise<{ trivial: Float64Array; linear?: Float64Array }> {
  const answers = { trivial: Float64Array.from(trivial) };
  if (!linear) return answers;
  const [core, breathe, [rows]] = [await loadCore('score'), breather(work), x.shape];
  const [features, step] = [x.data.length / rows, Math.ceil(SLICE / (linear.weights.length || 1))];
  const model = [Float64Array.from(linear.weights), Float64Array.from(linear.bias)];
  const predicted = new Float64Array(rows * trivial.length);
  for (let row = 0; row < rows; row += step) {
    const part = floats(x, row * features, (row + step) * features);
    const [{ buffer }] = core.call('predictLinear', { task, features }, [...model, part]).blobs;
    predicted.set(new Float64Array(buffer), row * trivial.length);
    await breathe();
  }
  return { ...answers, linear: predicted };
}
