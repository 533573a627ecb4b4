// What every kind of data does alike, through the registry.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import {
  allKinds,
  answerTable,
  describe,
  evaluate,
  kindNamed,
  kindOfSource,
  learn,
  modelFor,
  predict,
  sourceOf,
  train,
} from 'homegrad/data';

import { caseFile, homegrad, json, scratch } from '../../support/command-line.mjs';
import { idxFile } from '../idx-file.mjs';
import { figures } from '../keypoints/support.mjs';
import { stripeFiles } from '../photos/support.mjs';

const rows = Array.from({ length: 120 }, (_, i) => ({ size: Math.sin(i), colour: Math.sin(i) > 0 ? 'red' : 'blue' }));
const x = { shape: [60, 2], data: Float32Array.from({ length: 120 }, (_, i) => Math.sin(i * i)) };
const y = { shape: [60], data: Array.from({ length: 60 }, (_, i) => (x.data[2 * i] > 0 ? 'up' : 'down')) };

/** Each kind's raw data, the options that read and prepare it, and an input with no examples. */
const KINDS = {
  table: [rows, {}, { target: 'colour' }, new Blob(['size\n'])],
  series: [rows, {}, { target: 'colour', time: false, window: 4 }, new Blob(['size\n'])],
  arrays: [{ x, y }, {}, {}, { x: { shape: [0, 2], data: new Float32Array() } }],
  photos: [stripeFiles(3), { size: 16 }, {}, []],
  keypoints: [figures(0, 10), {}, { size: 48 }, []],
};

test('these tests have every kind that learns a target from raw data', async () => {
  assert.deepEqual(
    (await allKinds()).map(({ name }) => name).sort(),
    [...Object.keys(KINDS), 'idx', 'anomalies'].sort(),
  );
  await assert.rejects(kindNamed('constructor'), { code: 'invalidOption' });
});

function assertLists(value, path) {
  if (typeof value !== 'object' || value === null) return;
  assert.ok(Array.isArray(value) || !('0' in value), `${path} was a typed array`);
  for (const [key, member] of Object.entries(value)) assertLists(member, `${path}.${key}`);
}

for (const [name, [raw, reading, preparing, nothing]] of Object.entries(KINDS)) {
  test(`${name}: no examples give no answers, results survive JSON, and raw data can be learned`, async (t) => {
    const kind = await kindNamed(name);
    const problem = await kind.prepare(await kind.read(raw, reading), preparing);
    const model = await modelFor(problem, undefined, { threads: 1, seed: 1 });
    t.after(() => model.dispose());

    for (const input of [[], nothing]) {
      const none = await answerTable(model, await model.predict(input));
      assert.deepEqual([none.header[0], none.rows], ['prediction', 0]);
    }
    const images = name === 'keypoints' ? [raw[0].image] : raw;
    const [answers, report] = [await predict(model, images), await evaluate(model, raw)];
    assertLists(JSON.parse(JSON.stringify({ answers, report, score: await problem.score(model) })), name);
    assert.match(await describe('score', kind.summarize(report, model.preprocessing)), /Scores on \d+/);

    // Heat maps take long to learn.
    if (name === 'keypoints') return assert.ok((await learn(model, raw.slice(0, 2), { epochs: 1 })).loss > 0);
    const { accuracy } = await learn(model, raw);
    const { metrics } = await evaluate(model, raw);
    assert.ok(metrics.logLoss.model.value < report.metrics.logLoss.model.value);
    assert.ok(accuracy >= 0.9 && Math.abs(accuracy - metrics.accuracy.model.value) < 1e-6, `${accuracy}`);
  });
}

