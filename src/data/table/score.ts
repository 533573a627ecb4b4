// Runs a table's model and its baselines on encoded rows, and scores what they say.

import type { FloatTensor, Model } from '../../index.js';
import { type Importance, predictBaselines, type Score } from '../score.js';
import { permutationImportance } from '../score/importance.js';
import { scoreAnswers } from '../score/metrics.js';
import type { Work } from '../work.js';
import { inUnits } from './encoder.js';
import type { TablePreprocessing } from './learn-types.js';

/** Encoded rows, with their true labels or values. */
export interface TestSet {
  x: FloatTensor;
  actual: Int32Array | Float64Array;
  groups: Int32Array | undefined;
}

/** Each is `[rows, width]`: probabilities, or values in the target's units. */
export type Answers = Record<'model' | 'trivial', Float64Array> & { linear?: Float64Array };

export async function predictWithBaselines(
  model: Model,
  preprocessing: TablePreprocessing,
  x: FloatTensor,
  work: Work,
): Promise<Answers> {
  const { trivial, linear } = await predictBaselines(preprocessing.baselines, x, work);
  const { data } = await model.predict(x);
  return {
    model: await inUnits(preprocessing, data),
    trivial: await inUnits(preprocessing, trivial),
    linear: linear && (await inUnits(preprocessing, linear)),
  };
}

export function scorePredictions(
  { actual, groups }: Omit<TestSet, 'x'>,
  labels: readonly string[] | undefined,
  answers: Answers,
  work: Work,
): Promise<Score> {
  return scoreAnswers(actual, labels ?? 1, { ...answers, groups }, work);
}

export function importanceOf(
  model: Model,
  { inputs, target: { mean = 0, scale = 1 } }: TablePreprocessing,
  { x, actual, groups, widths }: TestSet & { widths: number[] },
  work: Work,
): Promise<Importance[]> {
  const truth = actual instanceof Int32Array ? { classes: actual } : { values: actual.map((y) => (y - mean) / scale) };
  return permutationImportance(model, x, { names: inputs.map(({ name }) => name), widths, groups, ...truth }, work);
}
