// With no target, a table or a series gets a score for each row, and the columns that made it odd.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { crossValidate, prepareSeries, prepareTable, readTable, train, writeCsv } from '../../../dist/data.js';
import { loadModel } from '../../../dist/index.js';
import { homegrad, json, predicted, scratch } from '../../support/command-line.mjs';
import { normal, penguins, seeded } from '../table/support.mjs';

const WASM = { backend: 'wasm' };
const oddest = (scores, count) => [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, count);
const sorted = (rows) => rows.toSorted((a, b) => a - b);

function saved(name, rows) {
  writeFileSync(join(scratch, name), writeCsv(Object.keys(rows[0]), rows.map(Object.values)));
  return name;
}

/** Hourly readings with a daily cycle and a trend, beside a random walk. */
function readings(count, size = 1) {
  const random = seeded(3);
  let walk = 0;
  return Array.from({ length: count }, (_, hour) => ({
    time: new Date(Date.UTC(2023, 0, 1, hour)).toISOString().slice(0, 16),
    heat: size * (50 + 0.02 * hour + 10 * Math.sin((hour * Math.PI) / 12) + 0.5 * normal(random)),
    level: size * (walk += normal(random)),
  }));
}

test('cells that are far out, that do not go together, or that are new make their rows the oddest', async () => {
  const rows = penguins().filter((row) => ['MALE', 'FEMALE'].includes(row.Sex));
  const faults = {
    20: ['Body Mass (g)', 370_000],
    50: ['Flipper Length (mm)', 229],
    120: ['Beak Depth (mm)', -999],
    200: ['Island', 'Atlantis'],
    300: ['Beak Depth (mm)', 21],
  };
  for (const [row, [column, value]] of Object.entries(faults)) rows[row][column] = value;
  const { model, report } = await train(await prepareTable(await readTable(rows)), { model: WASM });
  const copy = await loadModel(await model.save(), WASM);
  const answers = await copy.predict(rows);

  assert.deepEqual(sorted(oddest(answers.predictions, 5)), [20, 50, 120, 200, 300]);
  for (const [row, [column]] of Object.entries(faults)) assert.equal(answers.columns[row][0], column);
  assert.equal(report.examples, rows.length);
  assert.deepEqual(report.oddest[0], { row: 21, score: answers.predictions[20], columns: ['Body Mass (g)'] });
  assert.ok(report.typical < answers.predictions[50] / 3);

  assert.deepEqual([...(await copy.predict(rows[50])).predictions], [answers.predictions[50]]);
  assert.deepEqual(JSON.parse(JSON.stringify(await copy.predict([]))).predictions, []);
  await assert.rejects(copy.learn(rows), { code: 'invalidData', message: /train a new one/ });
  await Promise.all([model.dispose(), copy.dispose()]);
});

test('a series is judged by its neighbours: spikes within its range and a stuck sensor, but not its trend', async () => {
  const rows = readings(1200);
  rows[306].heat -= 7;
  rows[618].heat += 7;
  rows[450].level += 9;
  for (let row = 700; row < 716; row++) rows[row].heat = rows[700].heat;
  const report = await json('train', saved('early.csv', rows.slice(0, 900)), '--series', '--out', 'series.safetensors');
  assert.equal(report.task, 'anomaly');
  assert.match(report.splitReason, /No target/);

  const lines = await predicted('series.safetensors', saved('all.csv', rows));
  assert.deepEqual(lines.header, ['prediction', 'odd_columns', 'time']);
  assert.equal(lines.rows[306].time, rows[306].time);
  const scores = lines.rows.map(({ prediction }) => Number(prediction));
  const later = Math.max(...scores.slice(900));
  for (const [row, column] of [
    [306, 'heat'],
    [618, 'heat'],
    [450, 'level'],
    [708, 'heat'],
  ]) {
    assert.ok(scores[row] > later, `row ${row} scores ${scores[row]}, and a later one ${later}`);
    assert.match(lines.rows[row].odd_columns, new RegExp(`^"?${column}`));
  }
});

test('each series of a group is measured by its own changes, and the model keeps no name of one', async () => {
  const shop = (name, size) => readings(400, size).map(({ time, heat }) => ({ time, shop: name, heat }));
  const rows = [...shop('kiosk', 1), ...shop('mall', 1000)];
  rows[102].heat -= 9;
  const problem = await prepareSeries(await readTable(rows), { group: 'shop' });
  assert.doesNotMatch(JSON.stringify(problem.preprocessing), /kiosk|mall/);
  const { model, report } = await train(problem, { model: WASM });
  assert.equal(report.oddest[0].row, 103);
  assert.equal((await model.predict(rows)).kept.shop[102], 'kiosk');
  await model.dispose();
});

test('options that need a target say so, and so does a table that is too short', async () => {
  const table = await readTable(readings(30));
  const message = /needs a target, the column to predict: one of "time", "heat", "level"/;
  await assert.rejects(prepareTable(table, { task: 'regression' }), { code: 'invalidOption', message });
  await assert.rejects(prepareSeries(table, { horizon: 3 }), { code: 'invalidOption', message });
  await assert.rejects(crossValidate(table, {}), { code: 'invalidOption', message: /target/ });
  await assert.rejects(prepareTable(await readTable(readings(5))), { code: 'invalidData', message: /at least 10/ });
  const { code, stderr } = await homegrad('train', saved('short.csv', readings(30)), '--horizon', '3');
  assert.notEqual(code, 0);
  assert.match(stderr, /--horizon needs a target/);
});

test('a stored model of version 1 gives the scores that it gave', async () => {
  const read = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url));
  const model = await loadModel(read('series-v1.safetensors'), WASM);
  const { predictions } = await model.predict(readings(100));
  const expected = JSON.parse(read('series-v1.json'));
  assert.equal(predictions.length, expected.length);
  for (const [row, score] of expected.entries()) assert.ok(Math.abs(predictions[row] - score) < 1e-3, `row ${row}`);
  await model.dispose();
});

test('a lone sentinel in a series stands well above its noise', async () => {
  const rows = readings(200);
  rows[70].heat = -999;
  const { model, report } = await train(await prepareSeries(await readTable(rows)), { model: WASM });
  await model.dispose();
  const [first, second] = report.oddest;
  assert.deepEqual([first.row, first.columns], [71, ['heat']]);
  assert.ok(first.score > 1.5 * second.score, `${first.score} beside ${second.score}`);
});
