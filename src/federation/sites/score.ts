// A score as sums, so that the sites' scores add up to that of all their held-out examples.

import { rowsOf } from '../../engine/dataset.js';
import type { Model, ModelData, Tensor } from '../../index.js';
import type { TrainingPlan, RoundScore } from './types.js';

/** The examples and their loss; those with a class and the right ones; those with an amount, then three means of it. */
export const SCORE_LENGTH = 8;

export const countOf = (examples: ModelData | undefined): number => Number(rowsOf(examples?.x) ?? 0);

/** The means of the squared error, the answer and its square, in the network's units. */
function amountsOf(actual: ArrayLike<number>, predicted: ArrayLike<number>): number[] {
  const sums = [0, 0, 0];
  for (let i = 0; i < actual.length; i++) {
    sums[0] += (predicted[i] - actual[i]) ** 2;
    sums[1] += actual[i];
    sums[2] += actual[i] ** 2;
  }
  return sums.map((sum) => sum / actual.length);
}

/** Zeros for no examples, and for a model that has diverged. */
export async function scoreSums(model: Model, examples: ModelData | undefined): Promise<Float64Array> {
  const sums = new Float64Array(SCORE_LENGTH);
  if (!examples) return sums;
  const { loss, accuracy, outputs } = await model.evaluate(examples);
  sums.set([1, loss]);
  if (accuracy !== undefined) sums.set([1, accuracy], 2);
  // Several outputs have no one unit, and the padding of a sequence is no answer.
  else if (!outputs && !examples.lengths) {
    const { data } = await model.predict(examples.x, { initialState: examples.initialState });
    const y = examples.y as Tensor;
    if (data.length === y.data.length) sums.set([1, ...amountsOf(y.data, data)], 4);
  }
  return sums.every(Number.isFinite) ? sums.map((mean) => mean * countOf(examples)) : sums.fill(0);
}

/** What one of the network's units is worth, where there is one target. */
function unitOf({ preprocessing }: TrainingPlan): number | undefined {
  const { target, y } = (preprocessing ?? {}) as { target?: { scale?: number }; y?: { scales: number[] } };
  return target?.scale ?? (y && y.scales.length > 1 ? undefined : (y?.scales[0] ?? 1));
}

/** Gives nothing if no site scored. */
export function readScore(plan: TrainingPlan, sums: Float64Array): RoundScore | undefined {
  const [examples, loss, classified, right, amounts, errors, answers, squares] = sums;
  if (!(examples >= 0.5) || !sums.every(Number.isFinite)) return undefined;
  const score: RoundScore = { examples: Math.round(examples), loss: loss / examples };
  if (classified >= 0.5) score.accuracy = Math.min(Math.max(right / classified, 0), 1);
  if (amounts >= 0.5 && errors >= 0) {
    const [spread, unit] = [squares - answers ** 2 / amounts, unitOf(plan)];
    if (spread > 1e-9 * squares) score.r2 = 1 - errors / spread;
    if (unit !== undefined) score.rmse = unit * Math.sqrt(errors / amounts);
  }
  return score;
}
