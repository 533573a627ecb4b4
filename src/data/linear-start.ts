// Starts a network's linear part at the linear baseline. Its hidden layers then learn only what a line cannot, and a
// trend carries on past the training rows.

import type { Model, ModelSpec } from '../index.js';
import type { Baselines } from './score.js';

/** Sets the weights of the dense layer with this name, which must take the baselines' inputs. */
export async function startFromLinear(model: Model, layer: string, { linear }: Baselines): Promise<void> {
  if (!linear) return;
  const { weights, bias } = linear;
  const [outputs, features] = [bias.length, weights.length / bias.length];
  const data = Float32Array.from(weights, (_, i) => weights[(i % outputs) * features + Math.floor(i / outputs)]);
  await model.setWeights({
    [`${layer}.weight`]: { shape: [features, outputs], data },
    [`${layer}.bias`]: { shape: [outputs], data: Float32Array.from(bias) },
  });
}

/** A problem's `initialize` for a network whose last weights are its linear part. It leaves any other network alone. */
export const linearStart =
  ({ layers }: ModelSpec, baselines: Baselines) =>
  async (model: Model): Promise<void> => {
    if (JSON.stringify(model.spec.layers) !== JSON.stringify(layers)) return;
    const last = Object.keys(await model.getWeights()).at(-1) ?? '';
    await startFromLinear(model, last.replace(/\.bias$/, ''), baselines);
  };
