// Square products: on wasm against the processor's multiply-add peak, and on a GPU against the peers.

import loadWabt from 'wabt';

import { compare, judge } from '../report.mjs';
import { BACKENDS, workloadOf } from '../workloads.mjs';
import { casesOf, enterAll, timeInTurns } from './suite.mjs';

const SHARE_OF_PEAK = 0.75;
/** Enough independent sums to hide a multiply-add's latency, but no more than there are registers. The best counts. */
const ACCUMULATORS = [8, 10, 12, 16, 24];

/** A loop of nothing but vector multiply-adds on registers, fused as in homegrad's kernels. @param {number} count */
async function peakModule(count) {
  const each = (/** @type {(i: number) => string} */ line) =>
    Array.from({ length: count }, (_, i) => line(i)).join('\n');
  const text = `(module (func (export "run") (param $turns i32) (param $x f32) (result f32)
    (local $a v128) (local $b v128) ${each((i) => `(local $sum${i} v128)`)}
    (local.set $a (f32x4.splat (local.get $x)))
    (local.set $b (f32x4.neg (local.get $a)))
    ${each((i) => `(local.set $sum${i} (f32x4.splat (f32.add (local.get $x) (f32.const ${i}))))`)}
    (loop $again
      ${each((i) => `(local.set $sum${i} (f32x4.relaxed_madd (local.get $a) (local.get $b) (local.get $sum${i})))`)}
      (br_if $again (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))))
    (local.get $a) ${each((i) => `(f32x4.add (local.get $sum${i}))`)}
    (f32x4.extract_lane 0)))`;
  const { buffer } = (await loadWabt()).parseWat('peak.wat', text, { relaxed_simd: true }).toBinary({});
  return { bytes: Array.from(buffer), flopsPerTurn: 8 * count };
}

/**
 * Runs in the page. Gives a function that times the fastest loop, in ms for a number of FLOPs.
 * @param {Awaited<ReturnType<typeof peakModule>>[]} modules
 */
async function fastestLoop(modules) {
  const TURNS = 100_000;
  const loops = [];
  for (const { bytes, flopsPerTurn } of modules) {
    const { instance } = await WebAssembly.instantiate(Uint8Array.from(bytes));
    const run = /** @type {(turns: number, x: number) => number} */ (instance.exports.run);
    const time = (/** @type {number} */ flops) => {
      const calls = Math.ceil(flops / (TURNS * flopsPerTurn));
      const began = performance.now();
      for (let i = 0; i < calls; i++) run(TURNS, 1e-3);
      return ((performance.now() - began) * flops) / (calls * TURNS * flopsPerTurn);
    };
    loops.push({ time, best: Math.min(...Array.from({ length: 8 }, () => time(5e8))) });
  }
  return loops.reduce((a, b) => (b.best < a.best ? b : a)).time;
}

/** @param {import('../harness.mjs').Harness} harness @param {number} flopsPerStep @returns {Promise<import('../timing.mjs').Runner>} */
async function peakRunner(harness, flopsPerStep) {
  const page = await harness.blankPage();
  const loop = await page.evaluateHandle(fastestLoop, await Promise.all(ACCUMULATORS.map(peakModule)));
  return {
    name: 'Multiply-add peak',
    unchecked: true,
    async round(steps) {
      return { msPerStep: (await loop.evaluate((time, flops) => time(flops), steps * flopsPerStep)) / steps, loss: 0 };
    },
  };
}

/** @type {import('./suite.mjs').Suite} */
export const matmul = {
  title: 'A square matrix product',
  cases: casesOf(['matmul256', 'matmul1024'], BACKENDS),
  async measure(context, which) {
    const { model, backend } = which;
    const { spec, batchSize: size } = workloadOf(model);
    const products = spec.layers.length - 1;
    const runners = await enterAll(context, which);
    const peak = backend === 'wasm' ? await peakRunner(context.harness, products * 2 * size ** 3) : undefined;
    const run = await timeInTurns(context, model, peak ? [...runners, peak] : runners);

    const perProduct = (/** @type {number} */ ms) => ms / products;
    const timings = run.timings.map(({ msPerStep, rounds, ...rest }) => {
      return { ...rest, msPerStep: perProduct(msPerStep), rounds: rounds.map(perProduct) };
    });
    const withdrawn = run.withdrawn.map((peer) => ({
      ...peer,
      atLeastMs: peer.atLeastMs && perProduct(peer.atLeastMs),
    }));
    const result = judge(model, backend, { timings, withdrawn });
    if (!peak) return [result];
    const figures = result.figures.filter(({ name }) => name === 'homegrad' || name === peak.name);
    const { fasterPeer, ratio, target, met } = compare({ model, backend, unit: 'ms', figures, target: SHARE_OF_PEAK });
    return [{ ...result, fasterPeer, ratio, target, met, isBound: false }];
  },
};
