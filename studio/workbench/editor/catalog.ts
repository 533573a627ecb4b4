// Every built-in layer: its family, and the options that the editor shows as inputs. The rest are edited as JSON.

import type { Activation, Layer } from 'homegrad';

export type Family = 'basic' | 'convolution' | 'pooling' | 'sequence' | 'regularizer' | 'block';
export type LayerType = Exclude<Extract<Layer['type'], string>, 'custom'>;

/** `start` is what a new layer has. `optional` are the library's defaults of further options that get an input. */
interface Entry {
  family: Family;
  start?: Record<string, unknown>;
  optional?: Record<string, number | string | boolean>;
}

const convolution: Entry = {
  family: 'convolution',
  start: { filters: 16, kernel: 3, padding: 'same', activation: 'relu' },
  optional: { stride: 1, padding: 'valid' },
};
const upsample: Entry = { family: 'convolution', start: { size: 2 }, optional: { mode: 'nearest' } };
const pool: Entry = { family: 'pooling', start: { size: 2 } };
const recurrent: Entry = { family: 'sequence', start: { units: 16 }, optional: { sequence: false, reverse: false } };

export const CATALOG: Record<LayerType, Entry> = {
  dense: { family: 'basic', start: { units: 32, activation: 'relu' } },
  activation: { family: 'basic', start: { activation: 'relu' } },
  flatten: { family: 'basic' },
  reshape: { family: 'basic', start: { shape: [-1, 1] } },
  conv1d: convolution,
  conv2d: convolution,
  convTranspose1d: convolution,
  convTranspose2d: convolution,
  upsample1d: upsample,
  upsample2d: upsample,
  maxPool1d: pool,
  maxPool2d: pool,
  avgPool1d: pool,
  avgPool2d: pool,
  globalAvgPool: { family: 'pooling' },
  globalMaxPool: { family: 'pooling' },
  gru: recurrent,
  lstm: recurrent,
  selfAttention: { family: 'sequence', start: { heads: 1 }, optional: { causal: false } },
  embedding: { family: 'sequence', start: { vocabulary: 256, units: 16 } },
  positionEmbedding: { family: 'sequence' },
  batchNorm: { family: 'regularizer' },
  layerNorm: { family: 'regularizer' },
  dropout: { family: 'regularizer', start: { rate: 0.2 } },
  randomShift: { family: 'regularizer', start: { max: 2 } },
  randomFlip: { family: 'regularizer', optional: { direction: 'horizontal' } },
  randomBrightness: { family: 'regularizer', start: { max: 0.1 } },
  randomNoise: { family: 'regularizer', start: { stddev: 0.1 } },
  residual: { family: 'block', start: { layers: [{ type: 'layerNorm', activation: 'relu' }] } },
  parallel: { family: 'block', start: { branches: [[], [{ type: 'dense', units: 8 }]] }, optional: { join: 'concat' } },
};

export const CHOICES: Record<string, readonly string[] | undefined> = {
  padding: ['valid', 'same', 'causal'],
  mode: ['nearest', 'linear'],
  direction: ['horizontal', 'vertical', 'both'],
  join: ['concat', 'product'],
};

export const ACTIVATIONS: readonly Activation[] = [
  ...(['relu', 'leakyRelu', 'relu6', 'elu', 'gelu'] as const),
  ...(['silu', 'hardSwish', 'sigmoid', 'hardSigmoid', 'tanh'] as const),
];

export const newLayer = (type: LayerType): Layer => ({ type, ...structuredClone(CATALOG[type].start) }) as Layer;

/** The options of a layer that an input can hold, with their values. */
export function inputsOf(layer: Layer): [name: string, value: number | string | boolean][] {
  const { start, optional }: Partial<Entry> = Object.hasOwn(CATALOG, layer.type)
    ? CATALOG[layer.type as LayerType]
    : {};
  const values: Record<string, unknown> = { ...optional, ...layer };
  return Object.keys({ ...start, ...optional }).flatMap((name) => {
    const value = values[name];
    const isChoice = typeof value === 'string' && CHOICES[name]?.includes(value);
    return typeof value === 'number' || typeof value === 'boolean' || isChoice ? [[name, value]] : [];
  });
}
