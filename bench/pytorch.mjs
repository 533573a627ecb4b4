// Native PyTorch on one thread, as runners: one for each form in which a user might write the model.

import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

import { fashionMnistFolder, mnistFolder } from '../tools/datasets.mjs';
import { root } from '../tools/files.mjs';
import { madeUpData } from './made-up-data.mjs';
import { findPython } from './python.mjs';
import { allLayers, workloadOf } from './workloads.mjs';

const PACKAGES = ['torch==2.16.0', 'numpy'];

/** @param {string} name */
export const isPyTorch = (name) => name.startsWith('PyTorch');

/** Typed arrays travel as base64. @param {string} _ @param {unknown} value */
function encode(_, value) {
  if (!(value instanceof Float32Array || value instanceof Int32Array)) return value;
  const bytes = Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64');
  return { type: value instanceof Float32Array ? 'float32' : 'int32', bytes };
}

/** Starts the script. `ask` sends it a line and waits for its reply. @param {string} python */
function startScript(python) {
  const env = { ...process.env, OMP_NUM_THREADS: '1', MKL_NUM_THREADS: '1' };
  const child = spawn(python, [join(root, 'bench/frameworks/pytorch.py')], { env });
  let complaint = '';
  child.stderr.on('data', (text) => (complaint += text));
  for (const source of [child, child.stdin]) source.on('error', ({ message }) => (complaint ||= message));
  const closed = new Promise((resolve) => child.on('close', resolve));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    /** @param {object} request */
    async ask(request) {
      child.stdin.write(`${JSON.stringify(request, encode)}\n`);
      const reply = await Promise.race([lines.next().then(({ value }) => value), closed.then(() => undefined)]);
      if (reply) return JSON.parse(reply);
      await closed;
      throw new Error(`${python} stopped (${complaint.trim().split('\n').at(-1)}); PYTHON must name one with torch`);
    },
    isRunning: () => child.exitCode === null && child.signalCode === null && !child.killed,
    close: async () => void child.kill(),
  };
}

/** Those besides the plain one. Which is faster depends on the processor. @param {import('homegrad').ModelSpec} spec */
function otherForms({ layers }) {
  const all = allLayers(layers);
  return [
    ...(all.some(({ type }) => type === 'conv2d') ? ['channels last'] : []),
    ...(all.some(({ activation }) => activation === 'gelu') ? ['exact GELU'] : []),
  ];
}

/** @param {import('./workloads.mjs').Workload} workload */
function examplesOf({ spec, data, batchSize }) {
  if (typeof data === 'object') return { examples: madeUpData(spec, data.values, data.batches * batchSize) };
  const file = (/** @type {string} */ name) =>
    data === 'fashion' ? join(fashionMnistFolder(), `${name}.gz`) : join(mnistFolder(), name);
  return { images: file('train-images-idx3-ubyte'), labels: file('train-labels-idx1-ubyte') };
}

/** One process serves case after case, since importing PyTorch takes seconds. @type {ReturnType<typeof startScript> | undefined} */
let running;

/**
 * The runners last until the next call.
 * @param {import('./harness.mjs').Harness} harness @param {string} model @returns {Promise<import('./timing.mjs').Runner[]>}
 */
export async function pyTorchRunners(harness, model) {
  if (!running?.isRunning()) running = harness.adopt(startScript(await findPython(PACKAGES, 'torch')));
  const [{ ask, close }, workload] = [running, workloadOf(model)];
  const { script } = await harness.openScript();
  const weights = await script.evaluate((module, spec) => module.startingWeights(spec), workload.spec);
  const forms = ['plain', ...otherForms(workload.spec)];
  const { version } = await ask({ workload, weights, forms, ...examplesOf(workload) });
  return forms.map((form) => ({
    name: form === 'plain' ? `PyTorch ${version.split('+')[0]}` : `PyTorch, ${form}`,
    round: (steps, rewind) => ask({ form, steps, rewind }),
    stop: close,
  }));
}
