// The workloads' layers in TensorFlow.js, on its fused kernels where it has them.

import * as tf from '@tensorflow/tfjs';
import { NORM_EPSILON } from './peer.mjs';

/** The tanh form, as a sigmoid, which takes fewer kernels. @param {tf.Tensor} x */
function gelu(x) {
  const scale = 2 * Math.sqrt(2 / Math.PI);
  return tf.mul(x, tf.sigmoid(tf.mul(x, tf.add(tf.mul(tf.square(x), 0.044715 * scale), scale))));
}

/** @type {Record<string, (x: tf.Tensor) => tf.Tensor>} */
const ACTIVATIONS = { relu: tf.relu, relu6: tf.relu6, gelu };

/** @param {tf.Tensor} x @param {string} [activation] */
const activate = (x, activation) => (activation ? ACTIVATIONS[activation](x) : x);

/** @param {string | undefined} activation @param {(fused: 'relu' | 'linear') => tf.Tensor} kernel */
const fusing = (activation, kernel) =>
  activation === 'relu' ? kernel('relu') : activate(kernel('linear'), activation);

/** Along the last axis. @param {tf.Tensor} x @param {tf.Tensor} b @param {tf.Tensor} [bias] @param {string} [activation] */
function affine(x, b, bias, activation) {
  const a = x.rank === 2 ? x : tf.reshape(x, [-1, b.shape[0]]);
  const y = fusing(activation, (fused) => tf.fused.matMul({ a, b, bias, activation: fused }));
  return x.rank === 2 ? y : tf.reshape(y, [...x.shape.slice(0, -1), -1]);
}

/** @param {tf.Tensor} images @param {tf.Tensor} kernel @param {tf.Tensor} bias @param {import('./peer.mjs').PeerLayer} layer */
function convolve(images, kernel, bias, { activation, stride = 1, groups = 1, padding = 0 }) {
  const [x, [height, width = 1]] = [/** @type {tf.Tensor4D} */ (images), kernel.shape];
  const filter = /** @type {tf.Tensor4D} */ (groups > 1 ? tf.reshape(kernel, [height, width, groups, 1]) : kernel);
  const convolution = groups > 1 ? tf.fused.depthwiseConv2d : tf.fused.conv2d;
  return fusing(activation, (fused) =>
    convolution({ x, filter, bias, strides: stride, pad: padding, activation: fused }),
  );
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
  conv1d: (x, weight, layer) =>
    tf.squeeze(convolve(tf.expandDims(x, 1), tf.expandDims(weight('weight')), weight('bias'), layer), [1]),
  conv2d: (x, weight, layer) => convolve(x, weight('weight'), weight('bias'), layer),
  maxPool1d: (x, _, { size = 2 }) =>
    tf.squeeze(tf.maxPool(/** @type {tf.Tensor4D} */ (tf.expandDims(x, 1)), [1, size], [1, size], 'valid'), [1]),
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
  lstm(x, weight, { units = 1 }) {
    /** @type {tf.Tensor[]} */
    let [state, cell] = [tf.zeros([x.shape[0], units]), tf.zeros([x.shape[0], units])];
    for (const input of tf.unstack(affine(x, weight('weight'), tf.add(weight('bias'), weight('recurrentBias'))), 1)) {
      const [admit, keep, candidate, show] = tf.split(tf.add(input, affine(state, weight('recurrentWeight'))), 4, 1);
      cell = tf.add(tf.mul(tf.sigmoid(keep), cell), tf.mul(tf.sigmoid(admit), tf.tanh(candidate)));
      state = tf.mul(tf.sigmoid(show), tf.tanh(cell));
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
