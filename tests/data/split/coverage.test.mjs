// Every class is scored, on examples that the model has not seen, or else it is named.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { modelFor, prepareArrays, prepareSeries, prepareTable, readTable, splitRows } from '../../../dist/data.js';
import { seeded } from '../table/support.mjs';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const sorted = (values) => [...new Set(values)].sort();
const named = ({ warnings }) => warnings.filter(({ code }) => code === 'unscoredClass').map(({ subject }) => subject);

async function reportOf(problem) {
  const model = await modelFor(problem, undefined, { backend: 'wasm', threads: 1, seed: 1 });
  return problem.score(model).finally(() => model.dispose());
}

test('a class with two groups or two rows is both trained and tested', async () => {
  for (let seed = 0; seed < 10; seed++) {
    const random = seeded(seed);
    const kinds = times(5, (kind) => times(kind < 3 ? 2 : 3 + seed, () => kind)).flat();
    const groups = Int32Array.from(kinds.flatMap((_, group) => times(5 + Math.floor(40 * random()), () => group)));
    for (const plan of [
      { classes: groups.map((group) => kinds[group]), groups },
      { classes: Int32Array.from(kinds) },
    ]) {
      const { classes } = plan;
      const split = await splitRows({ rows: classes.length, seed, ...plan }, { validation: 0.15, test: 0.2 });
      for (const part of [split.train, split.test])
        assert.deepEqual(sorted(part.map((row) => classes[row])), [0, 1, 2, 3, 4]);
      assert.ok(split.validation.length > 0);
    }
  }
});

/** Class d has one recording, and the others two. */
const recordings = (kinds) =>
  [...kinds].flatMap((label, take) =>
    times(80, (t) => ({ take: `take ${'abcdefg'[take]}`, t, x: Math.sin(t + take / 9), label })),
  );

test('with two recordings a class, one of each is scored, in a table and in a series', async () => {
  for (const [kinds, scored, unscored] of [
    ['aabb', [0, 1], []],
    ['aabbccd', [0, 1, 2], ['d']],
  ]) {
    const table = await readTable(recordings(kinds));
    for (const prepare of [prepareTable, prepareSeries]) {
      const problem = await prepare(table, { target: 'label', group: 'take' });
      const { actual, rows, places } = await reportOf(problem);
      assert.deepEqual([sorted(actual), named(problem)], [scored, unscored]);
      assert.equal(sorted(problem.data.y.data).length, problem.labels.length);
      if (rows) assert.equal(rows.length, 80 * scored.length);
      else
        assert.deepEqual(
          [problem.plan.split, sorted(places.map(({ group }) => group)).length],
          ['group', scored.length],
        );
    }
  }
});

test('a series scores a class that its latest steps lack', async () => {
  const rows = times(900, (t) => ({ t, x: Math.sin(t), label: t < 150 ? 'a' : 'bc'[Math.floor(t / 75) % 2] }));
  const problem = await prepareSeries(await readTable(rows), { target: 'label' });
  assert.deepEqual(sorted((await reportOf(problem)).actual), [0, 1, 2]);
});

test('rows that were pasted twice are not scored as new', async () => {
  const random = seeded(3);
  const once = times(60, (i) => ({ a: random(), b: random(), c: random(), y: i % 2 }));
  const { rows } = await reportOf(await prepareTable(await readTable([...once, ...once]), { target: 'y' }));
  assert.deepEqual([rows.length, sorted(rows.map((row) => row % 60)).length], [24, 12]);

  const x = { shape: [120, 3], data: Float32Array.from([...once, ...once].flatMap(({ a, b, c }) => [a, b, c])) };
  const y = { shape: [120], data: Int32Array.from(times(120, (i) => i % 2)) };
  const { positions } = await reportOf(await prepareArrays({ train: { x, y } }));
  assert.equal(positions.length, 2 * sorted(positions.map((row) => row % 60)).length);
});

test('arrays score a class that their test part lacks, and no copy of a training example', async () => {
  const pair = (classes, first) => ({
    x: { shape: [classes.length, 1], data: Float32Array.from(classes, (_, i) => first + i + 0.5) },
    y: { shape: [classes.length], data: Int32Array.from(classes) },
  });
  const train = pair([...times(60, (i) => i % 3), 3], 0);
  const problem = await prepareArrays({ train, test: pair([0, 1, 0, 1, 0, 1], -4) });
  const { actual, positions } = await reportOf(problem);
  assert.deepEqual([[...actual], named(problem)], [[0, 1, 0, 1, 2, 2, 2, 2], ['3']]);
  assert.ok(positions.slice(4).every((position) => train.y.data[position - 6] === 2));
  assert.equal(problem.data.y.shape[0] + problem.fit.validation.y.shape[0], 61 - 4);
  assert.equal(problem.warnings[0].code, 'seenInTraining');
});
