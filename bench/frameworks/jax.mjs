// jax-js in its fastest form: the whole step, Adam included, under one `jit`, on batches that are already on the device.

import { blockUntilReady, defaultDevice, init, jit, nn, numpy as np, tree, valueAndGrad } from '@jax-js/jax';
import { LAYERS } from './jax-layers.mjs';
import { floatBatches, forward, mapValues, mean, partWeights, repeat } from './peer.mjs';

/** @typedef {Record<string, np.Array>} Arrays */
/** @typedef {{ weights: Arrays, m: Arrays, v: Arrays, decay1: np.Array, decay2: np.Array }} State */

/** @type {Record<string, import('@jax-js/jax').Device>} */
const DEVICES = { wasm: 'wasm', webgl2: 'webgl', webgpu: 'webgpu' };
const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];

/** @param {State} state @param {Arrays} gradients @param {number} learningRate @returns {State} */
function adam(state, gradients, learningRate) {
  /** @type {State} */
  const next = { weights: {}, m: {}, v: {}, decay1: state.decay1.mul(BETA1), decay2: state.decay2.mul(BETA2) };
  // The corrections for bias go into two scalars, which saves a division for each weight.
  const root = np.sqrt(np.subtract(1, next.decay2.ref));
  const rate = root.ref.mul(learningRate).div(np.subtract(1, next.decay1.ref));
  const epsilon = root.mul(EPSILON);
  for (const [name, gradient] of Object.entries(gradients)) {
    const old = (/** @type {Arrays} */ arrays) => /** @type {np.Array} */ (arrays[name]);
    const m = np.add(old(state.m).mul(BETA1), gradient.ref.mul(1 - BETA1));
    const v = np.add(old(state.v).mul(BETA2), np.square(gradient).mul(1 - BETA2));
    const change = m.ref.mul(rate.ref).div(np.sqrt(v.ref).add(epsilon.ref));
    [next.weights[name], next.m[name], next.v[name]] = [old(state.weights).sub(change), m, v];
  }
  tree.dispose([rate, epsilon]);
  return next;
}

/** @param {import('homegrad').FloatTensor} tensor */
const upload = ({ data, shape }) => np.array(data, { shape });

/** @param {number[]} axes The order that a tensor of rank 4 takes. */
const uploadAs = (axes) => (/** @type {import('homegrad').FloatTensor} */ tensor) =>
  tensor.shape.length === 4 ? upload(tensor).transpose(axes) : upload(tensor);
const [uploadWeight, uploadImages] = [uploadAs([3, 2, 0, 1]), uploadAs([0, 3, 1, 2])];

/** @type {import('../entry.mjs').Framework['start']} */
export async function start({ backend, workload: { spec, batchSize, learningRate }, weights }) {
  const device = DEVICES[backend];
  if (!device || !(await init(device)).includes(device)) throw new Error(`jax-js cannot start on ${backend}`);
  defaultDevice(device);

  const { trained, frozen } = partWeights(spec, weights);
  const constants = mapValues(frozen, uploadWeight);
  /** @param {Arrays} arrays @param {np.Array} x @param {np.Array} y */
  function lossOf(arrays, x, y) {
    const logits = forward(spec, LAYERS, (name) => (arrays[name] ?? constants[name]).ref, x);
    tree.dispose(arrays);
    return np.sum(nn.logSoftmax(logits).mul(y)).mul(-1 / batchSize);
  }
  const step = jit((/** @type {State} */ state, /** @type {np.Array} */ x, /** @type {np.Array} */ y) => {
    const [loss, gradients] = valueAndGrad(lossOf)(tree.ref(state.weights), x, y);
    return { loss, next: adam(state, gradients, learningRate) };
  });
  const zeros = () =>
    mapValues(trained, ({ shape, data }) => uploadWeight({ shape, data: new Float32Array(data.length) }));
  const one = () => upload({ shape: [], data: Float32Array.of(1) });
  /** @type {State} */
  let state = { weights: mapValues(trained, uploadWeight), m: zeros(), v: zeros(), decay1: one(), decay2: one() };

  return {
    async stage(data, passes) {
      const batches = Array.from(floatBatches(spec, data, batchSize), ({ x, y }) => [uploadImages(x), upload(y)]);
      await blockUntilReady(batches);
      /** @type {np.Array[]} */
      const losses = [];
      return {
        async train() {
          for (const [x, y] of repeat(batches, passes)) {
            const { loss, next } = step(state, x.ref, y.ref);
            state = next;
            losses.push(loss);
            // A queued step holds its own buffers. Run at once, the steps reuse memory that is still in the cache.
            if (backend === 'wasm') loss.ref.dataSync();
          }
          // jax-js is lazy, so whatever is queued is submitted first. Then one small read waits for the device's queue.
          await blockUntilReady([state, losses]);
          await state.decay1.ref.add(1).data();
        },
        async finish() {
          tree.dispose(batches);
          return mean(await Promise.all(losses.map(async (loss) => Number(await loss.jsAsync()))));
        },
      };
    },
  };
}
