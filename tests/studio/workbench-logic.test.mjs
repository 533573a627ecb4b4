// The parts of the workbench that need no page.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';

import { createModel, loadModel } from '../../dist/index.js';
import { root } from '../../tools/files.mjs';
import { cases } from '../support/extent.mjs';
import { importProject } from './modules.mjs';

const { bundle, unbundle, CATALOG, newLayer, check, formatInputs, formatOutputs, fileStem, snippetFor, withProgress } =
  await importProject('../workbench', [
    'session/bundle',
    '../runs/run',
    'editor/catalog',
    'editor/options',
    'editor/check',
    'export/snippet',
  ]);

test('a bundle keeps typed arrays and NaN, and a cut one is refused', async () => {
  const value = { a: [NaN, -Infinity, '雪'], b: Uint8Array.of(1, 2, 3).subarray(1), c: Float64Array.of(0.1, NaN) };
  const file = bundle(value);
  assert.deepEqual(await unbundle(file), value);
  for (const size of [0, 10, file.size - 8]) {
    await assert.rejects(unbundle(file.slice(0, size)), { code: 'invalidFile' });
  }
});

test('the curve of a long run stays short, and keeps its end and its means', () => {
  let run = { training: [] };
  for (let step = 1; step <= 5000; step++) run = withProgress(run, { step, totalSteps: 5000, loss: step }, 10);
  const { training } = run;
  assert.ok(training.length >= 120 && training.length <= 240);
  assert.equal(training.at(-1).epoch, 10);
  for (const { epoch, count, loss } of training) assert.ok(Math.abs(loss - (500 * epoch - (count - 1) / 2)) < 1e-6);
});

test('the library builds every layer as the editor adds it', async () => {
  for (const type of Object.keys(CATALOG)) {
    const input = type === 'embedding' ? [4] : /2d$|^random/.test(type) ? [4, 4, 2] : [4, 2];
    const { error, layers } = await check({ input, layers: [newLayer(type), newLayer('dense')], loss: 'mse' });
    assert.ifError(error);
    assert.equal(layers[0].type, type);
  }
});

test('the editor shows a graph model, and finds the layer that breaks it', async () => {
  const join = { type: 'concat', from: ['a', 'b'] };
  const head = (name) => ({ type: 'dense', name, from: 'concat1', units: 1 });
  const spec = {
    inputs: { a: [2], b: [3] },
    layers: [join, head('p'), head('q')],
    outputs: { p: { loss: 'mse' }, q: {} },
  };
  assert.deepEqual([formatInputs(spec), formatOutputs(await check(spec))], ['a: 2, b: 3', 'p: 1, q: 1']);
  const { culprit, layers } = await check({ ...spec, layers: [join, head('p'), { ...head('q'), from: 'c' }] });
  assert.deepEqual([culprit, layers.map(({ output }) => output)], [2, [[5], [1]]]);
});

function npy(values) {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (1, ${values.length}), }`.padEnd(117) + '\n';
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\0v\0${header}`, 'latin1'), Buffer.from(values.buffer)]);
}

/** What the exported script prints, for a model file and the contents of the file that the script is given. */
async function runSnippet(t, file, input) {
  const folder = await mkdtemp(join(tmpdir(), 'homegrad-snippet-'));
  t.after(() => rm(folder, { recursive: true }));
  const stem = fileStem("Zoë's 猫 / #1\n");
  await mkdir(join(folder, 'node_modules'));
  await symlink(root, join(folder, 'node_modules/homegrad'), 'junction');
  await writeFile(join(folder, `${stem}.safetensors`), file);
  const model = await loadModel(file, { backend: 'wasm' });
  await writeFile(join(folder, 'use.mjs'), snippetFor(model, stem));
  await model.dispose();
  await writeFile(join(folder, 'input'), input);
  return (await promisify(execFile)(process.execPath, ['use.mjs', 'input'], { cwd: folder })).stdout;
}

const photo = await readFile(join(root, 'tests/data/photos/fixtures/progressive.jpg'));
const log = 'date,temp_max,weather\n2020-06-01,20,rain\n2020-06-02,24,sun\n';
for (const [path, input, answer] of cases(
  [['data/photos/fixtures/stripes-v1', photo, /label: '\w+'/]],
  ['data/keypoints/samples/keypoints-v1', photo, /name: '.+',\s+x: \d/],
  ['data/series/samples/series-v1', log, /prediction: 23\.78/],
  ['data/arrays/samples/arrays-v1', npy(Float32Array.of(90, 10)), /530\.26/],
  ['api/model/samples/model-v1', '', /Float32Array\(\d+\) \[\s+-?\d/],
)) {
  test(`the exported script runs ${path}`, async (t) => {
    assert.match(await runSnippet(t, await readFile(join(root, 'tests', `${path}.safetensors`)), input), answer);
  });
}

test('the exported script runs a model with named inputs and outputs', async (t) => {
  const model = await createModel({
    inputs: { ['__proto__']: [2], "it's": [3] },
    layers: [
      { type: 'concat', from: ['__proto__', "it's"] },
      { type: 'dense', name: 'odds', units: 2 },
    ],
    outputs: { odds: { loss: 'crossEntropy' } },
  });
  const file = await model.save().finally(() => model.dispose());
  assert.match(await runSnippet(t, file, ''), /odds: .*\[ 0\.5, 0\.5 \]/s);
});
