// Small networks that between them use every layer type and activation, and each option that changes an export.

import { defineLayer } from '../../../dist/index.js';
import { attention, focal, statistics } from '../custom/functions.mjs';

const IMAGE = [6, 5, 4];
const SERIES = [7, 4];
const dense = (units, more) => ({ type: 'dense', units, ...more });
const conv = (more) => ({ type: 'conv2d', filters: 4, kernel: 3, padding: 'same', ...more });
const net = (input, ...layers) => ({ input, layers, loss: 'mse' });

const ACTIVATIONS = 'relu leakyRelu relu6 elu gelu silu hardSwish sigmoid hardSigmoid tanh'.split(' ');

/** The operations that the layers of tests/api/custom leave to its losses. */
const remaining = defineLayer((x, { constant, weight }) => {
  const classes = x.abs().mul(2).floor();
  const gate = classes.equal(0).select(x.softplus(), x.abs().add(1).log());
  const outer = gate.einsum('tf,g->tg', constant([1, -0.5, 2]));
  const scaled = x.einsum('tf,->t', weight('scale', []));
  return outer.concat([classes.oneHot(3).sum(1), x.logSoftmax(0), scaled.expandDims(1), x.select(1, 2)]);
});

export const CASES = {
  dense: net([5], dense(4), dense(3, { bias: false })),
  'dense along steps': net(SERIES, dense(4), dense(3, { bias: false })),
  activations: net([5], dense(16, { initializer: { type: 'normal', stddev: 3 } }), {
    type: 'parallel',
    branches: ACTIVATIONS.map((activation) => [{ type: 'activation', activation }]),
  }),
  'flatten and reshape of maps': net(
    IMAGE,
    conv(),
    { type: 'flatten' },
    { type: 'reshape', shape: [-1, 4, 2] },
    conv(),
  ),
  conv1d: net(
    SERIES,
    { type: 'conv1d', filters: 6, kernel: 3, dilation: 2, padding: 'causal', groups: 2 },
    { type: 'conv1d', filters: 3, kernel: 2, stride: 2, padding: 'same', bias: false },
  ),
  conv2d: net(
    IMAGE,
    conv({ groups: 4, activation: 'relu' }),
    conv({ filters: 6, groups: 2, kernel: [2, 3], dilation: [2, 1], padding: [[2, 0], 1] }),
    conv({ stride: 2, kernel: [3, 2] }),
    conv({ kernel: 2, padding: 'valid' }),
  ),
  convTranspose1d: net(
    [3, 4],
    { type: 'convTranspose1d', filters: 4, kernel: 3, stride: 2, padding: 'causal' },
    { type: 'convTranspose1d', filters: 2, kernel: 1, stride: 3, padding: 'same', outputPadding: 2 },
    { type: 'convTranspose1d', filters: 3, kernel: 2, dilation: 2, bias: false },
  ),
  convTranspose2d: net(
    [3, 2, 4],
    { type: 'convTranspose2d', filters: 6, kernel: [3, 2], stride: 2, padding: 'same', groups: 2 },
    { type: 'convTranspose2d', filters: 2, kernel: 3, stride: [2, 1], padding: [[1, 0], 1], outputPadding: [1, 0] },
  ),
  maxPool1d: net(SERIES, { type: 'maxPool1d', size: 3, stride: 1, padding: 'causal' }, { type: 'maxPool1d', size: 2 }),
  maxPool2d: net(IMAGE, { type: 'maxPool2d', size: [3, 2], stride: 2, padding: 'same' }),
  avgPool1d: net(SERIES, { type: 'avgPool1d', size: 3, stride: 2, padding: [[2, 1]] }),
  avgPool2d: net(
    IMAGE,
    { type: 'avgPool2d', size: 3, stride: 1, padding: 1 },
    { type: 'avgPool2d', size: [3, 2], stride: 2, padding: 'same', countPadding: true },
  ),
  'global pools': net(IMAGE, {
    type: 'parallel',
    branches: ['globalMaxPool', 'globalAvgPool'].flatMap((type) => [[{ type }], [conv(), { type }]]),
  }),
  upsample1d: net(SERIES, { type: 'upsample1d', size: 3, mode: 'linear' }, { type: 'upsample1d', size: 7 }),
  upsample2d: net(IMAGE, { type: 'upsample2d', size: [2, 3], mode: 'linear' }, { type: 'upsample2d', size: [3, 1] }),
  batchNorm: net(IMAGE, { type: 'batchNorm', epsilon: 0.1 }, { type: 'flatten' }, { type: 'batchNorm', bias: false }),
  'batchNorm of volumes': net([2, 3, 2, 4], { type: 'batchNorm' }, { type: 'globalMaxPool' }),
  layerNorm: net(IMAGE, conv(), { type: 'layerNorm', epsilon: 0.1 }, { type: 'layerNorm', bias: false }),
  'layers for training only': net(
    IMAGE,
    { type: 'dropout', rate: 0.5 },
    { type: 'randomShift', max: 1 },
    { type: 'randomFlip' },
    { type: 'randomBrightness', max: 1 },
    { type: 'randomNoise', stddev: 1 },
  ),
  residual: net(
    IMAGE,
    { type: 'residual', layers: [conv()], activation: 'relu' },
    { type: 'residual', layers: [dense(2)], shortcut: [conv({ filters: 2 })] },
  ),
  parallel: net(
    IMAGE,
    { type: 'parallel', branches: [[], [conv()]] },
    { type: 'parallel', join: 'product', branches: [[], [{ type: 'globalAvgPool' }], [dense(1)]] },
    {
      type: 'parallel',
      join: 'product',
      branches: [[], [{ type: 'flatten' }, dense(40), { type: 'reshape', shape: [5, 8] }, { type: 'batchNorm' }]],
    },
  ),
  embedding: net(
    [2, 3],
    { type: 'flatten' },
    { type: 'embedding', vocabulary: 5, units: 4 },
    { type: 'positionEmbedding' },
  ),
  ...Object.fromEntries(
    ['gru', 'lstm'].map((type) => [
      type,
      net(
        SERIES,
        { type: 'conv1d', filters: 3, kernel: 2 },
        { type, units: 5, sequence: true },
        { type, units: 3, sequence: true, reverse: true, bias: false },
        { type: 'parallel', branches: [[{ type, units: 2 }], [{ type, units: 3, reverse: true }]] },
      ),
    ]),
  ),
  selfAttention: net(
    SERIES,
    { type: 'selfAttention', heads: 2, causal: true },
    { type: 'selfAttention', heads: 1, bias: false },
  ),
  'custom attention': net(SERIES, { type: 'conv1d', filters: 3, kernel: 2 }, { ...attention, activation: 'tanh' }),
  'custom statistics': net(SERIES, { ...statistics, name: 'a.b' }),
  'custom, the remaining operations': net(SERIES, remaining),
  'custom, which ignores its input': net(
    [3],
    defineLayer((_, { weight, range }) => weight('w', [2, 3]).add(range(3))),
  ),
  'custom, with no axes': net(
    [3],
    defineLayer((x) => x.sum()),
  ),
  crossEntropy: { ...net([5], dense(3)), loss: 'crossEntropy' },
  'crossEntropy at each cell': { ...net(IMAGE, conv()), loss: 'crossEntropy' },
  binaryCrossEntropy: { ...net([5], dense(1)), loss: 'binaryCrossEntropy' },
  'a custom loss of labels': { ...net([5], dense(3)), loss: focal },
};

