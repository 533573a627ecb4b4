// The workloads' layers in TensorFlow.js, on its fused kernels where it has them.

import * as tf from '@tensorflow/tfjs';
import { NORM_EPSILON } from './peer.mjs';

/** @param {tf.Tensor} x @param {string} [activation] */
const activate = (x, activation) => (activation ? tf.relu(x) : x);

/** Along the last axis. @param {tf.Tensor} x @param {tf.Tensor} b @param {tf.Tensor} [bias] @param {string} [activation] */
function affine(x, b, bias, activation) {
  const a = x.rank === 2 ? x : tf.reshape(x, [-1, b.shape[0]]);
  const y = tf.fused.matMul({ a, b, bias, activation: activation ? 'relu' : 'linear' });
  return x.rank === 2 ? y : tf.reshape(y, [...x.shape.slice(0, -1), -1]);
}

/** @param {tf.Tensor} x @param {number[]} axes */
function centre(x, axes) {
  const centred = tf.sub(x, tf.mean(x, axes, true));
  return { centred, scale: tf.rsqrt(tf.add(tf.mean(tf.square(centred), axes, true), NORM_EPSILON)) };
}

/** @type {import('./peer.mjs').Rules<tf.Tensor>} */
export const LAYERS = {
  flatten: (x) => tf.reshape(x, [x.shape[0], -1]),
  dense: (x, weight, { activation }) => affine(x, weight('weight'), weight('bias'), activation),
  conv2d: (x, weight, { activation, stride = 1 }) =>
    tf.fused.conv2d({
      x: /** @type {tf.Tensor4D} */ (x),
      filter: /** @type {tf.Tensor4D} */ (weight('weight')),
      bias: weight('bias'),
      strides: stride,
      pad: 'same',
      activation: activation ? 'relu' : 'linear',
    }),
  maxPool2d: (x, _, { size = 2 }) => tf.maxPool(/** @type {tf.Tensor4D} */ (x), size, size, 'valid'),
  globalAvgPool: (x) => tf.mean(x, x.rank === 4 ? [1, 2] : 1),
  batchNorm(x, weight, { activation }) {
    const { centred, scale } = centre(x, [0, 1, 2]);
    return activate(tf.add(tf.mul(centred, tf.mul(scale, weight('weight'))), weight('bias')), activation);
  },
  layerNorm(x, weight) {
    const { centred, scale } = centre(x, [x.rank - 1]);
    return tf.add(tf.mul(tf.mul(centred, scale), weight('weight')), weight('bias'));
  },
  residual: (x, _, { layers, shortcut, activation }, run) =>
    activate(tf.add(run(layers, x), run(shortcut, x)), activation),
  embedding: (x, weight) => affine(x, weight('weight')),
  positionEmbedding: (x, weight) => tf.add(x, weight('weight')),
  gru(x, weight, { units = 1 }) {
    const parts = [2 * units, units];
    /** @type {tf.Tensor} */
    let state = tf.zeros([x.shape[0], units]);
    for (const input of tf.unstack(affine(x, weight('weight'), weight('bias')), 1)) {
      const [inputGates, inputNew] = tf.split(input, parts, 1);
      const [gates, stateNew] = tf.split(affine(state, weight('recurrentWeight'), weight('recurrentBias')), parts, 1);
      const [reset, update] = tf.split(tf.sigmoid(tf.add(inputGates, gates)), 2, 1);
      const candidate = tf.tanh(tf.add(inputNew, tf.mul(reset, stateNew)));
      state = tf.add(candidate, tf.mul(update, tf.sub(state, candidate)));
    }
    return state;
  },
  selfAttention(x, weight, { heads = 1 }) {
    const [batch, steps, features] = /** @type {number[]} */ (x.shape);
    const [q, k, v] = tf
      .split(affine(x, weight('weight'), weight('bias')), 3, 2)
      .map((part) => tf.transpose(tf.reshape(part, [batch, steps, heads, -1]), [0, 2, 1, 3]));
    const shares = tf.softmax(tf.matMul(tf.mul(q, Math.sqrt(heads / features)), k, false, true));
    const mixed = tf.reshape(tf.transpose(tf.matMul(shares, v), [0, 2, 1, 3]), x.shape);
    return affine(mixed, weight('outputWeight'), weight('outputBias'));
  },
};
