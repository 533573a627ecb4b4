// Each example must learn something real, as measured on data that it has not seen. The long ones run in short form.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { seededRandom } from '../../examples/data/random.mjs';
import { scratchFolder } from '../support/scratch.mjs';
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

test('the generator beats counting pairs of characters', async (t) => {
  const figure = await runExample(t, 'generator', '--quick');
  assert.ok(figure('test loss') < 0.85 * figure('loss of counting pairs'));
});

test('the DQN balances the pole', async (t) => {
  const figure = await runExample(t, 'dqn');
  assert.ok(figure('moves balanced, of 500') >= 475);
});

test('the VAE beats the average digit, with codes of about the size of its noise', async (t) => {
  const figure = await runExample(t, 'vae', '--quick');
  assert.ok(figure('test loss in nats') < 0.7 * figure('loss of the average digit'));
  assert.ok(Math.abs(figure('spread of the codes') - 1) < 0.35);
});

// Real ratings need a download, so those are in the slow checks.
test('the recommender finds tastes that popularity cannot', async (t) => {
  const random = seededRandom();
  const rows = Array.from({ length: 3000 }, (_, i) => {
    const [user, film] = [i % 120, Math.floor(random() * 50)];
    return `${user},${4 * film + (user % 4)},${1 + (film % 5)}`;
  });
  const file = join(scratchFolder(), 'ratings.csv');
  writeFileSync(file, ['userId,movieId,rating', ...new Set(rows)].join('\n'));
  const figure = await runExample(t, 'recommender', file);
  assert.ok(figure('precision at 10') > 2 * figure('precision of popularity'));
  assert.ok(figure('error in stars') < 0.7 * figure('error of the mean'));
});
