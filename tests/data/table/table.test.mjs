// From a table to a model that takes raw rows, in the library, in ONNX Runtime and on the command line.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import * as ort from 'onnxruntime-web';

import { crossValidate, evaluate, predict, prepareTable, readTable, train, writeCsv } from '../../../dist/data.js';
import { exportOnnx, loadModel } from '../../../dist/index.js';
import { homegrad, scratch, write } from '../../cli/harness.mjs';
import { LATER_SALES, penguins, runOnnx, sales } from './support.mjs';

ort.env.wasm.numThreads = 1;
const MODEL = { backend: 'wasm', seed: 1, threads: 1 };
const prepare = async (rows, options) => prepareTable(await readTable(rows), options);
const subjects = ({ warnings }, code) => warnings.filter((one) => one.code === code).map(({ subject }) => subject);

const birds = await train(await prepare(penguins(), { target: 'species' }), { model: MODEL });
const houses = await train(await prepare(sales(400), { target: 'price' }), { model: MODEL });
after(() => Promise.all([birds.model.dispose(), houses.model.dispose()]));

test('penguins cross-validate within 2 points of the linear model, with the defaults', async () => {
  const result = await crossValidate(await readTable(penguins()), { target: 'Species', train: { model: MODEL } });
  const { model, linear, trivial } = result.metrics.accuracy;
  assert.ok(linear.value > 0.98 && model.value >= linear.value - 0.02, JSON.stringify(result.metrics.accuracy));
  assert.equal(trivial.value, 152 / 344);
  assert.equal(new Set(result.rows).size, 344);
  assert.deepEqual(structuredClone(result), result);
});

test("a regression answers in the target's units, and importance finds the idle column", () => {
  const { metrics, importance, task } = houses.report;
  assert.ok(task === 'regression' && metrics.r2.model.value > 0.9 && metrics.mae.model.value < 800);
  assert.ok(importance.at(-1).name === 'noise' && Math.abs(importance.at(-1).value) < 0.01);
  assert.ok(importance.slice(0, 3).every(({ low }) => low > 0.1));
});

test('nothing is fitted to the held-out rows', async () => {
  const held = new Set(houses.report.rows);
  const changed = sales(400).map((row, i) => (held.has(i) ? { ...row, area: 1e6, town: 'Oslo', price: -i } : row));
  assert.deepEqual((await prepare(changed, { target: 'price' })).preprocessing, houses.model.preprocessing);
});

test('the task follows from the target, and can be overruled', async () => {
  const rows = sales(100).map((row, i) => ({ ...row, stars: 1 + ((i * i) % 7), kept: i % 3 === 0 ? 1 : 0 }));
  const stars = await prepare(rows, { target: 'stars' });
  assert.deepEqual([stars.labels, subjects(stars, 'assumedClasses')], [['1', '2', '3', '5'], ['stars']]);
  assert.equal((await prepare(rows, { target: 'stars', task: 'regression' })).spec.loss, 'mse');
  assert.deepEqual((await prepare(rows, { target: 'kept' })).labels, ['0', '1']);
  for (const [options, message] of [
    [{ target: 'prize' }, /price/],
    [{ target: 'price', grup: 'town' }, /group/],
    [{ target: 'sold' }, /holds dates/],
    [{ target: 'town', task: 'regression' }, /needs numbers/],
    [{ target: 'price', time: 'sold' }, /"sold" is empty in row \d+/],
    [{ target: 'price', ignore: ['area', 'town', 'sold', 'noise', 'stars', 'kept'] }, /no column is left/],
  ]) {
    await assert.rejects(prepare(rows, options), { name: 'HomegradError', message });
  }
  await assert.rejects(prepare(rows, { target: 'price', signal: AbortSignal.abort() }), { code: 'aborted' });
});

test('leaks, rare classes and rows with no target are named', async () => {
  const rows = penguins().map((row, i) => ({
    ...row,
    Species: i < 3 ? 'Emperor' : i === 9 ? null : row.Species,
    genus: `${row.Species} sp.`,
  }));
  const problem = await prepare(rows, { target: 'Species' });
  assert.deepEqual(subjects(problem, 'rareClass'), ['Emperor']);
  assert.match(problem.warnings.find(({ code }) => code === 'missingTarget').message, /1 row, first in row 10/);
  assert.deepEqual(subjects(await prepare(rows.slice(3), { target: 'Species' }), 'leakingColumn'), ['genus']);
  const taxed = sales(200).map((row) => ({ ...row, tax: Math.exp((row.price - 5e6) / 2000) }));
  assert.deepEqual(subjects(await prepare(taxed, { target: 'price' }), 'leakingColumn'), ['tax']);
});

test('a group stays on one side and is no input, and the latest rows are held out', async () => {
  const rows = sales(120).map((row, i) => ({ ...row, street: i % 20, week: (i * 7) % 60 }));
  const quick = { epochs: 1, model: MODEL };
  const grouped = await train(await prepare(rows, { target: 'price', group: 'street' }), quick);
  assert.equal(new Set(Array.from(grouped.report.rows, (row) => rows[row].street)).size, 4);
  assert.equal(grouped.report.examples, 24);
  assert.ok(!grouped.model.preprocessing.inputs.some(({ name }) => name === 'street'));
  const timed = await train(await prepare(rows, { target: 'price', time: 'week' }), quick);
  assert.equal(Math.min(...Array.from(timed.report.rows, (row) => rows[row].week)), 48);
  await Promise.all([grouped.model.dispose(), timed.model.dispose()]);
});

