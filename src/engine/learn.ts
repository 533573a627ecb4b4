// One call of learn.

import type { DetailedMetrics } from '../base/types/results.js';
import type { Job } from './job.js';
import { collectMetrics } from './sweeps.js';

/** Runs a job of `learn`. If that leaves a value that is not finite, it is undone and its loss is NaN. */
export async function learnIfFinite(job: Job): Promise<DetailedMetrics> {
  const { core, state } = job.engine;
  const { result, isUndone } = await state.guard(job.corrects ? 'weights' : 'all', () => collectMetrics(job));
  if (!isUndone) return result;
  core.call('undoLearning');
  return { ...result, loss: NaN };
}
