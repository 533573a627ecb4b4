// The network and the training options that a set-up stands for.

import type { FitOptions, Layer, ModelSpec } from 'homegrad';

import { isRegression, type Setup } from './setup.js';

const INITIALIZERS = {
  usual: undefined,
  zeros: 'zeros',
  negative: { type: 'constant', value: -1 },
  huge: { type: 'normal', stddev: 100 },
} as const;

/** The layers with weights, first to last. */
export const layerNames = ({ hidden }: Setup): string[] => [...hidden.map((_, i) => `hidden${i + 1}`), 'output'];

export function specOf(setup: Setup): ModelSpec {
  const { features, hidden, activation, start, penalty, strength } = setup;
  const layers = layerNames(setup).map((name, i): Layer => ({
    type: 'dense',
    name,
    units: hidden[i] ?? 1,
    ...(penalty !== 'none' && { [penalty]: strength }),
    ...(i < hidden.length && {
      activation: activation === 'none' ? undefined : activation,
      initializer: INITIALIZERS[start],
    }),
  }));
  return { input: [features.length], layers, loss: isRegression(setup) ? 'mse' : 'binaryCrossEntropy' };
}

export const fitOptionsOf = ({ optimizer, rate, batch, epochs, stopEarly }: Setup): FitOptions => ({
  optimizer: { type: optimizer, learningRate: rate },
  batchSize: batch,
  epochs,
  earlyStopping: stopEarly ? { patience: 10 } : undefined,
});
