// One epoch on real digits: the short form of tests/verify/accuracy.verify.mjs.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { mnistFolder } from '../../support/datasets.mjs';
import { CNN, trainOnDigits } from '../../verify/digits.mjs';

test('one epoch reaches 93% on MNIST', async () => {
  const { accuracy } = await trainOnDigits(mnistFolder(), 1);
  assert.ok(accuracy >= 0.93, `the accuracy is ${accuracy}`);
});

test('the CNN reaches 92% in one epoch on 10,000 digits', async () => {
  const { accuracy } = await trainOnDigits(mnistFolder(), 1, CNN, 10_000);
  assert.ok(accuracy >= 0.92, `the accuracy is ${accuracy}`);
});
