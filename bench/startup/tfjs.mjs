// The least that a page does to take one training step with TensorFlow.js: its core and gradients, and no layers API.
// The suite bundles one back end with it.

import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-core/dist/register_all_gradients.js';
import { useBackend } from '../frameworks/tfjs-flags.mjs';

/** @type {import('../suites/startup.mjs').FirstStep} */
export async function firstStep(backend, { spec, batchSize, learningRate }, pixels, labels) {
  await useBackend({ enableProdMode: tf.enableProdMode, env: tf.env, setBackend: tf.setBackend }, backend);
  const sizes = [
    pixels.length / batchSize,
    ...spec.layers.flatMap((layer) => (layer.type === 'dense' ? layer.units : [])),
  ];
  const layers = sizes.slice(1).map((units, i) => {
    const limit = Math.sqrt(6 / sizes[i]);
    const values = new Float32Array(sizes[i] * units).map(() => limit * (2 * Math.random() - 1));
    return { b: tf.variable(tf.tensor(values, [sizes[i], units])), bias: tf.variable(tf.zeros([units])) };
  });
  const x = tf.tensor(
    new Float32Array(pixels).map((value) => value / 255),
    [batchSize, sizes[0]],
  );
  const y = tf.oneHot(labels, sizes[layers.length]);
  const logits = () =>
    layers.reduce((a, layer, i) => tf.fused.matMul({ a, ...layer, activation: layers[i + 1] ? 'relu' : 'linear' }), x);
  const loss = tf.train.adam(learningRate).minimize(() => tf.losses.softmaxCrossEntropy(y, logits()), true);
  const [value] = await Promise.all([loss?.array(), ...layers.map(({ bias }) => bias.data())]);
  return value ?? NaN;
}
