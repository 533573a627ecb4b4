// Private training without a federation: nothing that is fitted to the examples reaches the model.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import {
  evaluate,
  modelFor,
  predict,
  prepareArrays,
  preparePhotos,
  prepareTable,
  readArrays,
  readPhotos,
  readTable,
  train,
} from '../../../dist/data.js';
import { loadModel } from '../../../dist/index.js';
import { digits, homegrad, json, scratch, write } from '../../cli/harness.mjs';
import { penguins, sales } from '../../data/table/support.mjs';
import { stripeFiles } from '../../data/photos/support.mjs';
import { mnistFolder, readDigits } from '../../support/datasets.mjs';
import '../../support/own-state.mjs';
import { codesOf, csv, MODEL, PENGUIN_COLUMNS } from './support.mjs';

const SALES_COLUMNS = [
  { name: 'Area', type: 'number', range: [40, 130] },
  { name: 'town', type: 'category', levels: ['Ås', 'Bergen', 'Tromsø', 'NA'] },
  { name: 'sold', type: 'date', range: ['2020-01-01', '2022-12-31'] },
  { name: 'price', type: 'number', range: [5e6, 5.025e6] },
];
const privacy = { epsilon: 3 };
const keptOf = ({ spec, fit, labels, preprocessing }) => ({ spec, fit, labels, preprocessing });
const birds = async (rows, options) =>
  prepareTable(await readTable(rows), { target: 'species', columns: PENGUIN_COLUMNS, ...options });
const houses = async (rows) => prepareTable(await readTable(rows), { target: 'price', columns: SALES_COLUMNS });

test('two different tables under one declaration give the very same untrained file', async () => {
  const odd = penguins()
    .slice(0, 60)
    .map((row) => ({ ...row, Island: 'ROSS', 'Body Mass (g)': '1.234,5', extra: 1 }));
  const problems = [await birds(penguins()), await birds(csv(odd, ';'))];
  assert.deepEqual(keptOf(problems[1]), keptOf(problems[0]));
  assert.deepEqual(keptOf(await houses(sales(3000))), keptOf(await houses(sales(40))));
  const files = [];
  for (const problem of problems) {
    const model = await modelFor(problem, undefined, MODEL);
    files.push(await model.save().finally(() => model.dispose()));
  }
  assert.deepEqual(files[1], files[0]);
  assert.deepEqual(
    codesOf(problems[1].warnings).filter((code) => !code.startsWith('constant')),
    ['absentClass Chinstrap', 'absentClass Gentoo', 'outsideRange Body Mass (g)', 'unseenCategory Island'],
  );
});

test('one row more or less moves no other row, even among copies', async () => {
  const rows = [...penguins(), ...new Array(50).fill(penguins()[0])];
  const trainedOn = async (own) => {
    const { x, y } = (await birds(own)).data;
    return Array.from(y.data, (label, row) =>
      [label, ...x.data.subarray(row * x.shape[1], (row + 1) * x.shape[1])].join(),
    ).sort();
  };
  const all = await trainedOn(rows);
  for (const gone of [0, 1, 2, 100, 200, 380]) {
    const rest = await trainedOn(rows.toSpliced(gone, 1));
    const first = all.findIndex((row, i) => row !== rest[i]);
    assert.deepEqual(first < 0 ? all : all.toSpliced(first, 1), rest);
  }
});

test('nor does one example of arrays, among those with the same inputs and other answers', async () => {
  const countsOf = async (labels) => {
    const x = { shape: [labels.length, 1], data: new Float32Array(labels.length) };
    const arrays = await readArrays({ x, y: { shape: [labels.length], data: Int32Array.from(labels) } });
    const { data } = (await prepareArrays(arrays, { labels: 20, range: [0, 1] })).data.y;
    return Array.from({ length: 20 }, (_, label) => data.filter((own) => own === label).length);
  };
  const labels = Array.from({ length: 200 }, (_, i) => i % 20);
  assert.deepEqual((await countsOf(labels.slice(1))).slice(1), (await countsOf(labels)).slice(1));
});