test('files reach their kind with no flag, from a path or as they are chosen in a page', async () => {
  const chosen = (name) => [new File([readFileSync(caseFile(name))], name)];
  const pair = [
    { name: 'images.idx', data: idxFile('uint8', [2, 3], [1, 2, 3, 4, 5, 6]) },
    { name: 'labels.idx', data: idxFile('uint8', [2], [0, 1]) },
  ];
  for (const [files, name, heading] of [
    [chosen('table-in-zip.zip'), 'table', /^40 rows and 2 columns/],
    [caseFile('seeds.arff'), 'table', /^60 rows and 4 columns/],
    [stripeFiles(2), 'photos', /^4 photos/],
    [pair, 'idx', /^2 examples of the shape \[3\], from images.idx and labels.idx$/],
  ]) {
    const source = await sourceOf(files);
    const kind = await kindOfSource(source);
    const summary = await kind.inspect(await kind.read((await kind.open(source, {})).input));
    assert.equal(kind.name, name);
    assert.match(await describe('data', summary), heading);
  }
  assert.equal((await kindOfSource(await sourceOf(caseFile('dot.csv')), { horizon: 2 })).name, 'series');
  assert.match((await homegrad('inspect', caseFile('health-export.xml'))).stderr, /is XML; save the table as CSV/);
  assert.match((await homegrad('inspect', '.')).stderr, /found no data among the files/);
});

test('recordings in JSON turn out to be a series', async () => {
  const { kind, recordings, channels, classes } = await json('inspect', caseFile('gesture-recordings.json'));
  assert.deepEqual([kind, recordings.map(({ steps }) => steps)], ['series', Array(12).fill(40)]);
  assert.deepEqual(channels, ['x', 'y', 'z']);
  assert.deepEqual(
    classes,
    ['clap', 'still', 'wave'].map((label) => ({ label, count: 4 })),
  );
});

test("flags are the kinds' declared options, each read by its own kind's rule", async () => {
  writeFileSync(join(scratch, 'tabs.txt'), ['a, b\tc', ...rows.map(({ size }, i) => `${i % 3}\t${size}`)].join('\n'));
  const table = await json('inspect', 'tabs.txt', '--separator', 'tab', '--types', 'a, b=category');
  assert.deepEqual(
    table.columns.map(({ name, type }) => [name, type]),
    [
      ['a, b', 'category'],
      ['c', 'number'],
    ],
  );
  assert.equal((await json('inspect', 'tabs.txt', '--series', '--time', 'none')).time, false);
  for (const [flags, message] of [
    [['--types', 'c=word'], /--types expects NAME=VALUE pairs.*"category"/],
    [['--size', '32'], /--size does not apply to a table/],
    [['--horizon', '0'], /--horizon expects a whole number from 1/],
    [['--horizon', '2', '--folds', '2'], /--folds does not apply to a time-stamped table/],
  ]) {
    const { code, stderr } = await homegrad('train', 'tabs.txt', '--target', 'c', ...flags);
    assert.match(stderr, message);
    assert.equal(code, 2);
  }
});

test('text lines up wide letters, and shows no control character', async () => {
  const columns = ['城市', 'a\x1b[2Jb'].map((name) => ({ name, type: 'number', missing: 0, min: 0.1234567, max: 1e6 }));
  assert.deepEqual((await describe('data', { rows: 12000, columns })).split('\n'), [
    '12,000 rows and 2 columns',
    '',
    'column  type    missing  values',
    '城市    number        0  0.123457 to 1000000',
    'a [2Jb  number        0  0.123457 to 1000000',
  ]);
});

test('a model of arrays learns a contrary example, and keeps its other answers', async (t) => {
  const kind = await kindNamed('arrays');
  const problem = await kind.prepare(await kind.read({ x, y }), {});
  const { model } = await train(problem, { model: { threads: 1, seed: 1 } });
  t.after(() => model.dispose());
  const contrary = { x: { shape: [1, 2], data: Float32Array.of(0.4, 0) }, y: { shape: [1], data: ['down'] } };
  const answers = async (input) => (await predict(model, input)).predictions;
  const before = await answers(x);
  assert.deepEqual(await answers(contrary.x), ['up']);
  await learn(model, contrary);
  assert.deepEqual(await answers(contrary.x), ['down']);
  assert.ok((await answers(x)).filter((label, i) => label !== before[i]).length <= 3);
});
