// Spreads a privacy budget over the rounds. Each round plans from what is left, so a reload or a late start needs no care.

import { type FitOptions, HomegradError, type PrivacyBudget } from '../../index.js';
import { memoryBudget } from '../../privacy/memory.js';
import type { CheckedTask } from '../types.js';

/** A budget counts as spent when it would need this many times the noise that it needed when it was new. */
const MOST_NOISE = 4;
const ONE_RELEASE = { sampleRate: 1, steps: 1 };

const roundsFrom = (task: CheckedTask, round: number): number => Math.max(1, task.rounds - round + 1);

/** Crumbs of a budget can always buy an update, but one of pure noise, which would spoil everyone's model. */
export async function requireEnough(budget: PrivacyBudget, task: CheckedTask, round: number): Promise<void> {
  const epsilon = Math.min(budget.epsilon, task.privacy?.epsilon ?? Infinity);
  const whole = memoryBudget({ epsilon, delta: budget.delta });
  const now = await budget.noiseFor({ ...ONE_RELEASE, steps: roundsFrom(task, round) });
  if (now <= MOST_NOISE * (await whole.noiseFor({ ...ONE_RELEASE, steps: task.rounds }))) return;
  throw new HomegradError('budgetSpent', 'too little of the privacy budget is left for a useful update');
}

/** The `privacy` of one round's `fit`. `examples` is the noisy count. */
export async function privacyFor(
  budget: PrivacyBudget,
  task: CheckedTask,
  { round, examples, epochs, batchSize }: { round: number; examples: number; epochs: number; batchSize: number },
): Promise<FitOptions['privacy']> {
  await requireEnough(budget, task, round);
  const steps = roundsFrom(task, round) * epochs * Math.ceil(examples / batchSize);
  const noiseMultiplier = await budget.noiseFor({ sampleRate: Math.min(1, batchSize / examples), steps });
  return { budget, noiseMultiplier, clipNorm: task.privacy?.clipNorm, examples };
}