test('a declared table trains privately, and its model takes raw rows', async () => {
  const { model, report, privacy: spent } = await train(await birds(penguins()), { privacy, model: MODEL });
  assert.ok(spent.epsilon <= 3 && spent.epsilon > 2.9);
  assert.ok(report.metrics.accuracy.model.value > 0.8 && report.metrics.accuracy.linear.value > 0.9);
  const copy = await loadModel(await model.save(), MODEL);
  assert.deepEqual(copy.preprocessing.baselines, { task: 'classes', trivial: [1 / 3, 1 / 3, 1 / 3], blank: true });
  const { accuracy } = (await evaluate(copy, penguins().slice(200))).metrics;
  assert.equal(accuracy.trivial.value, 124 / 144);

  const regression = await train(await houses(sales(2000)), { privacy, model: MODEL });
  assert.ok(regression.report.metrics.r2.model.value > 0.7, String(regression.report.metrics.r2.model.value));
  await Promise.all([model, copy, regression.model].map((each) => each.dispose()));
});

test('privacy refuses a fitted problem of any kind, in train and in fit', async () => {
  const pixels = await readArrays(readDigits(mnistFolder(), 'train', 60));
  for (const [problem, cure] of [
    [await prepareTable(await readTable(penguins()), { target: 'species' }), /give prepareTable the option columns/],
    [await prepareArrays(pixels, { network: 'mlp' }), /give prepareArrays the option labels/],
    [await preparePhotos(await readPhotos(stripeFiles(3), { size: 16 })), /give preparePhotos the option labels/],
  ]) {
    await assert.rejects(train(problem, { privacy, model: MODEL }), { code: 'invalidOption', message: cure });
    const layers = [{ type: 'flatten' }, { type: 'dense', units: problem.labels.length }];
    const model = await modelFor(problem, { ...problem.spec, layers }, MODEL);
    await assert.rejects(model.fit(problem.data, { privacy }), { code: 'invalidOption', message: /preprocessing/ });
    await model.dispose();
  }
});

test('declared arrays and photos keep nothing of their examples, and train privately', async () => {
  const pixels = async (part, rows) =>
    prepareArrays(await readArrays(readDigits(mnistFolder(), part, rows)), { labels: 10, network: 'mlp' });
  const photos = async (files) =>
    preparePhotos(await readPhotos(files, { size: 16 }), { labels: ['across', 'Down', 'round'] });
  const floats = async (rows, options) => {
    const tensor = (...shape) => ({
      shape,
      data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => (i * rows) % 97),
    });
    return prepareArrays(await readArrays({ x: tensor(rows, 3), y: tensor(rows) }), options);
  };
  const ranges = { range: [0, 100], targetRange: [-50, 150] };
  for (const [problem, other] of [
    [await pixels('train', 200), await pixels('t10k', 30)],
    [await photos(stripeFiles(8)), await photos(stripeFiles(12, 50))],
    [await floats(50, ranges), await floats(80, ranges)],
  ]) {
    assert.deepEqual(keptOf(other), keptOf(problem));
    const { model, report } = await train(problem, { privacy, epochs: 1, model: MODEL });
    assert.ok(model.privacy.epsilon <= 3 && report.examples > 0);
    await model.dispose();
  }
  await assert.rejects(floats(50, { targetRange: [0, 1] }), /not pixels, so declare their range/);
  await assert.rejects(floats(50, { range: [0, 1] }), /either labels.*or targetRange/);
  await assert.rejects(
    preparePhotos(await readPhotos(stripeFiles(1), { size: 16 }), { labels: ['across', 'up'] }),
    /"down", which is not declared/,
  );
});

