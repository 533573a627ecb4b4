// Spreads a privacy budget over the rounds. Each round plans from what is left, so a reload or a late start needs no care.

import { type FitOptions, HomegradError, type PrivacyBudget } from '../../index.js';
import { memoryBudget } from '../../engine/privacy/memory.js';
import type { CheckedTask } from '../types.js';

/** A budget counts as spent when it would need this many times the noise that it needed when it was new. */
const MOST_NOISE = 4;
/** Up to this many times the noise of the task's own limit, an update counts in full. The noisy figures cost less. */
const ORDINARY_NOISE = 1.25;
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

/**
 * The `privacy` of one round's `fit`, and the part of its weight that the update deserves. `examples` is the noisy count.
 * A lower limit than the task's needs more noise, which at full weight would spoil everyone's model. So the update is
 * weighed by the inverse of its variance.
 */
export async function privacyFor(
  budget: PrivacyBudget,
  task: CheckedTask,
  { round, examples, epochs, batchSize }: { round: number; examples: number; epochs: number; batchSize: number },
): Promise<{ privacy: FitOptions['privacy']; worth: number }> {
  await requireEnough(budget, task, round);
  const [sampleRate, steps] = [Math.min(1, batchSize / examples), epochs * Math.ceil(examples / batchSize)];
  const noiseMultiplier = await budget.noiseFor({ sampleRate, steps: roundsFrom(task, round) * steps });
  const usual = await memoryBudget(task.privacy ?? budget).noiseFor({ sampleRate, steps: task.rounds * steps });
  return {
    privacy: { budget, noiseMultiplier, clipNorm: task.privacy?.clipNorm, examples },
    worth: Math.min(1, (ORDINARY_NOISE * usual) / noiseMultiplier) ** 2,
  };
}
