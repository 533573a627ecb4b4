// The default networks for a series, and how they are trained.

import type { Dataset, FitOptions, Layer, Model, ModelSpec } from '../../index.js';
import type { Baselines } from '../score.js';

/** The layer that starts as the linear baseline. */
const LINEAR = 'linearForecast';
const BATCH_SIZE = 64;

/** The linear baseline, plus a small network that starts at zero and learns what that misses. */
export function forecaster(input: number[], horizon: number): ModelSpec {
  const correction: Layer[] = [
    { type: 'dense', units: 64, activation: 'relu' },
    { type: 'dropout', rate: 0.1 },
    { type: 'dense', units: horizon, initializer: 'zeros' },
  ];
  const shortcut: Layer[] = [{ type: 'dense', name: LINEAR, units: horizon, initializer: 'zeros', trainable: false }];
  return { input, layers: [{ type: 'flatten' }, { type: 'residual', layers: correction, shortcut }], loss: 'mse' };
}

/** Does nothing to a network of the user's own. */
export async function startFromLinear(model: Model, { linear }: Baselines): Promise<void> {
  if (!linear || !(await model.summary()).layers.some(({ name }) => name === LINEAR)) return;
  const outputs = linear.bias.length;
  const features = linear.weights.length / outputs;
  const data = Float32Array.from(
    linear.weights,
    (_, i) => linear.weights[(i % outputs) * features + Math.floor(i / outputs)],
  );
  await model.setWeights({
    [`${LINEAR}.weight`]: { shape: [features, outputs], data },
    [`${LINEAR}.bias`]: { shape: [outputs], data: Float32Array.from(linear.bias) },
  });
}

/** Convolutions find shapes. Their mean tells what a window holds, and a dense branch tells where. */
export function classifier(input: number[], classes: number): ModelSpec {
  const where: Layer[] = [
    { type: 'flatten' },
    { type: 'dropout', rate: 0.3 },
    { type: 'dense', units: 32, activation: 'relu' },
  ];
  const layers: Layer[] = [
    { type: 'conv1d', filters: 16, kernel: 5, padding: 'same', activation: 'relu' },
    { type: 'conv1d', filters: 32, kernel: 5, stride: 2, padding: 'same', activation: 'relu' },
    { type: 'parallel', branches: [[{ type: 'globalAvgPool' }], where] },
    { type: 'dense', units: classes },
  ];
  return { input, layers, loss: 'crossEntropy' };
}

/** Patience is counted in steps, since an epoch may have five of them or three hundred. */
export function fitOptions(windows: number, validation: Dataset, learningRate: number): FitOptions {
  const steps = Math.ceil(windows / BATCH_SIZE);
  const patience = Math.min(30, Math.max(4, Math.ceil(300 / steps)));
  return {
    optimizer: { type: 'adamw', learningRate },
    batchSize: BATCH_SIZE,
    epochs: 10 * patience,
    schedule: { type: 'plateau', factor: 0.3, patience: Math.ceil(patience / 2), minDelta: 1e-4 },
    earlyStopping: { patience, minDelta: 1e-4 },
    validation,
  };
}
