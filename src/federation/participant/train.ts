// One round of local training: the options of `fit` that the agreed task allows, and the update that comes of it.

import { sharedCore } from '../../base/core/shared.js';
import { HomegradError, type Model, type PrivacyBudget } from '../../index.js';
import type { Adopted, TrainingPlan } from '../sites/types.js';
import type { CheckedTask } from '../types.js';
import { messageOf } from '../waiting.js';
import { flatten, type WeightLayout } from '../weights.js';
import { type FromCoordinator, invalidMessage, type Received } from '../wire.js';
import { privacyFor } from './spending.js';

export type TrainRequest = Received<FromCoordinator, 'train'>;

/** All that a participant trains with, and has agreed to. */
export interface TrainingSetup {
  task: CheckedTask;
  plan: TrainingPlan;
  rows: Adopted;
  budget: PrivacyBudget | undefined;
}

/** The plan comes from the coordinator, so only these are taken from it, and the task has the last word. */
export function agreedFit({ task, plan }: Pick<TrainingSetup, 'task' | 'plan'>): TrainingPlan['fit'] {
  const { epochs, batchSize, optimizer, clipNorm } = plan.fit;
  return { epochs, batchSize, optimizer, clipNorm, ...task.fit };
}

const diverged = (sign: string): HomegradError =>
  invalidMessage(`training diverged, and ${sign}; the task needs a lower learning rate`);

/** Trains a model that has the request's weights. Rejects with `invalidMessage` if training diverged. */
export async function trainOnce(
  setup: TrainingSetup,
  request: TrainRequest,
  { model, layout, signal }: { model: Model; layout: WeightLayout; signal: AbortSignal },
): Promise<{ update: Float32Array; weight: number }> {
  const { task, rows, budget } = setup;
  const { strategy } = task;
  if (task.privacy && !budget) throw new HomegradError('internal', 'a private task came with no budget');
  const fit = agreedFit(setup);
  const proximal = request.mu ?? (strategy.type === 'fedProx' ? strategy.mu : fit.optimizer.proximal);
  const optimizer = { ...fit.optimizer, proximal, learningRate: request.learningRate ?? fit.optimizer.learningRate };
  const plan = { ...fit, round: request.round, examples: rows.weight };
  const { privacy, worth } = budget ? await privacyFor(budget, task, plan) : { privacy: undefined, worth: 1 };
  const weight = Math.max(1, Math.round(worth * Math.min(task.maxExamples, rows.weight)));
  const options = { ...fit, optimizer, privacy, resetOptimizer: true, doctor: false, signal };
  const { findings } = await model.fit(rows.train, options);
  if (findings.some(({ code }) => code === 'diverged')) throw diverged('its update holds a NaN or an infinity');
  const trained = flatten(layout, await model.getWeights());
  const core = await sharedCore('federation');
  try {
    return { update: core.call('localUpdate', { before: request.payload, after: trained }), weight };
  } catch (error) {
    throw diverged(messageOf(error));
  }
}

/**
 * A secret part of `weight`, above 0. With it in place of the weight, a second secure sum from the same weights
 * differs from the first by an unknown part of every member's update, and not by just those who came or went.
 */
export function blurWeight(weight: number): number {
  return ((1 + crypto.getRandomValues(new Uint16Array(1))[0]) / 2 ** 16) * weight;
}
