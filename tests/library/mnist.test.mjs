// One epoch on real digits: the short form of tests/verify/accuracy.verify.mjs.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { mnistFolder } from '../support/datasets.mjs';
import { trainOnDigits } from '../verify/digits.mjs';

test('one epoch reaches 93% on MNIST', async () => {
  const { accuracy } = await trainOnDigits(mnistFolder(), 1);
  assert.ok(accuracy >= 0.93, `the accuracy is ${accuracy}`);
});
