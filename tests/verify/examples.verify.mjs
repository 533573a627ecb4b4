// The examples that have a short form, at their full size.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { movieLensFile } from '../../examples/data/movielens.mjs';
import { runExample } from '../examples/run.mjs';

test('the CNN example', async (t) => {
  const figure = await runExample(t, 'cnn');
  assert.ok(figure('test accuracy') >= 0.984);
});

test('the autoencoder example', async (t) => {
  const figure = await runExample(t, 'autoencoder');
  assert.ok(figure('test error') < 0.25 * figure('error of the average digit'));
});

test('the transformer example', async (t) => {
  const figure = await runExample(t, 'transformer');
  assert.ok(figure('test accuracy') > figure('accuracy of counting pairs') + 0.15);
});

test('the generator example', async (t) => {
  const figure = await runExample(t, 'generator');
  assert.ok(figure('test loss') < 0.75 * figure('loss of counting pairs'));
});

test('the VAE example', async (t) => {
  const figure = await runExample(t, 'vae');
  assert.ok(figure('test loss in nats') < 0.55 * figure('loss of the average digit'));
});

test('the recommender example, on MovieLens', async (t) => {
  const figure = await runExample(t, 'recommender', await movieLensFile());
  assert.ok(figure('precision at 10') > 1.1 * figure('precision of popularity'));
  assert.ok(figure('error in stars') < figure('error of the mean'));
});
