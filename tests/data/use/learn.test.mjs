// A saved model learns raw rows, and keeps what it knew.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { loadModel } from 'homegrad';
import { prepareTable, readTable, train } from 'homegrad/data';

import { launchChromium, openPage } from '../../support/browsers.mjs';
import { FULL } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';
import { penguins, seeded } from '../table/support.mjs';

const MODEL = { threads: 1 };

async function saved(rows, options, more) {
  const { model } = await train(await prepareTable(await readTable(rows), options), {
    model: { ...MODEL, seed: 1 },
    ...more,
  });
  return model.save().finally(() => model.dispose());
}

async function loaded(t, bytes) {
  const model = await loadModel(bytes, MODEL);
  t.after(() => model.dispose());
  return model;
}

const birds = penguins().filter((row) => row['Body Mass (g)'] !== null);
const [known, unseen] = [0, 1].map((half) => birds.filter((_, i) => i % 2 === half));
const bytes = await saved(known, { target: 'Species' });
const accuracy = async (model, rows) => (await model.evaluate(rows)).metrics.accuracy.model.value;
const answers = async (model, rows) => [...(await model.predict(rows)).predictions];

test('a corrected row is learned at once, outlasts later lessons and a file, and costs the rest little', async (t) => {
  const model = await loaded(t, bytes);
  const [before, { history }] = [await accuracy(model, unseen), structuredClone({ history: model.history })];
  const [first, second] = [
    { ...known[3], Species: 'Gentoo' },
    { ...known.at(-3), Species: 'chinstrap' },
  ];
  assert.deepEqual(await answers(model, [first, second]), ['Adelie', 'Gentoo']);
  const results = await Promise.all([model.learn([first]), model.learn(second)]);
  assert.deepEqual(
    results.map((result) => result.accuracy),
    [1, 1],
  );
  const copy = await loaded(t, await model.save());
  assert.deepEqual(await answers(copy, [first, second]), ['Gentoo', 'Chinstrap']);
  assert.ok((await accuracy(copy, unseen)) >= before - 0.03);
  assert.deepEqual([copy.history, copy.preprocessing], [history, model.preprocessing]);
});

test('fifty calls with one class leave the others known', async (t) => {
  const model = await loaded(t, bytes);
  const before = await accuracy(model, unseen);
  const own = unseen.filter(({ Species }) => Species === 'Adelie').slice(0, 50);
  for (const row of own) await model.learn([row]);
  assert.equal(await accuracy(model, own), 1);
  assert.ok((await accuracy(model, unseen)) >= before - 0.01);
});

test('a region whose values have changed is learned beyond its rows, and the rest stays', async (t) => {
  const random = seeded(5);
  const draw = (count, low, high, rise) =>
    Array.from({ length: count }, () => {
      const [a, b] = [low + (high - low) * random(), random()];
      return { a, b, y: 10 * a + 5 * b + rise };
    });
  const model = await loaded(t, await saved(draw(300, 0, 1, 0), { target: 'y' }));
  await model.learn(draw(40, 0.8, 1, 3));
  const error = async (rows) => (await model.evaluate(rows)).metrics.mae.model.value;
  const errors = [await error(draw(100, 0.85, 1, 3)), await error(draw(100, 0, 0.7, 0))];
  assert.ok(errors[0] < 0.4 && errors[1] < 0.2, `${errors}`);
});

test('what cannot be learned is refused, and changes nothing', async (t) => {
  const model = await loaded(t, bytes);
  const weights = await model.getWeights();
  const { Species, ...inputs } = known[0];
  await assert.rejects(model.learn([known[0], { ...inputs, Species: 'Emperor' }]), {
    code: 'invalidData',
    message: new RegExp(`"Emperor".*the classes are "${Species}".*train a new model`),
  });
  await assert.rejects(model.learn([inputs]), /needs the column "Species"/);
  await assert.rejects(model.learn(known[0], { epochs: 0 }), { code: 'invalidOption' });
  await assert.rejects(model.learn(known[0], { signal: AbortSignal.abort() }), { code: 'aborted' });
  assert.deepEqual(await model.getWeights(), weights);
});

test("a model of the first format learns too, and a private model's guarantee ends", async (t) => {
  const old = await loaded(t, readFileSync(new URL('../table/samples/table-v1.safetensors', import.meta.url)));
  const sale = { area: 80, town: 'Bergen', sold: '2021-04-01', noise: 50 };
  const [before] = await answers(old, sale);
  await old.learn({ ...sale, price: before + 4000 });
  // It is linear, so it can only meet the row part of the way.
  const change = (await answers(old, sale))[0] - before;
  assert.ok(change > 2000 && change < 4000, `${change}`);

  const columns = [
    { name: 'Species', type: 'category', levels: ['Adelie', 'Chinstrap', 'Gentoo'] },
    { name: 'Beak Length (mm)', type: 'number', range: [30, 60] },
  ];
  const secret = await loaded(
    t,
    await saved(known, { target: 'Species', columns }, { privacy: { epsilon: 3 }, epochs: 2 }),
  );
  assert.ok(secret.privacy.epsilon <= 3);
  await secret.learn(known[0]);
  assert.equal(secret.privacy.epsilon, Infinity);
});

test("in a page, a worker's model learns and is scored on rows", { skip: !FULL }, async (t) => {
  const [browser, server] = await Promise.all([launchChromium(), serve()]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await openPage(browser, server.url);
  const [answer, score] = await page.evaluate(
    async ([file, row, rows]) => {
      const model = await (await import('/dist/index.js')).loadModel(Uint8Array.from(file));
      await model.learn([row]);
      return [(await model.predict(row)).predictions[0], (await model.evaluate(rows)).metrics.accuracy.model.value];
    },
    [[...bytes], { ...known[3], Species: 'Gentoo' }, unseen],
  );
  assert.ok(answer === 'Gentoo' && score > 0.94, `${answer} ${score}`);
  assert.ok(server.requests.includes('/dist/worker.js'));
});
