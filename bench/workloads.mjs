// What the benchmark times, where, and the ratio that homegrad must reach. Both Node and the page read these tables.

/**
 * @typedef {object} Workload
 * @property {string} title
 * @property {import('homegrad').ModelSpec} spec
 * @property {number} batchSize
 * @property {number} learningRate Adam's; its other settings are the defaults.
 * @property {number} checkSteps The steps in each of the first rounds, whose losses must fall alike for all.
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
    checkSteps: 10,
    targets: { wasm: 8, webgl2: 2.5, webgl1: 2 },
  },
  cnn: {
    title: 'CNN conv 16, pool, conv 32, pool, dense 128, dense 10, Adam, batch 64, MNIST',
    spec: {
      input: [28, 28, 1],
      layers: [
        { type: 'conv2d', filters: 16, kernel: 3, padding: 'same', activation: 'relu' },
        { type: 'maxPool2d', size: 2 },
        { type: 'conv2d', filters: 32, kernel: 3, padding: 'same', activation: 'relu' },
        { type: 'maxPool2d', size: 2 },
        { type: 'flatten' },
        { type: 'dense', units: 128, activation: 'relu' },
        { type: 'dense', units: 10 },
      ],
      loss: 'crossEntropy',
    },
    batchSize: 64,
    learningRate: 1e-3,
    checkSteps: 2,
    targets: { wasm: 25 },
  },
};

export const BACKENDS = ['wasm', 'webgl2', 'webgl1', 'webgpu'];

/**
 * Each key names a file in contestants/.
 * @type {Record<string, { title: string, package?: string, backends: string[] }>}
 */
export const CONTESTANTS = {
  homegrad: { title: 'homegrad', backends: BACKENDS },
  tfjs: { title: 'TensorFlow.js', package: '@tensorflow/tfjs', backends: BACKENDS },
  jax: { title: 'jax-js', package: '@jax-js/jax', backends: ['wasm', 'webgl2', 'webgpu'] },
};
