// The workloads' layers in jax-js. Its operations consume their arguments, and `.ref` keeps one alive for another use.
// Images and their kernels are held channels first, as its convolution takes them.

import { lax, nn, numpy as np } from '@jax-js/jax';
import { NORM_EPSILON } from './peer.mjs';

/** @type {Record<string, (x: np.Array) => np.Array>} */
const ACTIVATIONS = { relu: nn.relu, relu6: nn.relu6, gelu: (x) => nn.gelu(x, { approximate: true }) };

/** @param {np.Array} x @param {string} [activation] */
const activate = (x, activation) => (activation ? ACTIVATIONS[activation](x) : x);
/** @param {np.Array} values */
const perChannel = (values) => values.reshape([-1, 1, 1]);

/** Along the last axis. @param {np.Array} x @param {np.Array} matrix @param {np.Array} [bias] */
function affine(x, matrix, bias) {
  const outer = x.shape.slice(0, -1);
  const product = np.dot(x.reshape([-1, matrix.shape[0]]), matrix);
  return (bias ? product.add(bias) : product).reshape([...outer, -1]);
}

/** @param {np.Array} x @param {number[]} axes */
function standardize(x, axes) {
  const centred = x.ref.sub(np.mean(x, axes, { keepdims: true }));
  return centred.ref.div(np.sqrt(np.mean(np.square(centred), axes, { keepdims: true }).add(NORM_EPSILON)));
}

/** @type {import('./peer.mjs').Rules<np.Array>} */
export const LAYERS = {
  flatten: (x) => (x.ndim === 4 ? x.transpose([0, 2, 3, 1]) : x).reshape([x.shape[0], -1]),
  dense: (x, weight, { activation, bias = true }) =>
    activate(affine(x, weight('weight'), bias ? weight('bias') : undefined), activation),
  conv1d(x, weight, { activation }) {
    const sum = lax.conv(x.transpose([0, 2, 1]), weight('weight').transpose([2, 1, 0]), [1], 'SAME');
    return activate(sum.transpose([0, 2, 1]).add(weight('bias')), activation);
  },
  conv2d(x, weight, { activation, stride = 1, groups = 1, padding = 0, bias = true }) {
    const added = padding === 'same' ? 'SAME' : Array(2).fill([padding, padding]);
    const sum = lax.convGeneralDilated(x, weight('weight'), [stride, stride], added, { featureGroupCount: groups });
    return activate(bias ? sum.add(perChannel(weight('bias'))) : sum, activation);
  },
  maxPool1d: (x, _, { size = 2 }) => np.max(x.reshape([x.shape[0], -1, size, x.shape[2]]), 2),
  maxPool2d: (x, _, { size = 2 }) => lax.reduceWindow(x, np.max, [size, size], [size, size]),
  globalAvgPool: (x) => np.mean(x, x.ndim === 4 ? [2, 3] : 1),
  batchNorm(x, weight, { activation }) {
    const scaled = standardize(x, [0, 2, 3]).mul(perChannel(weight('weight')));
    return activate(scaled.add(perChannel(weight('bias'))), activation);
  },
  layerNorm: (x, weight) =>
    standardize(x, [x.ndim - 1])
      .mul(weight('weight'))
      .add(weight('bias')),
  residual: (x, _, { layers, shortcut, activation }, run) =>
    activate(run(layers, x.ref).add(run(shortcut, x)), activation),
  embedding: (x, weight) => affine(x, weight('weight')),
  positionEmbedding: (x, weight) => x.add(weight('weight')),
  gru(x, weight, { units = 1 }) {
    const [batch, steps] = x.shape;
    let state = np.zeros([batch, units]);
    for (const input of np.split(affine(x, weight('weight'), weight('bias')), steps, 1)) {
      const given = np.split(input.reshape([batch, -1]), 3, 1);
      const kept = np.split(affine(state.ref, weight('recurrentWeight'), weight('recurrentBias')), 3, 1);
      const [reset, update] = [0, 1].map((gate) => nn.sigmoid(given[gate].add(kept[gate])));
      const candidate = np.tanh(given[2].add(reset.mul(kept[2])));
      state = candidate.ref.add(update.mul(state.sub(candidate)));
    }
    return state;
  },
  lstm(x, weight, { units = 1 }) {
    const [batch, steps] = x.shape;
    let [state, cell] = [np.zeros([batch, units]), np.zeros([batch, units])];
    for (const input of np.split(affine(x, weight('weight'), weight('bias').add(weight('recurrentBias'))), steps, 1)) {
      const gates = input.reshape([batch, -1]).add(affine(state, weight('recurrentWeight')));
      const [admit, keep, candidate, show] = np.split(gates, 4, 1);
      cell = nn
        .sigmoid(keep)
        .mul(cell)
        .add(nn.sigmoid(admit).mul(np.tanh(candidate)));
      state = nn.sigmoid(show).mul(np.tanh(cell.ref));
    }
    cell.dispose();
    return state;
  },
  selfAttention(x, weight, { heads = 1 }) {
    const [batch, steps] = x.shape;
    const [q, k, v] = np
      .split(affine(x, weight('weight'), weight('bias')), 3, 2)
      .map((part) => part.reshape([batch, steps, heads, -1]));
    const mixed = nn.dotProductAttention(q, k, v).reshape([batch, steps, -1]);
    return affine(mixed, weight('outputWeight'), weight('outputBias'));
  },
};
