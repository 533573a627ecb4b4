// The benchmark's results file, and the tables and chart made from it.

import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { drawChart } from '../../bench/chart.mjs';
import { compare, formatRatio } from '../../bench/report.mjs';
import { keyOf, readResults, resumeResults, sectionsOf, writeResults } from '../../bench/results.mjs';
import { markdownTables } from '../../bench/tables.mjs';

const folder = mkdtempSync(join(tmpdir(), 'homegrad-bench-'));
after(() => rmSync(folder, { recursive: true }));

const MACHINE = {
  cpu: 'A & B',
  cores: 2,
  browser: 'Chromium 1',
  webglDriver: 'llvmpipe',
  softwareDriver: true,
  webgpuAdapter: 'a real card',
  softwareAdapter: false,
  peers: {},
};

function result(backend, values, rest) {
  const figures = Object.entries(values).map(([name, value]) => ({ name, value }));
  return compare({ model: 'mlp', backend, unit: 'ms', figures, ...rest });
}

const RESULTS = [
  result('wasm', { homegrad: 0.5, tfjs: 10, jax: 4 }, { target: 12 }),
  result(
    'webgl2',
    { homegrad: 5, jax: 200 },
    { target: 4, withdrawn: [{ name: 'tfjs', reason: 'cannot train it: no' }] },
  ),
  result('webgpu', { homegrad: 4, tfjs: 2 }),
  result('webgl1', {}, { failure: 'the device was lost' }),
];
const SECTIONS = [{ name: 'steps', title: 'A step', results: RESULTS }];

test('a case that is run again replaces its own results, and keeps the others and their order', () => {
  const path = join(folder, 'new', 'results.json');
  const save = (entry) => {
    const saved = resumeResults(path, MACHINE);
    saved.cases[keyOf('steps', entry)] = [entry];
    writeResults(path, saved);
  };
  [RESULTS[1], RESULTS[0], result('webgl2', { homegrad: 1, jax: 3 })].forEach(save);
  const suites = { steps: { title: 'A step', cases: RESULTS }, rows: { title: 'Rows', cases: RESULTS } };
  const ratios = sectionsOf(readResults(path), suites).map(({ results }) => results.map(({ ratio }) => ratio));
  assert.deepEqual(ratios, [[8, 3]]);
  assert.throws(() => resumeResults(path, { ...MACHINE, cores: 4 }), /from another machine/);
});

test('a file that holds something else is refused and left alone', () => {
  const path = join(folder, 'other.json');
  assert.throws(() => readResults(path), /run the benchmark first/);
  for (const text of ['{', 'null', '{"version":2,"machine":{},"cases":{}}']) {
    writeFileSync(path, text);
    assert.throws(() => resumeResults(path, MACHINE), /does not hold this benchmark's results/);
    assert.equal(readFileSync(path, 'utf8'), text);
  }
});

test('a ratio just under its target is never rounded up to it', () => {
  assert.deepEqual(
    [1.999, 11.99, 2.3].map((ratio) => formatRatio({ ratio })),
    ['1.99x', '11.9x', '2.30x'],
  );
});

test('the tables mark software drivers, misses, absent peers and failures', () => {
  assert.deepEqual(markdownTables(SECTIONS, MACHINE).split('\n'), [
    '## A step',
    '',
    '| Work | Back end | homegrad, ms | TensorFlow.js, ms | jax-js, ms | Ratio | Target |',
    '|---|---|---|---|---|---|---|',
    '| MLP | wasm | 0.500 | 10.0 | 4.00 | 8.00x | 12x, missed |',
    '| MLP | WebGL 2, software | 5.00 | see below | 200 | 40.0x | 4x, met |',
    '| MLP | WebGPU | 4.00 | 2.00 |  | 0.50x |  |',
    '| MLP | WebGL 1, software |  |  |  |  | failed |',
    '',
    '- MLP on WebGL 2: TensorFlow.js cannot train it: no',
    '- MLP on WebGL 1: failed: the device was lost',
  ]);
});

test('the chart draws bars from 1x on a logarithmic axis, and hatches only the software drivers', () => {
  const svg = drawChart(SECTIONS, MACHINE);
  const bars = [...svg.matchAll(/<rect x="(\d+)" y="\d{3}" width="(\d+)" height="12" fill="(.*?)"/g)];
  const [wasm, webgl, webgpu] = bars.map(([, x, width, fill]) => ({ x: Number(x), width: Number(width), fill }));
  assert.deepEqual(
    [wasm, webgl, webgpu].map(({ fill }) => fill.includes('software')),
    [false, true, false],
  );
  assert.ok(Math.abs(wasm.width - 3 * webgpu.width) <= 3, '8x is three times as far from 1x as 0.5x is');
  assert.deepEqual([webgl.x, webgpu.x + webgpu.width], [wasm.x, wasm.x]);
  for (const words of ['WebGL 2, software driver (llvmpipe)', 'WebGPU, GPU', 'A &#38; B', '>failed<', '>missed<']) {
    assert.ok(svg.includes(words), words);
  }
  assert.equal(drawChart([], MACHINE), undefined);
});
