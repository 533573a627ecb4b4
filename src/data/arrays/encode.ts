// What an arrays model keeps, and how it is given arrays and scored on them.

import { sharedCore } from '../../base/core/shared.js';
import { type Dataset, HomegradError, type Model, type Tensor } from '../../index.js';
import type { DataWarning, WorkOptions } from '../problem.js';
import { type Baselines, predictBaselines, scoreClasses, scoreValues } from '../score.js';
import { filledBaselines } from '../score/baselines.js';
import { applyScaling, type Scaling, takeRows, unscale, widthOf } from './scaling.js';
import type { ArraysReport } from './types.js';

/** As core/data/arrays/channels.h numbers the distances. */
const WILD = 2;

/** An arrays model's `preprocessing`. */
export type ArraysPreprocessing = {
  kind: 'arrays';
  version: 1 | 2;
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

/** With the rows that are far outside what was learnt. */
export async function encodeInputs(
  x: Tensor,
  rows: Int32Array,
  { input, x: scaling }: Pick<ArraysPreprocessing, 'input' | 'x'>,
  work: WorkOptions,
): Promise<{ inputs: Tensor; distances: Uint8Array; warnings: DataWarning[] }> {
  const { values, distances } = scaling
    ? await applyScaling(x, rows, scaling, work)
    : { values: takeRows(x, rows, Uint8Array), distances: new Uint8Array(rows.length) };
  const warnings = (await sharedCore('pipeline')).call('farExampleWarnings', { distances, rows, isTarget: false });
  return { inputs: { shape: [rows.length, ...input], data: values }, distances, warnings };
}

/** The part without the examples that have a wild answer. */
export async function withoutWildAnswers(
  part: Part,
  scaling: Scaling | undefined,
  work: WorkOptions,
  warnings: DataWarning[],
): Promise<Part> {
  if (!scaling?.fences) return part;
  const { distances } = await applyScaling(part.y, part.rows, scaling, work);
  warnings.push(
    ...(await sharedCore('pipeline')).call('farExampleWarnings', { distances, rows: part.rows, isTarget: true }),
  );
  const isTame = (_: number, i: number): boolean => distances[i] !== WILD;
  return { ...part, rows: part.rows.filter(isTame), positions: part.positions?.filter(isTame) };
}

async function encodeTargets({ y, rows }: Part, scaling: Scaling | undefined, work: WorkOptions): Promise<Tensor> {
  return scaling
    ? { shape: [rows.length, widthOf(y)], data: (await applyScaling(y, rows, scaling, work)).values }
    : { shape: [rows.length], data: takeRows(y, rows, Int32Array) };
}

export async function encodePart(
  part: Part,
  preprocessing: Pick<ArraysPreprocessing, 'input' | 'x' | 'y'>,
  work: WorkOptions,
  warnings: DataWarning[] = [],
): Promise<Dataset> {
  const encoded = await encodeInputs(part.x, part.rows, preprocessing, work);
  warnings.push(...encoded.warnings);
  return { x: encoded.inputs, y: await encodeTargets(part, preprocessing.y, work) };
}

export async function scoreRows(
  model: Model,
  preprocessing: ArraysPreprocessing,
  { x, y, rows, positions = rows }: Part,
  work: WorkOptions,
): Promise<ArraysReport> {
  const { inputs, warnings } = await encodeInputs(x, rows, preprocessing, work);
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
          model: await unscale(own, scaling),
          trivial: await unscale(trivial, scaling),
          linear: linear && (await unscale(linear, scaling)),
        },
        work,
      )
    : await scoreClasses(takeRows(y, rows, Int32Array), model.labels ?? [], { model: own, trivial, linear }, work);
  return { ...score, positions, warnings };
}
