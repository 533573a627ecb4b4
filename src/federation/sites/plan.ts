// The plan that all sites train by, and the model that comes of it.

import { sharedCore } from '../../base/core/shared.js';
import type { Model, ModelOptions } from '../../index.js';
import type { DataTask, Outline, SiteOptions, TrainingPlan } from './types.js';

/** `sums` adds up the sites' statistics. Rejects with `invalidData`, and the cause, if they leave nothing to learn. */
export async function agreePlan(task: DataTask, outline: Outline, sums: Float64Array): Promise<TrainingPlan> {
  return (await sharedCore('sites')).call('agreePlan', { task, outline, sums });
}

/** The plan of a task that declares everything, which needs no site. */
export async function declaredPlan(task: DataTask): Promise<TrainingPlan | undefined> {
  const core = await sharedCore('sites');
  const outline = core.call('declaredOutline', { task });
  if (!outline || core.call('sumsLength', { task, outline }) > 0) return undefined;
  return agreePlan(task, outline, new Float64Array());
}

/** The model that takes raw data: this one, or a new one where it is only the head of a backbone. */
export async function finishModel(
  { preprocessing }: TrainingPlan,
  model: Model,
  options: ModelOptions & Pick<SiteOptions, 'backbone'> = {},
): Promise<Model> {
  if (preprocessing?.kind !== 'photos') return model;
  return (await import('./survey/photos.js')).complete(preprocessing, model, options);
}
