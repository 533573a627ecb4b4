// Importance finds the columns that a model uses, in a number of passes that does not grow with the table's width.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { prepareTable, readTable } from '../../../dist/data.js';
import { seeded } from '../table/support.mjs';

/** The target is 3 times the column in `places[0]`, and 2 times that in `places[1]`. */
async function importanceIn(columns, places) {
  const random = seeded(1);
  const lines = Array.from({ length: 125 }, () => {
    const cells = Array.from({ length: columns }, () => Math.round(1000 * random()));
    return [...cells, 3 * cells[places[0]] + 2 * cells[places[1]]].join();
  });
  const header = [...Array.from({ length: columns }, (_, i) => `c${i}`), 'y'].join();
  const table = await readTable(Buffer.from([header, ...lines].join('\n')));
  const problem = await prepareTable(table, { target: 'y', test: 0.8 });
  const { inputs, target } = problem.preprocessing;
  const [first, second] = places.map((place) => inputs[place]);
  let passes = 0;
  const exact = {
    async predict({ shape: [rows, width], data }) {
      passes++;
      const cell = (row, place, { mean, scale }) => data[row * width + place] * scale + mean;
      const y = (row) => 3 * cell(row, places[0], first) + 2 * cell(row, places[1], second);
      const outputs = Float32Array.from({ length: rows }, (_, row) => (y(row) - target.mean) / target.scale);
      return { shape: [rows, 1], data: outputs };
    },
  };
  const { importance } = await problem.score(Object.assign(exact, { preprocessing: problem.preprocessing }));
  return { importance, passes, variance: target.scale ** 2 };
}

test('a narrow and a wide table give the same two columns, and the rise that their weights imply', async () => {
  for (const [columns, places] of [
    [10, [7, 2]],
    [3000, [2345, 17]],
  ]) {
    const { importance, passes, variance } = await importanceIn(columns, places);
    assert.deepEqual(
      [importance.length, ...importance.slice(0, 2).map(({ name }) => name)],
      [columns, ...places.map((place) => `c${place}`)],
    );
    // Shuffling a column of variance v and weight w adds 2 w² v to the squared error.
    for (const [i, weight] of [3, 2].entries()) {
      const expected = (2 * weight ** 2 * (1e6 / 12)) / variance;
      assert.ok(Math.abs(importance[i].value / expected - 1) < 0.25, `${importance[i].value} for ${expected}`);
    }
    assert.ok(importance.slice(2).every(({ value }) => value === 0));
    assert.ok(passes < 600, `${passes}`);
  }
});
