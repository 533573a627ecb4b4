// The simulator reproduces the MNIST 2NN of McMahan et al., who report 87 rounds to 97% on IID data and 664 on non-IID.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { trainTwoNn } from '../federation/rounds/mcmahan.mjs';

for (const [name, isIid, rounds] of [
  ['IID', true, 150],
  ['non-IID', false, 1000],
]) {
  test(`FedAvg reaches 97% on ${name} MNIST within ${rounds} rounds`, async (t) => {
    const { history, mostClasses } = await trainTwoNn({ isIid, rounds, accuracy: 0.97 });
    const { accuracy } = history.at(-1).test;
    t.diagnostic(`${(100 * accuracy).toFixed(2)}% after ${history.length} rounds`);
    // A shard that lies across the end of a label has two.
    assert.ok(isIid ? mostClasses === 10 : mostClasses <= 4);
    assert.ok(accuracy >= 0.97);
  });
}
