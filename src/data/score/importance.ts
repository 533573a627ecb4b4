// Runs a model on the shuffled inputs that core/data/score/importance.h asks for.

import { loadCore } from '../../base/core/load.js';
import type { RequestOf } from '../../base/core/module.js';
import type { FloatTensor, Model } from '../../index.js';
import { pause, type Work } from '../work.js';
import { floatRows } from './baselines.js';
import type { Importance } from './types.js';

/** The rise in log loss, or in mean squared error, for each input, largest first. */
export async function permutationImportance(
  model: Model,
  x: FloatTensor,
  plan: RequestOf<'pipeline', 'startImportance'>,
  { signal }: Work,
): Promise<Importance[]> {
  const core = await loadCore('pipeline');
  const rows = core.call('startImportance', plan);
  let step = core.call('advanceImportance', floatRows(x, rows));
  while (step.x) {
    await pause(signal);
    const { data } = await model.predict({ shape: [rows.length, x.shape[1]], data: step.x });
    step = core.call('advanceImportance', data);
  }
  return step.importance ?? [];
}
