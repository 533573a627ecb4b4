// A wild cell costs little and is named, an answer is bounded, and clean data pays nothing for either.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { evaluate, predict, prepareTable, readTable, train } from '../../../dist/data.js';
import { caseFile, json, predicted } from '../../support/command-line.mjs';
import { normal, seeded } from './support.mjs';

const MODEL = { backend: 'wasm', seed: 1, threads: 1 };
const messages = ({ warnings }, code) => warnings.filter((one) => one.code === code).map(({ message }) => message);
const headline = ({ metrics }) => (metrics.r2 ?? metrics.accuracy).model.value;
const prepare = async (rows, options) => prepareTable(await readTable(rows), { target: 'y', ...options });

/** Gives `use` the problem, its model and its report. */
async function trained(rows, options, use) {
  const problem = await prepare(typeof rows === 'string' ? readFileSync(caseFile(rows)) : rows, options);
  const { model, report } = await train(problem, { model: MODEL });
  return Promise.resolve(use({ problem, model, report })).finally(() => model.dispose());
}

/** y is exactly 2x + z, with x from 1 to 10. */
function line(count = 300) {
  const random = seeded(5);
  return Array.from({ length: count }, () => {
    const [x, z] = [1 + 9 * random(), normal(random)];
    return { x, z, y: 2 * x + z };
  });
}

test('a typo or a sentinel costs under 3 points, and is named', async () => {
  const clean = await trained('clean.csv', {}, ({ problem, report }) => {
    assert.deepEqual(messages(problem, 'wildCells'), []);
    return headline(report);
  });
  const printed = headline(await json('train', caseFile('clean.csv'), '--target', 'y'));
  for (const [name, cited] of [
    ['one-typo.csv', /"age".*99999.*row 13/],
    ['sentinel.csv', /"age".*-999/],
  ]) {
    await trained(name, {}, ({ problem, report }) => {
      assert.ok(headline(report) >= clean - 0.03, `${name}: ${headline(report)} against ${clean}`);
      assert.match(problem.warnings.map(({ message }) => message).join('\n'), cited);
    });
    const summary = await json('train', caseFile(name), '--target', 'y');
    assert.ok(headline(summary) >= printed - 0.03 - 1e-9, `${name}: ${headline(summary)} against ${printed}`);
    assert.match(summary.stderr, cited);
  }
});

test('wild inputs and targets, trained on or held out, wreck neither a regression nor its score', async () => {
  const rows = line();
  // Whatever the split, some of each fall on either side.
  for (let i = 0; i < 12; i++) [rows[20 * i].x, rows[20 * i + 7].y] = [4321.5, 87_654];
  await trained(rows, {}, async ({ problem, model, report }) => {
    assert.ok(headline(report) > 0.9, String(headline(report)));
    const named = problem.warnings.filter(({ subject }) => subject).map(({ subject }) => subject);
    assert.deepEqual(new Set(named), new Set(['x', 'y']));
    assert.ok(headline(await evaluate(model, line(400).slice(300))) > 0.99);
  });

  const slip = line();
  slip[41].y *= 1000;
  await trained(slip, {}, async ({ problem, model, report }) => {
    assert.match(messages(problem, 'wildCells')[0], /"y" has [\d.]+ in row 42, .*neither learnt nor scored/);
    assert.ok(headline(report) > 0.999);
    const again = await evaluate(model, slip);
    assert.deepEqual([again.examples, messages(again, 'wildCells').length], [299, 1]);
    // A table that has drifted whole is no slip, and is scored as it is.
    const drifted = line(50).map((row) => ({ ...row, y: 1000 * row.y }));
    assert.equal((await evaluate(model, drifted)).examples, 50);
  });
});

test('in a skewed target, a slip is told from a true giant by its inputs', async () => {
  const rows = line(400).map(({ x, z }) => ({ x, z, y: Math.exp(1.5 * z) }));
  const giant = 20 * Math.max(...rows.map(({ y }) => y));
  const named = async (z) => messages(await prepare([...rows, { x: 5, z, y: giant }], {}), 'wildCells').join();
  assert.match(await named(0), /"y" has [\d.]+ in row 401/);
  assert.equal(await named(Math.log(giant) / 1.5), '');
});

test('a line carries on past the range, then answers are bounded and marked', async () => {
  await trained(line(), {}, async ({ model }) => {
    const xs = [5, 12, 15, 21, 25, 30, 1e4, -1e300];
    const answers = await predict(
      model,
      xs.map((x) => ({ x, z: 0 })),
    );
    const { predictions, outside } = answers;
    for (const i of [0, 1, 2]) assert.ok(Math.abs(predictions[i] / (2 * xs[i]) - 1) < 0.02, String(predictions[i]));
    for (const i of [3, 4, 5]) assert.ok(predictions[i] > predictions[i - 1] && predictions[i] < 48);
    const [unknown] = (await predict(model, { x: null, z: 0 })).predictions;
    assert.deepEqual([...predictions.slice(6)], [unknown, unknown]);
    assert.deepEqual(outside, [false, false, false, true, true, true, true, true]);
    assert.match(messages(answers, 'outsideTraining')[0], /"x" has 21 in row 4, 25 in row 5.*the 1 to 10 that/);
  });
});

