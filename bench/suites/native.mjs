// One wasm thread in the browser against native PyTorch on one thread, taking turns.

import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

import { fashionMnistFolder, mnistFolder } from '../../tools/datasets.mjs';
import { root } from '../../tools/files.mjs';
import { findPython } from '../python.mjs';
import { judge } from '../report.mjs';
import { workloadOf } from '../workloads.mjs';
import { casesOf, timeInTurns } from './suite.mjs';

/** @type {Record<string, number | undefined>} */
const TARGETS = { mlp: 1, cnn: 1 / 1.3, words: 1 / 1.5 };
const PACKAGES = ['torch==2.16.0', 'numpy'];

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
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const reply = await Promise.race([lines.next().then(({ value }) => value), closed.then(() => undefined)]);
      if (reply) return JSON.parse(reply);
      await closed;
      throw new Error(`${python} stopped (${complaint.trim().split('\n').at(-1)}); PYTHON must name one with torch`);
    },
    stop: async () => void child.kill(),
  };
}

/** @type {import('./suite.mjs').Suite} */
export const native = {
  title: 'Against native PyTorch, one thread each',
  cases: casesOf(['mlp', 'fashion', 'cnn', 'words'], ['wasm']),
  async measure(context, { model, backend }) {
    const [python, workload] = [await findPython(PACKAGES, 'torch'), workloadOf(model)];
    const { script } = await context.harness.openScript();
    const given = JSON.parse(await script.evaluate((module, name) => module.setupAsJson(name), model));
    const file = (/** @type {string} */ name) =>
      workload.data === 'fashion' ? join(fashionMnistFolder(), `${name}.gz`) : join(mnistFolder(), name);
    const setup = {
      workload,
      ...given,
      images: file('train-images-idx3-ubyte'),
      labels: file('train-labels-idx1-ubyte'),
    };

    // Which layout convolves faster depends on the processor, so both run.
    const layouts = workload.spec.layers.some(({ type }) => type === 'conv2d') ? [false, true] : [false];
    const peers = layouts.map((channelsLast) => ({ channelsLast, ...startScript(python) }));
    try {
      const runners = [await context.harness.runner({ framework: 'homegrad', model, backend })];
      for (const { channelsLast, ask, stop } of peers) {
        const { version } = await ask({ ...setup, channelsLast });
        const name = channelsLast ? 'PyTorch, channels last' : `PyTorch ${version.split('+')[0]}`;
        runners.push({ name, stop, round: (steps, rewind) => ask({ steps, rewind }) });
      }
      const run = await timeInTurns(context, model, runners, { isClose: true });
      return [judge(model, backend, run, { target: TARGETS[model] })];
    } finally {
      for (const { stop } of peers) await stop();
    }
  },
};
