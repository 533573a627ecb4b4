// jax-js in its faster form: the whole step, Adam included, under one `jit`, on batches that are already on the device.
// Its operations consume their arguments, and `.ref` keeps one alive for another use. Images and kernels are
// held channels first, as its convolution takes them.

import { blockUntilReady, defaultDevice, init, jit, lax, nn, numpy as np, tree, valueAndGrad } from '@jax-js/jax';
import { floatBatches, forward, mapValues, mean } from './peer.mjs';

/** @typedef {Record<string, np.Array>} Arrays */
/** @typedef {{ weights: Arrays, m: Arrays, v: Arrays, decay1: np.Array, decay2: np.Array }} State */

/** @type {Record<string, import('@jax-js/jax').Device>} */
const DEVICES = { wasm: 'wasm', webgl2: 'webgl', webgpu: 'webgpu' };
const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];

/** @type {Parameters<typeof forward<np.Array>>[1]} */
const LAYERS = {
  flatten: (x) => (x.ndim === 4 ? x.transpose([0, 2, 3, 1]) : x).reshape([x.shape[0] ?? 1, -1]),
  conv2d: (x, weight, { activation, padding }) => {
    const bias = weight('bias').reshape([-1, 1, 1]);
    const sum = lax.conv(x, weight('weight'), [1, 1], padding === 'same' ? 'SAME' : 'VALID').add(bias);
    return activation ? nn.relu(sum) : sum;
  },
  maxPool2d: (x, _, { size = 2 }) => lax.reduceWindow(x, np.max, [size, size], [size, size]),
  dense: (x, weight, { activation }) => {
    const sum = np.dot(x, weight('weight')).add(weight('bias'));
    return activation ? nn.relu(sum) : sum;
  },
};

/** @param {State} state @param {Arrays} gradients @param {number} learningRate @returns {State} */
function adam(state, gradients, learningRate) {
  /** @type {State} */
  const next = { weights: {}, m: {}, v: {}, decay1: state.decay1.mul(BETA1), decay2: state.decay2.mul(BETA2) };
  const rate = np.divide(learningRate, np.subtract(1, next.decay1.ref));
  const correction = np.subtract(1, next.decay2.ref);
  for (const [name, gradient] of Object.entries(gradients)) {
    const old = (/** @type {Arrays} */ arrays) => /** @type {np.Array} */ (arrays[name]);
    const m = np.add(old(state.m).mul(BETA1), gradient.ref.mul(1 - BETA1));
    const v = np.add(old(state.v).mul(BETA2), np.square(gradient).mul(1 - BETA2));
    const change = m.ref.mul(rate.ref).div(np.sqrt(v.ref.div(correction.ref)).add(EPSILON));
    [next.weights[name], next.m[name], next.v[name]] = [old(state.weights).sub(change), m, v];
  }
  tree.dispose([rate, correction]);
  return next;
}

/** @param {import('homegrad').FloatTensor} tensor */
const upload = ({ data, shape }) => np.array(data, { shape });

/** @param {number[]} axes The order that a tensor of rank 4 takes. */
const uploadAs = (axes) => (/** @type {import('homegrad').FloatTensor} */ tensor) =>
  tensor.shape.length === 4 ? upload(tensor).transpose(axes) : upload(tensor);
const [uploadWeight, uploadImages] = [uploadAs([3, 2, 0, 1]), uploadAs([0, 3, 1, 2])];

/** @param {import('../page.mjs').Setup} setup @returns {Promise<import('../page.mjs').Stage>} */
export async function start({ backend, workload: { spec, batchSize, learningRate }, weights }) {
  const device = DEVICES[backend];
  if (!device || !(await init(device)).includes(device)) throw new Error(`jax-js cannot start on ${backend}`);
  defaultDevice(device);

  /** @param {Arrays} arrays @param {np.Array} x @param {np.Array} y */
  const lossOf = (arrays, x, y) => np.sum(nn.logSoftmax(forward(spec, LAYERS, arrays, x)).mul(y)).mul(-1 / batchSize);
  const step = jit((/** @type {State} */ state, /** @type {np.Array} */ x, /** @type {np.Array} */ y) => {
    const [loss, gradients] = valueAndGrad(lossOf)(tree.ref(state.weights), x, y);
    return { loss, next: adam(state, gradients, learningRate) };
  });
  const zeros = () =>
    mapValues(weights, ({ shape, data }) => uploadWeight({ shape, data: new Float32Array(data.length) }));
  const one = () => upload({ shape: [], data: Float32Array.of(1) });
  /** @type {State} */
  let state = { weights: mapValues(weights, uploadWeight), m: zeros(), v: zeros(), decay1: one(), decay2: one() };

  return async (data) => {
    const batches = Array.from(floatBatches(spec, data, batchSize), ({ x, y }) => ({
      x: uploadImages(x),
      y: upload(y),
    }));
    await blockUntilReady(batches);
    /** @type {np.Array[]} */
    const losses = [];
    return {
      async train() {
        for (const { x, y } of batches) {
          const { loss, next } = step(state, x, y);
          state = next;
          losses.push(loss);
        }
        // jax-js is lazy, and a step's loss would otherwise not be computed until `finish`.
        await blockUntilReady([state, losses]);
        await Promise.all(Object.values(state.weights).map((weight) => weight.ref.data()));
      },
      finish: async () => mean(await Promise.all(losses.map(async (loss) => Number(await loss.jsAsync())))),
    };
  };
}
