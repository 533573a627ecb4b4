// An agent's calls in TensorFlow.js, in its fastest form: fused kernels with no layers API, read back without waiting.

import * as tf from '@tensorflow/tfjs';
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import { forward, mapValues } from '../frameworks/peer.mjs';
import { useBackend } from '../frameworks/tfjs-flags.mjs';
import { LAYERS } from '../frameworks/tfjs-layers.mjs';
import { classesOf } from '../workloads.mjs';

/** @type {import('./loop.mjs').Start} */
export async function start(backend, { spec, learningRate }, weights) {
  setWasmPaths('/tfjs-wasm/');
  await useBackend(tf, backend);
  const variables = mapValues(weights, ({ data, shape }) => tf.variable(tf.tensor(data, shape)));
  const optimizer = tf.train.adam(learningRate, 0.9, 0.999, 1e-8);
  const classes = classesOf(spec);
  const logitsOf = (/** @type {import('homegrad').Tensor} */ { data, shape }) =>
    forward(spec, LAYERS, (name) => variables[name], tf.tensor(data, shape));
  return {
    predict: (x) => tf.tidy(() => tf.softmax(logitsOf(x)).dataSync()[0]),
    learn: (x, y) =>
      tf.tidy(() => {
        const labels = tf.oneHot(y.data, classes);
        const loss = optimizer.minimize(() => tf.losses.softmaxCrossEntropy(labels, logitsOf(x)), true);
        return loss?.dataSync()[0] ?? NaN;
      }),
  };
}
