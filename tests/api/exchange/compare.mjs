// Compares a tensor with a reference.

import assert from 'node:assert/strict';

/** Within 1e-5, plus 1e-5 of each value. */
export function assertClose(actual, expected) {
  assert.deepEqual(actual.shape, expected.shape);
  assert.ok(new Set(expected.data).size > 1 || expected.data.length === 1, 'the expected values are all alike');
  expected.data.forEach((value, i) => {
    const near = Math.abs(actual.data[i] - value) <= 1e-5 * (1 + Math.abs(value));
    assert.ok(near, `element ${i} is ${actual.data[i]}, not ${value}`);
  });
}
