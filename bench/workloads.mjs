// What the benchmark times, where, and the ratio that homegrad must reach. Both Node and the page read these tables.

/**
 * @typedef {object} Workload
 * @property {string} title
 * @property {import('homegrad').ModelSpec} spec
 * @property {number} batchSize
 * @property {number} learningRate Adam's; its other settings are the defaults.
 * @property {Record<string, number>} targets By back end: the faster peer's step time over ours.
 */

/** @type {Record<string, Workload>} */
export const WORKLOADS = {
  mlp: {
    title: 'MLP 784-128-10, Adam, batch 64, MNIST',
    spec: {
      input: [28, 28],
      layers: [{ type: 'flatten' }, { type: 'dense', units: 128, activation: 'relu' }, { type: 'dense', units: 10 }],
      loss: 'crossEntropy',
    },
    batchSize: 64,
    learningRate: 1e-3,
    targets: { wasm: 8, webgl2: 2.5, webgl1: 2 },
  },
};

export const BACKENDS = ['wasm', 'webgl2', 'webgl1'];

/**
 * Each key names a file in contestants/.
 * @type {Record<string, { title: string, package?: string, backends: string[] }>}
 */
export const CONTESTANTS = {
  homegrad: { title: 'homegrad', backends: BACKENDS },
  tfjs: { title: 'TensorFlow.js', package: '@tensorflow/tfjs', backends: ['wasm', 'webgl2', 'webgl1'] },
  jax: { title: 'jax-js', package: '@jax-js/jax', backends: ['wasm', 'webgl2'] },
};
