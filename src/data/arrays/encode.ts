// What an arrays model keeps, and how it is given arrays and scored on them.

import { HomegradError, type Model, type Tensor } from '../../index.js';
import type { DataWarning, WorkOptions } from '../problem.js';
import { type Baselines, predictBaselines, scoreClasses, scoreValues } from '../score.js';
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
};

export function checkInputs(x: Tensor, { shape, x: scaling }: Pick<ArraysPreprocessing, 'shape' | 'x'>): DataWarning[] {
  const sizes = (example: readonly number[]): string => example.filter((size) => size !== 1).join();
  if (sizes(x.shape.slice(1)) !== sizes(shape)) {
    const message = `expected inputs of the shape [${['n', ...shape].join(', ')}] but got [${x.shape.join(', ')}]`;
    throw new HomegradError('invalidData', `${message}; a single example needs a first axis too`);
  }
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
  recipe: Pick<ArraysPreprocessing, 'input' | 'x'>,
  work: WorkOptions,
): Promise<Tensor> {
  const data = recipe.x ? await applyScaling(x, rows, recipe.x, work) : takeRows(x, rows, Uint8Array);
  return { shape: [rows.length, ...recipe.input], data };
}

export function unscale(values: ArrayLike<number>, { means, scales }: Scaling): Float64Array {
  return new Float64Array(values).map((value, i) => means[i % means.length] + value * scales[i % means.length]);
}

/** `y` holds positions among the model's labels, or values in the user's units. */
export async function scoreRows(
  model: Model,
  recipe: ArraysPreprocessing,
  { x, y, rows }: { x: Tensor; y: Tensor; rows: Int32Array },
  work: WorkOptions,
): Promise<ArraysReport> {
  const inputs = await encodeInputs(x, rows, recipe, work);
  const own = (await model.predict(inputs)).data as Float32Array;
  const { trivial, linear } = await predictBaselines(recipe.baselines, inputs, work);
  const scaling = recipe.y;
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
  return { ...score, positions: rows, warnings: [] };
}
