// The processor's multiply-add peak under wasm, as a runner that takes its turns beside the frameworks.

import loadWabt from 'wabt';

export const PEAK = 'Multiply-add peak';
/** The loop's rate is steady, so a round times no more than this, and scales the time. */
const MOST_FLOPS = 3e9;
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
    loops.push({ time, best: Math.min(...Array.from({ length: 8 }, () => time(2e8))) });
  }
  return loops.reduce((a, b) => (b.best < a.best ? b : a)).time;
}

/** @param {import('./harness.mjs').Harness} harness @param {number} flopsPerStep @returns {Promise<import('./timing.mjs').Runner>} */
export async function peakRunner(harness, flopsPerStep) {
  const page = await harness.blankPage();
  const loop = await page.evaluateHandle(fastestLoop, await Promise.all(ACCUMULATORS.map(peakModule)));
  return {
    name: PEAK,
    unchecked: true,
    async round(steps) {
      const flops = Math.min(MOST_FLOPS, steps * flopsPerStep);
      return { msPerStep: ((await loop.evaluate((time, n) => time(n), flops)) * flopsPerStep) / flops, loss: 0 };
    },
  };
}
