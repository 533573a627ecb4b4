// The arithmetic behind the `models` suite: nominal FLOPs, the ratios beside the verdict, and what is drawn from them.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { drawPyTorchChart } from '../../bench/chart.mjs';
import { flopsPerStep } from '../../bench/flops.mjs';
import { AGAINST_PYTORCH, asideOf, judge, judgeAgainst, summarize } from '../../bench/report.mjs';
import { sectionsOf } from '../../bench/results.mjs';
import { markdownTables } from '../../bench/tables.mjs';
import { ORDINARY_MODELS } from '../../bench/workloads.mjs';
import { createModel } from '../../dist/index.js';

const MACHINE = { cpu: 'A', cores: 2, browser: 'Chromium 1' };

const runOf = (times, withdrawn = []) => ({
  timings: Object.entries(times).map(([name, msPerStep]) => ({ name, msPerStep })),
  withdrawn,
});

function resultOf(model, times) {
  const all = judge(model, 'wasm', runOf(times, [{ name: 'jax', reason: 'took a part', atLeastMs: 100 }]));
  const asides = [
    ...asideOf(all, AGAINST_PYTORCH, (name) => name === 'PyTorch'),
    ...asideOf(all, 'Against jax-js', (name) => name === 'jax'),
  ];
  return { ...judgeAgainst(all, 'Peak', ORDINARY_MODELS[model].shareOfPeak), asides };
}

test("nominal FLOPs are a little under the summary's, which counts activations and norms too", async () => {
  for (const [name, workload] of Object.entries(ORDINARY_MODELS)) {
    if (name.startsWith('matmul')) continue;
    const model = await createModel(workload.spec, { backend: 'wasm', threads: 1 });
    const share = flopsPerStep(workload) / (3 * workload.batchSize * (await model.summary()).flops);
    await model.dispose();
    assert.ok(share > 0.9 && share < 1, `${name}: ${share}`);
  }
  assert.equal(flopsPerStep(ORDINARY_MODELS.matmul1000), 4e9, 'two frozen products count once');
});

test('where each peer has a target, the verdict is the worst, even against the slower peer', () => {
  const verdict = (times) => {
    const { fasterPeer, ratio, target, met } = judge('mlp', 'wasm', runOf({ homegrad: 1, ...times }));
    return [fasterPeer, ratio, target, met];
  };
  assert.deepEqual(verdict({ tfjs: 11, jax: 10.5 }), ['tfjs', 11, 12, false]);
  assert.deepEqual(verdict({ tfjs: 30, jax: 10.5 }), ['jax', 10.5, 10, true]);
  assert.deepEqual(verdict({}), [undefined, undefined, undefined, undefined]);
});

test('the verdict is against the peak, and the summary and the chart are against PyTorch', () => {
  const results = [
    resultOf('vgg32', { homegrad: 10, Peak: 20, PyTorch: 5 }),
    resultOf('gru100', { homegrad: 10, Peak: 7, PyTorch: 80 }),
    resultOf('gelu256', { homegrad: 10, Peak: 9 }),
  ];
  const cases = Object.fromEntries(results.map((result) => [`models/${result.model}/wasm`, [result]]));
  const suite = { title: 'Models', cases: results, conclude: (all) => summarize(all, AGAINST_PYTORCH) };
  const sections = sectionsOf({ cases }, { models: suite });
  const conclusion = 'Against PyTorch: 2.00x as the geometric mean of 2, and 0.50x at worst (VGG 32).';
  const lines = markdownTables(sections, MACHINE).split('\n');
  assert.deepEqual(lines.slice(4, 7), [
    '| VGG 32 | wasm | 10.0 | 20.0 | 5.00 | over 100 | 2.00x | 1.8x, met | 0.50x | over 10.0x |',
    '| GRU 100 | wasm | 10.0 | 7.00 | 80.0 | over 100 | 0.70x | 0.8x, missed | 8.00x | over 10.0x |',
    '| GELU MLP 256 | wasm | 10.0 | 9.00 |  | over 100 | 0.90x | 0.85x, met |  | over 10.0x |',
  ]);
  assert.equal(lines.at(-1), conclusion);

  const svg = drawPyTorchChart(sections, MACHINE);
  for (const words of [conclusion, '>0.50x<', '10.0 ms; PyTorch 80.0']) assert.ok(svg.includes(words), words);
  assert.doesNotMatch(svg, /GELU|>missed</);
  assert.equal(
    drawPyTorchChart(sectionsOf({ cases }, { models: { ...suite, cases: results.slice(2) } }), MACHINE),
    undefined,
  );
});
