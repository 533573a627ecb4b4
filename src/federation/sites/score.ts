// Scores a model as sums, so that the sites' scores add up. core/federated/sites/scores.h lays them out.

import { sharedCore } from '../../base/core/shared.js';
import { rowsOf } from '../../engine/dataset.js';
import type { Model, ModelData, Tensor } from '../../index.js';
import type { RoundScore, TrainingPlan } from './types.js';

export const SCORE_LENGTH = 8;

export const countOf = (examples: ModelData | undefined): number => Number(rowsOf(examples?.x) ?? 0);

/** Zeros for no examples, and for a model that has diverged. */
export async function scoreSums(model: Model, examples: ModelData | undefined): Promise<Float64Array> {
  if (!examples) return new Float64Array(SCORE_LENGTH);
  const { x, y, lengths, initialState } = examples;
  const { loss, accuracy, outputs } = await model.evaluate(examples);
  // Several outputs have no one unit, and the padding of a sequence is no answer.
  const amounts = accuracy === undefined &&
    !outputs &&
    !lengths && {
      actual: new Float32Array((y as Tensor).data),
      predicted: (await model.predict(x, { initialState })).data,
    };
  return (await sharedCore('sites')).call('sumRoundScore', {
    examples: countOf(examples),
    loss,
    accuracy,
    ...amounts,
  });
}

/** Gives nothing if no site scored. */
export async function readScore({ preprocessing }: TrainingPlan, sums: Float64Array): Promise<RoundScore | undefined> {
  return (await sharedCore('sites')).call('readRoundScore', { sums, preprocessing }) ?? undefined;
}