test('a wrong declaration is refused with its place', async () => {
  const [species, island, beak] = PENGUIN_COLUMNS;
  for (const [options, message] of [
    [{ columns: {} }, /columns must be a list/],
    [{ columns: [species, 'Island'] }, /column 2: expected an object with a name/],
    [{ columns: [species, { ...beak, type: 'text' }] }, /leave out ids and free text/],
    [{ columns: [species, { ...beak, range: [60, 30] }] }, /two numbers, the lesser first/],
    [{ columns: [species, { ...beak, range: undefined }] }, /needs its range/],
    [{ columns: [species, { ...beak, min: 3 }] }, /unknown option "min"/],
    [{ columns: [species, { ...beak, type: 'date', range: ['01/02/2020', '01/02/2024'] }] }, /two dates such as/],
    [{ columns: [species, { ...island, levels: ['a', 'A'] }] }, /"a" and "A" are the same name/],
    [{ columns: [species, island, { ...island, name: 'ISLAND' }] }, /same name/],
    [{ columns: [island, beak] }, /target "species" must be among/],
    [{ columns: [species, { ...beak, name: 'bill' }] }, /names the column "bill"/],
    [{ columns: [{ ...species, levels: ['x', 'y'] }, beak] }, /holds "Adelie".*and the classes are "x", "y"/],
    [{ task: 'regression' }, /declared a category; make it a number/],
    [{ time: beak.name }, /time cannot go with declared columns/],
  ]) {
    await assert.rejects(birds(penguins(), options), { name: 'HomegradError', message });
  }
});

test('a declared model of the first format still answers', async () => {
  const model = await loadModel(readFileSync(new URL('samples/declared-v1.safetensors', import.meta.url)), MODEL);
  const { predictions } = await predict(model, [penguins()[0], penguins().at(-1)]);
  assert.deepEqual([predictions, model.preprocessing.declared], [['Adelie', 'Gentoo'], true]);
  assert.ok((await evaluate(model, penguins())).metrics.accuracy.model.value > 0.9);
  await model.dispose();
});

test('homegrad train --epsilon needs a schema, and stops at a budget that outlives it', async () => {
  const { images, labels } = digits('train', 100);
  write({
    'birds.json': JSON.stringify(penguins()),
    'schema.json': readFileSync(new URL('samples/schema-v1.json', import.meta.url)),
    'ten.json': '{ "labels": 12 }',
    'digits/images.idx': images,
    'digits/labels.idx': labels,
  });
  const line = 'train birds.json --schema schema.json --epsilon 2 --budget spent --total-epsilon 2.5 --epochs 3';
  const [first, second] = [await json(line), await json(line)];
  assert.ok(first.privacy.epsilon <= 2 && first.privacy.epsilon > 1.9 && first.target === 'Species');
  assert.ok(second.privacy.epsilon < 1.9 && second.privacy.budget.spent > 2.45 && second.privacy.budget.spent <= 2.5);
  const file = readFileSync(join(scratch, 'model.safetensors'), 'latin1');
  assert.ok(!file.includes(String(second.loss).slice(0, 6)) && !file.includes('accuracy'));

  assert.match(
    (await homegrad('train digits --epsilon 3 --schema ten.json --epochs 1')).stdout,
    /Privacy: epsilon [23]\.\d+ at delta 0.00001/,
  );
  const model = await loadModel(readFileSync(join(scratch, 'model.safetensors')), MODEL);
  assert.equal(model.spec.layers.at(-1).units, 12);
  await model.dispose();
  for (const [words, code, message] of [
    [line, 1, /has spent epsilon 2.\d+ of 2.5/],
    ['train birds.json --target Species --epsilon 3', 2, /--epsilon needs --schema.*\n.*"columns"/],
    ['train digits --epsilon 3', 2, /"labels": 10/],
    ['train birds.json --schema ten.json', 1, /has labels, which does not apply/],
    ['train birds.json --schema schema.json --budget spent', 2, /--budget needs --epsilon/],
  ]) {
    const result = await homegrad(words);
    assert.equal(result.code, code, result.stderr);
    assert.match(result.stderr, message);
  }
});
