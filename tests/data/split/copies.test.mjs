// Copies and near-copies stay on one side of a split, and rows that are alike by chance are dealt one by one.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { crossValidate, prepareArrays, prepareTable, readTable, train } from '../../../dist/data.js';
import { caseFile, json } from '../../support/command-line.mjs';
import { cases } from '../../support/extent.mjs';
import { day, normal, problemOf, reportOf, seeded, splitOf, times } from './support.mjs';

const COUNT = 200;

/** Each makes the second of a row's two forms. */
const EDITS = {
  jitter: (cells, random) => cells.map((cell) => cell + 0.03 * normal(random)),
  rounding: (cells) => cells.map((cell) => Math.round(10 * cell) / 10),
  'an edited cell': (cells, random) => cells.with(Math.floor(random() * cells.length), normal(random)),
  'a blank cell': (cells, random) => cells.with(Math.floor(random() * cells.length), null),
  'jitter and an edited cell': (cells, random) => EDITS['an edited cell'](EDITS.jitter(cells, random), random),
};

/** Random labels. Row `i` repeats row `i % count`, with a counter and a date of its own. */
function repeated({ edit, count = COUNT, copies = count, columns = 8, seed = 1 }) {
  const random = seeded(seed);
  const once = times(count, () => ({ cells: times(columns, () => normal(random)), y: random() < 0.5 ? 'a' : 'b' }));
  const again = times(copies, (i) => ({ ...once[i % count], cells: edit(once[i % count].cells, random) }));
  return [...once, ...again].map(({ cells, y }, i) => ({
    ...Object.fromEntries(cells.map((cell, j) => [`x${j}`, cell])),
    ...{ q: 1000 + 3 * i, saved: day(i), y },
  }));
}

/** The share of the held-out rows that have a form among the others. */
function leakOf(held, total, count = COUNT) {
  const others = new Set(times(total, (i) => (held.has(i) ? -1 : i % count)));
  return [...held].filter((row) => others.has(row % count)).length / held.size;
}

test('noise-twice.csv scores near 50%, and the report says why', async () => {
  const file = caseFile('noise-twice.csv');
  const { model, report } = await train(await prepareTable(await readTable(readFileSync(file)), { target: 'y' }));
  await model.dispose();
  const { value, low, high } = report.metrics.accuracy.model;
  assert.ok(Math.abs(value - 0.5) < 0.13, `${value}`);
  // 120 rows alone would give an interval of 0.18, and 60 pairs give one of 0.25.
  assert.ok(high - low > 0.22);
  assert.equal(report.split, 'group');
  assert.match(report.splitReason, /^The rows .* copies .* 300 of the rows repeat another\.$/);

  const printed = await json('train', file, '--target', 'y');
  assert.ok(Math.abs(printed.accuracy - 0.5) < 0.13);
  assert.equal(printed.splitReason, report.splitReason);
});

for (const [name, edit] of Object.entries({ 'only its counter and date': (cells) => cells, ...EDITS })) {
  test(`a copy that differs by ${name} stays with its original`, async () => {
    for (const sizes of cases([{}], { columns: 5 }, { columns: 150 }, { copies: 20 }, { copies: 9 * COUNT })) {
      const rows = repeated({ edit, ...sizes });
      const leak = leakOf((await splitOf(rows)).held, rows.length);
      assert.ok(leak <= 0.03, `${leak} with ${JSON.stringify(sizes)}`);
    }
  });
}

test('near-copies are found among many rows, and kept apart in folds', async () => {
  const [count] = cases([2500], 60_000).slice(-1);
  const rows = repeated({ edit: EDITS.jitter, count, copies: count / 10 });
  assert.ok(leakOf((await splitOf(rows)).held, rows.length, count) < 0.005);

  const table = await readTable(repeated({ edit: EDITS.jitter }));
  const { folds, split } = await crossValidate(table, { target: 'y', folds: 3, train: { epochs: 1 } });
  assert.deepEqual([split, ...folds.map((fold) => leakOf(new Set(fold.rows), 2 * COUNT))], ['group', 0, 0, 0]);
});

test('large sets of copies, and strongly jittered ones, stay together', async () => {
  const blur = (cells, random) => cells.map((cell) => cell + 0.25 * normal(random));
  for (const sizes of [
    { edit: EDITS.jitter, count: 20, copies: 20 * 39 },
    { edit: (cells) => cells, count: 15, copies: 15 * 9 },
    { edit: blur, count: 60, columns: 30 },
  ]) {
    const rows = repeated(sizes);
    assert.equal(leakOf((await splitOf(rows)).held, rows.length, sizes.count), 0, JSON.stringify(sizes));
  }
});

test('answers to a few questions are copies only where the whole file comes twice', async () => {
  const random = seeded(4);
  const answers = () => Object.fromEntries([...'abcdefghijy'].map((name) => [name, random() < 0.5 ? 'yes' : 'no']));
  const once = times(COUNT, answers);
  assert.equal((await problemOf([...once, ...times(COUNT, answers)])).split, 'random');
  assert.equal(leakOf((await splitOf([...once, ...once])).held, 2 * COUNT), 0);
});

test('dense, few-valued and redundant columns make no groups', async () => {
  const random = seeded(5);
  const pick = (count) => Math.floor(count * random());
  const shapes = {
    'a line': () => ((x) => ({ a: x, b: 2 * x + 1, c: x * x, d: Math.exp(x), y: Math.sin(6 * x) }))(random()),
    'a plane': () => ({ a: random(), b: random(), y: pick(2) }),
    'tight clusters': () => ((k) => ({ a: k + random() / 99, b: (k % 2) + random() / 99, y: k }))(pick(4)),
    'a grid': () => ({ a: pick(10), b: pick(10), c: pick(3), y: pick(2) }),
    'one-hot columns': () => ((k) => ({ ...times(20, (i) => Number(i === k)), y: random() }))(pick(20)),
    'answers that go together': () => {
      const mood = random();
      return { ...times(14, () => Number(random() < mood)), y: Number(random() < mood) };
    },
  };
  for (const [name, row] of Object.entries(shapes)) {
    for (const count of cases([600], 100, 5000)) {
      assert.equal((await problemOf(times(count, row))).split, 'random', `${name}, ${count}`);
    }
  }
});

test('arrays keep near-copies together, narrow or wide', async () => {
  for (const width of [6, 100]) {
    const random = seeded(width);
    const once = times(COUNT, () => times(width, () => normal(random)));
    const data = Float32Array.from([...once, ...once.map((cells) => EDITS.jitter(cells, random))].flat());
    const y = { shape: [2 * COUNT], data: Int32Array.from(times(2 * COUNT, (i) => i % 2)) };
    const problem = await prepareArrays({ train: { x: { shape: [2 * COUNT, width], data }, y } });
    assert.deepEqual([problem.split, leakOf(new Set((await reportOf(problem)).positions), 2 * COUNT)], ['group', 0]);
  }
});
