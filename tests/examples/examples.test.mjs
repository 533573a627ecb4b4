// Each example must learn something real, as measured on data that it has not seen. The long ones run in short form.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { runExample } from './run.mjs';

test('the CNN reads digits', async (t) => {
  const figure = await runExample(t, 'cnn', '--quick');
  assert.ok(figure('test accuracy') > 0.92);
});

test('the autoencoder has less than half the error of the average digit', async (t) => {
  const figure = await runExample(t, 'autoencoder', '--quick');
  assert.ok(figure('test error') < 0.5 * figure('error of the average digit'));
});

test('the forecast beats persistence in a later year', async (t) => {
  const figure = await runExample(t, 'forecast');
  assert.ok(figure('mean error in 2015') < 0.97 * figure('error of persistence'));
});

test('the transformer beats counting pairs of characters', async (t) => {
  const figure = await runExample(t, 'transformer', '--quick');
  assert.ok(figure('test accuracy') > figure('accuracy of counting pairs') + 0.05);
});

test('the custom loss finds the quantiles of a later year', async (t) => {
  const figure = await runExample(t, 'custom-loss');
  for (const [name, quantile] of Object.entries({ low: 0.1, middle: 0.5, high: 0.9 })) {
    assert.ok(Math.abs(figure(`share of 2015 below the ${name}`) - quantile) < 0.08);
  }
});