test('a saved model takes columns in any order, unseen categories and unseen classes', async () => {
  const model = await loadModel(await birds.model.save(), MODEL);
  const rows = [0, 200, 300].map((row) => penguins()[row]);
  const plain = await predict(model, rows);
  assert.deepEqual(plain.predictions, ['Adelie', 'Chinstrap', 'Gentoo']);

  const names = Object.keys(rows[0]).slice(1).reverse();
  const cells = rows.map((row) => ['x', ...names.map((name) => String(row[name]).toLowerCase())]);
  const file = new Blob([writeCsv(['extra', ...names.map((name) => name.toUpperCase())], cells)]);
  assert.deepEqual((await predict(model, file)).probabilities, plain.probabilities);
  assert.deepEqual((await predict(model, await readTable(rows))).probabilities, plain.probabilities);

  const stranger = await predict(model, { ...rows[2], Island: 'Ross', 'Body Mass (g)': null });
  assert.deepEqual([stranger.predictions, subjects(stranger, 'unseenCategory')], [['Gentoo'], ['Island']]);
  await assert.rejects(predict(model, new Blob(['Island\nDream\n'])), /Beak Length/);

  const report = await evaluate(model, [...rows, { ...rows[0], Species: 'Emperor' }]);
  assert.deepEqual([report.metrics.accuracy.model.value, report.metrics.accuracy.linear.value], [0.75, 0.75]);
  assert.deepEqual([[...report.mistakes], subjects(report, 'unseenClass')], [[3], ['Species']]);
  await model.dispose();
});

test('a model of the first format still answers', async () => {
  const model = await loadModel(readFileSync(new URL('samples/table-v1.safetensors', import.meta.url)), MODEL);
  const { predictions } = await predict(model, { area: 80, town: 'Bergen', sold: '2021-04-01', noise: null });
  assert.ok(Math.abs(predictions[0] - 5015095.77) < 0.1, String(predictions));
  await model.dispose();
});

const exported = async (model, rows) => runOnnx(ort, await exportOnnx(model), model.preprocessing, rows);

test('the ONNX file imputes, scales, clips and encodes as predict does', async () => {
  const odd = [
    { area: null, town: null, sold: null, noise: null },
    { area: 50, town: 'Oslo', sold: '1960-05-17', noise: 1 },
  ];
  const rows = [...sales(30), ...odd, ...LATER_SALES];
  const [{ prediction }, ours] = [await exported(houses.model, rows), await predict(houses.model, rows)];
  assert.deepEqual(prediction.dims, [37]);
  ours.predictions.forEach((value, i) => assert.ok(Math.abs(prediction.data[i] - value) < 0.1, `row ${i}`));

  // Large weights reach the bounds of an answer, and the first format has none.
  const sample = (name) => readFileSync(new URL(`samples/${name}.safetensors`, import.meta.url));
  const { preprocessing } = houses.model;
  const target = { ...preprocessing.target, mean: 1, scale: 4, range: [0, 2] };
  const bounded = await loadModel(await houses.model.save(), { ...MODEL, preprocessing: { ...preprocessing, target } });
  const { predictions } = await predict(bounded, rows);
  assert.ok(Math.min(...predictions) === 0 && Math.max(...predictions) > 4.5 && Math.max(...predictions) < 5);
  for (const model of [bounded, await loadModel(sample('values-v1'), MODEL)]) {
    const [{ data }, expected] = [(await exported(model, rows)).prediction, (await predict(model, rows)).predictions];
    const { mean, scale } = model.preprocessing.target;
    expected.forEach((value, i) => assert.ok(Math.abs(data[i] - value) < 1e-4 * (scale + Math.abs(value - mean))));
    await model.dispose();
  }

  const flock = penguins().filter(({ Sex }) => Sex !== '.');
  const [theirs, mine] = [await exported(birds.model, flock), await predict(birds.model, flock)];
  assert.deepEqual(theirs.prediction.data, mine.predictions);
  mine.probabilities.forEach((value, i) => assert.ok(Math.abs(theirs.probabilities.data[i] - value) < 1e-5));
});

test('the command line inspects, trains, evaluates, predicts and exports', async () => {
  const rows = penguins().map((row) => Object.values({ ...row, Species: `=${row.Species}` }));
  write({ 'birds.csv': writeCsv(Object.keys(penguins()[0]), rows).replaceAll("'=", '=') });
  const json = async (line) => JSON.parse((await homegrad(`${line} --json`)).stdout);
  assert.equal((await json('inspect birds.csv')).rows, 344);
  write({ 'slip.csv': 'size,kind\n1.5,a\n2,b\n3o,a\n4,b\n' });
  assert.match((await homegrad('inspect slip.csv')).stderr, /^Warning: row 4, column "size"/);
  const trained = await json('train birds.csv --target species --out birds.safetensors --folds 2');
  assert.ok(trained.metrics.accuracy.model.value > 0.95 && trained.crossValidation.folds.length === 2);
  assert.match((await homegrad('evaluate birds.safetensors birds.csv')).stdout, /344 examples[^]*linear baseline/);
  const lines = (await homegrad('predict birds.safetensors birds.csv')).stdout.trimEnd().split('\n');
  assert.equal(lines[0], 'prediction,probability_=Adelie,probability_=Chinstrap,probability_=Gentoo');
  assert.deepEqual([lines.length, lines[1].split(',')[0]], [345, "'=Adelie"]);
  assert.match((await homegrad('export birds.safetensors --onnx birds.onnx')).stdout, /columns "Island"/);
  assert.ok(existsSync(join(scratch, 'birds.onnx')));
});