test('a trend is followed under a split by time', async () => {
  const rows = line(200).map(({ z }, i) => ({ day: new Date(Date.UTC(2023, 0, 1 + i)).toISOString(), z, y: i + z }));
  await trained(rows, { time: 'day' }, ({ problem, report }) => {
    assert.deepEqual([report.split, messages(problem, 'wildCells')], ['time', []]);
    assert.ok(headline(report) > 0.99, String(headline(report)));
  });
});

test('skewed, heavy-tailed, mostly zero and rare binary columns are not wild, and stay linear', async () => {
  const random = seeded(11);
  const rows = Array.from({ length: 600 }, (_, i) => {
    const [skewed, tailed] = [Math.exp(1.5 * normal(random)), (1 - random()) ** -0.8];
    const [sparse, rare] = [i % 20 === 0 ? -100 * Math.log(1 - random()) : 0, Number(i % 75 === 0)];
    return { skewed, tailed, sparse, rare, y: skewed + tailed + sparse / 5 + 30 * rare };
  });
  await trained(rows, {}, ({ problem, report }) => {
    assert.deepEqual(messages(problem, 'wildCells'), []);
    assert.ok(headline(report) > 0.99, String(headline(report)));
  });
});

test('a target that is never negative is never predicted so, and the score is of those answers', async () => {
  const file = readFileSync(caseFile('heavy.csv'));
  await trained('heavy.csv', {}, async ({ problem, model, report }) => {
    const { predictions } = await predict(model, file);
    assert.deepEqual([predictions.length, predictions.filter((answer) => answer < 0).length], [1500, 0]);
    assert.deepEqual(messages(problem, 'wildCells'), []);
    report.rows.forEach((row, i) => assert.ok(Math.abs(report.predicted[i] - predictions[row]) < 1e-3));
  });
  await json('train', caseFile('heavy.csv'), '--target', 'y', '--epochs', 5, '--out', 'heavy.safetensors');
  const { rows } = await predicted('heavy.safetensors', caseFile('heavy.csv'));
  assert.ok(rows.length === 1500 && rows.every(({ prediction }) => Number(prediction) >= 0));
});

test('grams in place of kilograms get a bounded answer, and a mark', async () => {
  await trained('dot.csv', {}, async ({ model }) => {
    const { predictions, outside } = await predict(model, readFileSync(caseFile('new-grams.csv')));
    assert.ok(predictions[0] >= 0 && predictions[0] <= 100, String(predictions));
    assert.deepEqual(outside, [true]);
  });
  await json('train', caseFile('dot.csv'), '--target', 'y', '--out', 'dot.safetensors');
  const { rows, stderr } = await predicted('dot.safetensors', caseFile('new-grams.csv'));
  assert.ok(rows[0].prediction >= 0 && rows[0].prediction <= 100 && rows[0].outside === 'true', JSON.stringify(rows));
  assert.match(stderr, /"kg" has 2125 in row 2/);
});

test('the scale is the mean and deviation of the sound training cells, at any magnitude', async () => {
  for (const unit of [1e-200, 1, 1e200]) {
    const rows = line(100).map((row, i) => ({ ...row, x: (5e6 + i) * unit }));
    const { preprocessing, data } = await prepare(rows, {});
    const column = data.x.data.filter((_, i) => i % 2 === 0);
    const moment = (power) => column.reduce((sum, value) => sum + value ** power, 0) / column.length;
    assert.ok(Math.abs(moment(1)) < 1e-6 && Math.abs(moment(2) - 1) < 1e-6, `${unit}: ${moment(1)}, ${moment(2)}`);
    assert.equal(preprocessing.rows, 80);
  }
});

test('with declared columns a wild answer is clipped in training and left out of the score', async () => {
  const rows = line().map((row, i) => (i % 50 === 3 ? { ...row, y: 1e6 + i } : row));
  const columns = [
    { name: 'x', type: 'number', range: [0, 10] },
    { name: 'y', type: 'number', range: [-5, 25] },
  ];
  await trained(rows, { columns, test: 0.5 }, ({ problem, report }) => {
    assert.ok(problem.data.y.data.every((value) => Math.abs(value) <= 8));
    assert.ok(report.actual.every((value) => value < 30));
    assert.match(messages(problem, 'wildCells')[0], /not scored/);
  });
});

test('slips of several sizes, in small tables, and a little way out are named, and a giant of its own kind is not', async () => {
  const namedIn = async (count, edits) => {
    const rows = Array.from({ length: count }, (_, i) => {
      const age = 20 + ((i * 37) % 60);
      return { age, kind: `kind ${i % 3}`, y: 100 + 2 * age + ((i * 7) % 11) / 2, ...edits[i] };
    });
    const { warnings } = await prepareTable(await readTable(rows), { target: 'y', test: 0.01 });
    return warnings.flatMap(({ code, message }) => (code === 'wildCells' ? message.match(/(?<=row )\d+/g) : []));
  };
  const ladder = [200, 900, 4000, 20_000, 98_765].map((age) => ({ age }));
  assert.deepEqual(await namedIn(300, ladder), ['2', '3', '4', '5']);
  assert.deepEqual(await namedIn(10, { 2: { age: 7200 } }), ['3']);
  assert.deepEqual(await namedIn(14, { 2: { y: 2100 } }), ['3']);
  assert.deepEqual(await namedIn(300, { 2: { y: 400 } }), ['3']);
  assert.deepEqual(await namedIn(300, { 2: { y: 400, kind: 'kind 9' } }), []);
});