const graph = (inputs, outputs, ...layers) => ({ inputs, layers, outputs });
const MSE = { loss: 'mse' };

/** A recommender, twins, and the other things that a chain of layers cannot be. */
export const GRAPH_CASES = {
  towers: graph(
    { user: [1], item: [1], other: [1] },
    { stars: MSE, shelf: { loss: 'crossEntropy', weight: 0.3 }, liked: { loss: 'binaryCrossEntropy' } },
    { type: 'embedding', name: 'u', from: 'user', vocabulary: 5, units: 4 },
    { type: 'embedding', name: 'i', from: 'item', vocabulary: 5, units: 4 },
    { type: 'embedding', name: 'o', from: 'other', vocabulary: 5, units: 4, shares: 'i' },
    { type: 'multiply', name: 'match', from: ['u', 'i'] },
    { type: 'concat', from: ['match', 'o'] },
    { type: 'flatten', name: 'h' },
    dense(1, { name: 'stars' }),
    dense(3, { name: 'shelf', from: 'h' }),
    dense(2, { name: 'liked', from: 'h' }),
  ),
  twins: graph(
    { left: IMAGE, right: IMAGE, series: SERIES },
    { sum: MSE, back: MSE, flat: MSE },
    conv({ name: 'a', from: 'left', groups: 2 }),
    conv({ name: 'b', from: 'right', groups: 2, shares: 'a' }),
    { type: 'add', name: 'sum', from: ['a', 'b', 'left'] },
    { type: 'gru', name: 'forth', from: 'series', units: 4, sequence: true },
    { type: 'gru', units: 4, sequence: true, reverse: true, shares: 'forth' },
    dense(4, { name: 'back' }),
    { type: 'globalAvgPool' },
    dense(4, { name: 'flat', shares: 'back' }),
  ),
  crossAttention: graph(
    { words: SERIES, sound: [5, 3] },
    { heard: MSE },
    { type: 'crossAttention', name: 'heard', from: ['words', 'sound'], heads: 2 },
  ),
  'recurrences that start from a layer': graph(
    { series: SERIES, start: [3] },
    { gru: MSE, lstm: MSE },
    dense(3, { name: 'cell', from: 'start' }),
    { type: 'gru', name: 'gru', from: ['series', 'start'], units: 3, sequence: true },
    { type: 'lstm', name: 'lstm', from: ['series', 'start', 'cell'], units: 3 },
  ),
  'a custom layer that draws and adds a loss': graph(
    { x: [5] },
    { y: MSE },
    dense(4, { name: 'code', from: 'x' }),
    defineLayer((x, { randomNormal, randomUniform, addLoss }) => {
      addLoss(x.mul(x).sum());
      return x.add(x.exp().mul(randomNormal([4]))).mul(randomUniform([4]));
    }),
    dense(5, { name: 'y' }),
  ),
  'a custom layer of two values': graph(
    { words: SERIES, gate: [4] },
    { gated: MSE },
    { ...defineLayer(([x, gate]) => x.mul(gate.sigmoid()), { inputs: 2 }), name: 'gated', from: ['words', 'gate'] },
  ),
};

