// The browser's side of the benchmark. One page holds one contestant, and times the rounds that Node asks for.

import { createModel, readIdx } from 'homegrad';
import { WORKLOADS } from './workloads.mjs';

/**
 * @typedef {object} Setup
 * @property {string} backend
 * @property {import('./workloads.mjs').Workload} workload
 * @property {Record<string, import('homegrad').FloatTensor>} weights The start, under homegrad's names and layouts.
 *
 * @typedef {object} Round
 * @property {() => Promise<void>} train Takes one step for each batch, and waits for the device. Only this is timed.
 * @property {() => Promise<number>} finish Gives the steps' mean loss, and frees the round's data.
 *
 * @typedef {(data: import('homegrad').Dataset) => Promise<Round>} Stage Readies a round on whole batches of pixels.
 */

/** @param {string} name */
const fetchIdx = async (name) => readIdx(await (await fetch(`/mnist/${name}`)).blob());

/** @param {import('homegrad').Tensor} tensor @param {number} first @param {number} count */
function rowsOf({ shape, data }, first, count) {
  const [rows = 0, ...rest] = shape;
  const width = data.length / rows;
  return { shape: [count, ...rest], data: data.subarray(first * width, (first + count) * width) };
}

/** The same seeded weights for every contestant. @param {import('homegrad').ModelSpec} spec */
async function startingWeights(spec) {
  const model = await createModel(spec, { backend: 'wasm', seed: 1 });
  const weights = await model.getWeights();
  await model.dispose();
  return weights;
}

/** The WebGL driver, which a software renderer gives away by its name. */
export function webglDriver() {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  return gl && info ? String(gl.getParameter(info.UNMASKED_RENDERER_WEBGL)) : 'unknown';
}

export async function webgpuAdapter() {
  const info = (await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' }))?.info;
  return info ? [info.vendor, info.architecture, info.description].filter(Boolean).join(' ') : 'none';
}

/** @param {string} contestant @param {string} model @param {string} backend */
export async function enter(contestant, model, backend) {
  const workload = WORKLOADS[model];
  if (!workload) throw new Error(`no workload is called ${model}`);
  if ('SharedArrayBuffer' in globalThis) throw new Error('shared memory would let a contestant use several threads');
  const [x, y] = await Promise.all([fetchIdx('train-images-idx3-ubyte'), fetchIdx('train-labels-idx1-ubyte')]);
  /** @type {{ start: (setup: Setup) => Promise<Stage> }} */
  const { start } = await import(`./contestants/${contestant}.mjs`);
  const stage = await start({ backend, workload, weights: await startingWeights(workload.spec) });
  x.shape = [y.data.length, ...workload.spec.input];
  const batches = Math.floor(y.data.length / workload.batchSize);
  let next = 0;

  return {
    /** Trains on the next batches, up to an epoch of them. @param {number} wanted */
    async round(wanted) {
      const steps = Math.min(wanted, batches);
      if (next + steps > batches) next = 0;
      const [first, count] = [next * workload.batchSize, steps * workload.batchSize];
      next += steps;
      const round = await stage({ x: rowsOf(x, first, count), y: rowsOf(y, first, count) });
      const began = performance.now();
      await round.train();
      const msPerStep = (performance.now() - began) / steps;
      return { msPerStep, loss: await round.finish() };
    },
  };
}
