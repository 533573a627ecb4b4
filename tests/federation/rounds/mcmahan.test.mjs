// The first rounds of tests/verify/mcmahan.verify.mjs.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { trainTwoNn } from './mcmahan.mjs';

test('a tenth of 100 clients a round takes the 2NN to 87% within three rounds', async () => {
  const { history, parameters } = await trainTwoNn({ isIid: true, rounds: 3, accuracy: 0.87 });
  assert.equal(parameters, 199_210);
  assert.ok(history.every(({ participants, examples }) => participants === 10 && examples === 6000));
  assert.ok(history.at(-1).test.accuracy >= 0.87, JSON.stringify(history.at(-1)));
});
