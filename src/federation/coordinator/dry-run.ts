// Tries a new task on one example of zeros, so that its organiser hears of a mistake before any participant does.

import type { TensorOrByName } from '../../base/types/data.js';
import type { GraphSpec } from '../../base/types/spec.js';
import { type FitOptions, HomegradError, type Tensor } from '../../index.js';
import { checkDelta } from '../../engine/privacy/accountant.js';
import { memoryBudget } from '../../engine/privacy/memory.js';
import type { CheckedTask } from '../types.js';
import { hasCode } from '../waiting.js';
import { HERE, modelOf } from '../weights.js';

const SMALLEST: GraphSpec = { input: [1], layers: [{ type: 'dense', units: 1 }], loss: 'mse' };

const zeros = (shape: number[]) => ({ shape, data: new Int32Array(shape.reduce((size, axis) => size * axis, 1)) });

function zeroTargets(loss: GraphSpec['loss'], { shape }: Tensor): Tensor | undefined {
  const hasClasses = (typeof loss === 'string' ? loss : loss?.type) === 'crossEntropy';
  return loss && zeros(hasClasses ? shape.slice(0, -1) : shape);
}

const mapValues = <From, To>(byName: Record<string, From>, change: (value: From, name: string) => To) =>
  Object.fromEntries(Object.entries(byName).map(([name, value]) => [name, change(value, name)]));

async function takeOneStep(spec: GraphSpec, options: FitOptions): Promise<void> {
  const model = await modelOf({ spec }, HERE);
  try {
    const x = spec.inputs ? mapValues(spec.inputs, (shape) => zeros([1, ...shape])) : zeros([1, ...spec.input]);
    const predicted = (await model.predict(x)) as TensorOrByName;
    const y = spec.outputs
      ? mapValues(spec.outputs, ({ loss }, name) => zeroTargets(loss, predicted[name]))
      : zeroTargets(spec.loss, predicted);
    await model.fit({ x, y }, { ...options, batchSize: 1 });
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