const conv1d = (more) => ({ type: 'conv1d', filters: 4, kernel: 3, padding: 'same', ...more });

/** Networks that take padded sequences. */
export const PADDED_CASES = {
  recurrences: net(
    SERIES,
    { type: 'gru', units: 3, sequence: true, reverse: true },
    { type: 'lstm', units: 3, sequence: true },
    { type: 'parallel', branches: [[{ type: 'gru', units: 2 }], [{ type: 'lstm', units: 2, reverse: true }]] },
  ),
  'a tagger': {
    ...net(
      [7],
      { type: 'embedding', vocabulary: 5, units: 4 },
      { type: 'positionEmbedding' },
      { type: 'residual', layers: [{ type: 'selfAttention', heads: 2 }] },
      { type: 'layerNorm' },
      dense(3),
    ),
    loss: 'crossEntropy',
  },
  'convolutions and pools': net(
    SERIES,
    conv1d({ activation: 'sigmoid' }),
    { type: 'batchNorm' },
    { type: 'upsample1d', size: 3, mode: 'linear' },
    conv1d({ stride: 2, kernel: 4 }),
    { type: 'convTranspose1d', filters: 3, kernel: 3, stride: 2, padding: 'same' },
    { type: 'maxPool1d', size: 3, stride: 2, padding: 'same' },
    { type: 'avgPool1d', size: 3, stride: 2, padding: 'same' },
    { type: 'parallel', branches: [[{ type: 'globalMaxPool' }], [{ type: 'globalAvgPool' }]] },
  ),
};
