// What an arrays model keeps, and how it is given arrays and scored on them.

import { type Dataset, HomegradError, type Model, type Tensor } from '../../index.js';
import type { DataWarning, WorkOptions } from '../problem.js';
import { type Baselines, predictBaselines, scoreClasses, scoreValues } from '../score.js';
import { filledBaselines } from '../score/baselines.js';
import { applyScaling, type Scaling, takeRows, widthOf } from './scaling.js';
import type { ArraysReport } from './types.js';

/** An arrays model's `preprocessing`. */
export type ArraysPreprocessing = {
  kind: 'arrays';
  version: 1;
  /** One example as the user's array has it, and as the network takes it. */
  shape: number[];
  input: number[];
  /** Left out for pixels, which stay bytes. */
  x?: Scaling;
  /** Only for a regression. */
  y?: Scaling;
  baselines: Baselines;
  /** Nothing here was fitted to the examples. */
  declared?: true;
};

/** Some rows of a pair of arrays. `y` holds positions among the labels, or values in the user's units. */
export interface Part {
  x: Tensor;
  y: Tensor;
  rows: Int32Array;
  /** What the report calls those rows, where that is not `rows`. */
  positions?: Int32Array;
}

export const classesIn = ({ y, rows }: Part): Int32Array => rows.map((row) => y.data[row]);

export function checkShape(x: Tensor, shape: readonly number[]): void {
  const sizes = (example: readonly number[]): string => example.filter((size) => size !== 1).join();
  if (sizes(x.shape.slice(1)) !== sizes(shape)) {
    const message = `expected inputs of the shape [${['n', ...shape].join(', ')}] but got [${x.shape.join(', ')}]`;
    throw new HomegradError('invalidData', `${message}; a single example needs a first axis too`);
  }
}

export function checkInputs(x: Tensor, { shape, x: scaling }: Pick<ArraysPreprocessing, 'shape' | 'x'>): DataWarning[] {
  checkShape(x, shape);
  if (!scaling && !(x.data instanceof Uint8Array)) {
    throw new HomegradError('invalidData', 'the model takes pixels from 0 to 255; give the inputs as uint8');
  }
  let missing = 0;
  if (x.data instanceof Float32Array)
    for (let i = 0; i < x.data.length; i++) if (!Number.isFinite(x.data[i])) missing++;
  const message = `${missing} of ${x.data.length} input values are NaN or infinite; each is taken as the training mean`;
  return missing > 0 ? [{ code: 'missingValues', message }] : [];
}

export async function encodeInputs(
  x: Tensor,
  rows: Int32Array,
  preprocessing: Pick<ArraysPreprocessing, 'input' | 'x'>,
  work: WorkOptions,
): Promise<Tensor> {
  const data = preprocessing.x ? await applyScaling(x, rows, preprocessing.x, work) : takeRows(x, rows, Uint8Array);
  return { shape: [rows.length, ...preprocessing.input], data };
}

async function encodeTargets({ y, rows }: Part, scaling: Scaling | undefined, work: WorkOptions): Promise<Tensor> {
  return scaling
    ? { shape: [rows.length, widthOf(y)], data: await applyScaling(y, rows, scaling, work) }
    : { shape: [rows.length], data: takeRows(y, rows, Int32Array) };
}

export async function encodePart(
  part: Part,
  preprocessing: Pick<ArraysPreprocessing, 'input' | 'x' | 'y'>,
  work: WorkOptions,
): Promise<Dataset> {
  return {
    x: await encodeInputs(part.x, part.rows, preprocessing, work),
    y: await encodeTargets(part, preprocessing.y, work),
  };
}

export function unscale(values: ArrayLike<number>, { means, scales }: Scaling): Float64Array {
  return new Float64Array(values).map((value, i) => means[i % means.length] + value * scales[i % means.length]);
}

export async function scoreRows(
  model: Model,
  preprocessing: ArraysPreprocessing,
  { x, y, rows, positions = rows }: Part,
  work: WorkOptions,
): Promise<ArraysReport> {
  const inputs = await encodeInputs(x, rows, preprocessing, work);
  const own = (await model.predict(inputs)).data as Float32Array;
  const baselines = await filledBaselines(
    preprocessing.baselines,
    await encodeTargets({ x, y, rows }, preprocessing.y, work),
  );
  const { trivial, linear } = await predictBaselines(baselines, inputs, work);
  const scaling = preprocessing.y;
  const score = scaling
    ? await scoreValues(
        takeRows(y, rows, Float32Array),
        widthOf(y),
        {
          model: unscale(own, scaling),
          trivial: unscale(trivial, scaling),
          linear: linear && unscale(linear, scaling),
        },
        work,
      )
    : await scoreClasses(takeRows(y, rows, Int32Array), model.labels ?? [], { model: own, trivial, linear }, work);
  return { ...score, positions, warnings: [] };
}
