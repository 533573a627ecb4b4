// Tries a new task on one example of zeros, so that its organiser hears of a mistake before any participant does.

import { createModel, type FitOptions, HomegradError, type ModelSpec } from '../../index.js';
import { checkDelta } from '../../engine/privacy/accountant.js';
import { memoryBudget } from '../../engine/privacy/memory.js';
import type { CheckedTask } from '../types.js';
import { hasCode } from '../waiting.js';
import { HERE } from '../weights.js';

const SMALLEST: ModelSpec = { input: [1], layers: [{ type: 'dense', units: 1 }], loss: 'mse' };

const zeros = (shape: number[]) => ({ shape, data: new Int32Array(shape.reduce((size, axis) => size * axis, 1)) });

async function takeOneStep(spec: ModelSpec, options: FitOptions): Promise<void> {
  const model = await createModel(spec, HERE);
  try {
    const x = zeros([1, ...spec.input]);
    const { shape } = await model.predict(x);
    const hasClasses = (typeof spec.loss === 'string' ? spec.loss : spec.loss.type) === 'crossEntropy';
    await model.fit({ x, y: zeros(hasClasses ? shape.slice(0, -1) : shape) }, { ...options, batchSize: 1 });
  } catch (error) {
    // A custom loss may take answers of any shape.
    if (!hasCode(error, 'invalidData')) throw error;
  } finally {
    await model.dispose();
  }
}

async function checkReachable({ epsilon, delta }: { epsilon: number; delta: number }): Promise<void> {
  await checkDelta('task.privacy', delta);
  try {
    await memoryBudget({ epsilon, delta }).noiseFor({ sampleRate: 1, steps: 1 });
  } catch (error) {
    if (!hasCode(error, 'budgetSpent')) throw error;
    const problem = `no amount of noise reaches epsilon ${epsilon} at delta ${delta}`;
    throw new HomegradError('invalidOption', `task.privacy: ${problem}; raise one of the two`);
  }
}

export async function dryRun({ spec, fit: { optimizer }, privacy }: CheckedTask): Promise<void> {
  if (privacy) await checkReachable(privacy);
  if (spec || optimizer) await takeOneStep(spec ?? SMALLEST, { optimizer, privacy: privacy && { noiseMultiplier: 1 } });
}
