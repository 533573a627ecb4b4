// Other names or units can encode to the same numbers, so a score must look at what the model carries.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { prepareTable, readTable, train } from '../../../dist/data.js';
import { loadModel } from '../../../dist/index.js';

async function problemOf({ unit = 1, names = ['heavy', 'light'] } = {}) {
  const rows = Array.from({ length: 100 }, (_, i) => ({ weight: (i % 37) * unit, y: names[i % 37 > 18 ? 0 : 1] }));
  return prepareTable(await readTable(rows), { target: 'y' });
}

test('a model is not scored on a problem with other class names or units', async () => {
  const { model, report } = await train(await problemOf(), { epochs: 3 });
  const saved = await loadModel(await model.save());
  assert.deepEqual(await (await problemOf()).score(saved), report);
  await assert.rejects((await problemOf({ names: ['big', 'small'] })).score(saved), /the labels of other data/);
  await assert.rejects((await problemOf({ unit: 1024 })).score(saved), /the preprocessing of other data/);
  await Promise.all([model.dispose(), saved.dispose()]);
});
