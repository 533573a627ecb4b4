// The table models of each stored version give the answers that they gave when samples/record.mjs made them.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { predict, prepareTable, readTable } from '../../../dist/data.js';
import { loadModel } from '../../../dist/index.js';
import { LATER_SALES, sales } from './support.mjs';

const MODEL = { backend: 'wasm', threads: 1 };
const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url));

for (const version of [1, 2]) {
  test(`models of version ${version} give the same answers, for wild rows too`, async () => {
    for (const [name, expected] of Object.entries(JSON.parse(sample(`answers-v${version}.json`)))) {
      const model = await loadModel(sample(`${name}-v${version}.safetensors`), MODEL);
      const { version: stored, target } = model.preprocessing;
      const { predictions, probabilities, outside } = await predict(model, LATER_SALES);
      assert.equal(stored, version);
      assert.equal((probabilities ?? predictions).length, expected.length);
      (probabilities ?? predictions).forEach((answer, i) => {
        const unit = target.scale === undefined ? 1 : target.scale + Math.abs(expected[i] - target.mean);
        assert.ok(Math.abs(answer - expected[i]) < 1e-5 * unit, `${name}: ${answer} is not ${expected[i]}`);
      });
      assert.deepEqual(outside, [false, false, false, version > 1, version > 1]);
      await model.dispose();
    }
  });

  test(`an unfinished fit of version ${version} goes on with the same table, and is scored`, async () => {
    const problem = await prepareTable(await readTable(sales(200)), { target: 'area' });
    const model = await loadModel(sample(`unfinished-v${version}.safetensors`), MODEL);
    const { history } = await model.fit(problem.data, { ...problem.fit, resume: true });
    assert.equal(history.length, problem.fit.epochs);
    const { model: own, linear } = (await problem.score(model)).metrics.r2;
    assert.ok(own.value > linear.value - 0.1, `${own.value} against ${linear.value}`);
    await model.dispose();
  });
}

test('a later version is refused, and so is a damaged rule', async () => {
  const bytes = sample('values-v2.safetensors');
  const whole = await loadModel(bytes, MODEL);
  for (const [damage, code] of [
    [(stored) => (stored.version = 3), 'unsupportedVersion'],
    [(stored) => (stored.inputs[0].scale = 0), 'invalidFile'],
    [(stored) => stored.inputs[0].range.reverse(), 'invalidFile'],
    [(stored) => stored.inputs[1].shares.pop(), 'invalidFile'],
    [(stored) => stored.inputs.pop(), 'invalidFile'],
    [(stored) => (stored.target.scale = -1), 'invalidFile'],
    [(stored) => delete stored.schema, 'invalidFile'],
  ]) {
    const preprocessing = structuredClone(whole.preprocessing);
    damage(preprocessing);
    const model = await loadModel(bytes, { ...MODEL, preprocessing });
    await assert.rejects(predict(model, LATER_SALES), { code }, String(damage));
    await model.dispose();
  }
  await whole.dispose();
});

test('version 1 keeps its reading of a Shift JIS header as Windows-1252, and of the amounts that it took as missing', async () => {
  const model = await loadModel(sample('strays-v1.safetensors'), MODEL);
  const file = Buffer.from('\x93\x8c\x8b\x9e\x93\x73,y\n20,1\n5 DR,1\n1.2K,1\n$ -,1', 'latin1');
  const { predictions } = await predict(model, file);
  assert.deepEqual(
    Array.from(predictions, (answer) => answer.toFixed(3)),
    ['33.659', '51.657', '51.657', '51.657'],
  );
  await model.dispose();
});

test('a target of a few times or quarters has them as classes, as they are written', async () => {
  for (const labels of [
    ['2am', '6am', '10am'],
    ['02:00', '06:30'],
    ['2023Q4', '2024Q1'],
  ]) {
    const rows = Array.from({ length: 60 }, (_, i) => ({ x: (i * 7) % 11, time: labels[i % labels.length] }));
    assert.deepEqual((await prepareTable(await readTable(rows), { target: 'time' })).labels, labels);
  }
});
