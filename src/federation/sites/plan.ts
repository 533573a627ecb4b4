// The plan that all sites train by, and the model that comes of it.

import type { GraphSpec } from '../../base/types/spec.js';
import type { PhotoPreprocessing } from '../../data/photos/report.js';
import type { Model, ModelOptions } from '../../index.js';
import type { PlanDraft } from './kind.js';
import { kindOf } from './kinds/registry.js';
import { checkOutputs } from './outline.js';
import { poolSums } from './statistics.js';
import { outputsOf } from './task-data.js';
import type { DataTask, Outline, TrainingPlan, SiteOptions } from './types.js';

/** Nobody knows a table's width before the sites agree, so the task's spec takes whatever it comes to. */
function specFor(task: DataTask, draft: PlanDraft): GraphSpec {
  const { data, spec } = task;
  if (!spec || data.kind === 'tensors') return draft.spec;
  checkOutputs(task, draft.labels, outputsOf(draft.spec));
  return { ...spec, input: draft.spec.input } as GraphSpec;
}

/** `sums` adds up the sites' statistics. Rejects with `invalidData`, and the cause, if they leave nothing to learn. */
export async function agreePlan(task: DataTask, outline: Outline, sums: Float64Array): Promise<TrainingPlan> {
  const draft = await (await kindOf(task)).plan(task, outline, await poolSums(task, outline, sums));
  const given = Object.entries<unknown>(task.fit ?? {}).filter(([, value]) => value !== undefined);
  const { labels, preprocessing } = draft;
  return {
    version: 1,
    spec: specFor(task, draft),
    fit: { ...draft.fit, ...Object.fromEntries(given) },
    ...(labels && { labels }),
    ...(preprocessing && { preprocessing: task.privacy ? { ...preprocessing, declared: true } : preprocessing }),
    ...(outline.votes && { votes: outline.votes }),
    warnings: [...outline.warnings, ...draft.warnings],
  };
}

/** The model that takes raw data: this one, or a new one where it is only the head of a backbone. */
export async function finishModel(
  { preprocessing }: TrainingPlan,
  model: Model,
  options: ModelOptions & Pick<SiteOptions, 'backbone'> = {},
): Promise<Model> {
  if (preprocessing?.['kind'] !== 'photos') return model;
  return (await import('./kinds/photos.js')).complete(preprocessing as PhotoPreprocessing, model, options);
}
