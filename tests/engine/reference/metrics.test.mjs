// The details of evaluate must be scikit-learn's figures, which metrics.py wrote.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { createModel } from '../../../dist/index.js';

const CASES = JSON.parse(readFileSync(new URL('./metrics.json', import.meta.url), 'utf8'));
const tensor = ({ shape, data }) => ({ shape, data: Float32Array.from(data) });

/** Null stands for NaN. */
function assertClose(actual, expected, path) {
  if (expected === null) return assert.equal(actual, NaN, path);
  if (typeof expected === 'number')
    return assert.ok(Math.abs(actual - expected) < 1e-6, `${path} is ${actual}, not ${expected}`);
  assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort(), path);
  for (const key of Object.keys(expected)) assertClose(actual[key], expected[key], `${path}.${key}`);
}

for (const [name, { loss, x, y, expected }] of Object.entries(CASES)) {
  test(name, async () => {
    const input = x.shape.slice(1);
    const model = await createModel({ input, layers: [{ type: 'reshape', shape: input }], loss });
    const data = { x: tensor(x), y: tensor(y) };
    const details = await model.evaluate(data, { details: true });
    assertClose(details, { ...expected, loss: (await model.evaluate(data)).loss }, 'details');
  });
}
