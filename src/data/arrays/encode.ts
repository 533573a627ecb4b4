// What an arrays model keeps, and how it is given arrays and scored on them.

import { sharedCore } from '../../base/core/shared.js';
import type { Dataset, Model, Tensor } from '../../index.js';
import type { Pipeline } from '../dataset.js';
import type { DataWarning, WorkOptions } from '../problem.js';
import { type Baselines, predictBaselines } from '../score.js';
import { filledBaselines } from '../score/baselines.js';
import { scoreAnswers } from '../score/metrics.js';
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
  /** For each of those rows, a number that it shares with its copies. */
  groups?: Int32Array | undefined;
}

export function checkInputs(core: Pipeline, x: Tensor, rules: Pick<ArraysPreprocessing, 'shape' | 'x'>): DataWarning[] {
  const { shape, data } = x;
  let missing = 0;
  if (data instanceof Float32Array) for (let i = 0; i < data.length; i++) if (!Number.isFinite(data[i])) missing++;
  const lacksBytes = !rules.x && !(data instanceof Uint8Array);
  return core.call('checkArrayInputs', { shape, expected: rules.shape, lacksBytes, missing });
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
  return {
    ...part,
    rows: part.rows.filter(isTame),
    positions: part.positions?.filter(isTame),
    groups: part.groups?.filter(isTame),
  };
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
  { x, y, rows, positions = rows, groups }: Part,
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
  const inUnits = async (outputs: Float32Array | Float64Array) => (scaling ? unscale(outputs, scaling) : outputs);
  const answers = {
    model: await inUnits(own),
    trivial: await inUnits(trivial),
    linear: linear && (await inUnits(linear)),
  };
  const actual = scaling ? takeRows(y, rows, Float32Array) : takeRows(y, rows, Int32Array);
  const score = await scoreAnswers(actual, scaling ? widthOf(y) : (model.labels ?? []), { ...answers, groups }, work);
  return { ...score, positions, warnings };
}
