// Which photos are scored: some of every class, and none that the model has learned.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspectPhotos, modelFor, preparePhotos, readPhotos } from '../../../dist/data.js';
import { draw, png } from './support.mjs';

/** A blob at a place of its own for each `n`. `flaw` is added to every other pixel, as compression would. */
const scene = (n, flaw = 0, side = 32) =>
  draw(side, side, (x, y) => {
    const distance = Math.hypot((x + 0.5) / side - ((n * 0.618) % 1), (y + 0.5) / side - ((n * 0.414) % 1));
    return [220 - 150 * distance + ((x + y) % 2) * flaw, 40 + ((n * 37) % 160), 20];
  });

function filesIn(folders) {
  let n = 0;
  return Object.entries(folders).flatMap(([folder, count]) =>
    Array.from({ length: count }, () => ({ name: `${folder}/${n}.png`, data: png(scene(n++)) })),
  );
}

/** Takes the number of recordings of each class. */
function recorded(classes) {
  let n = 0;
  return Object.entries(classes).flatMap(([label, count]) =>
    Array.from({ length: 4 * count }, (_, i) => ({ image: scene(n++), label, group: `${label} ${i >> 2}` })),
  );
}

async function scored(input, options) {
  const problem = await preparePhotos(input.photos ? input : await readPhotos(input, { size: 16 }), options);
  const spec = { ...problem.spec, layers: [{ type: 'flatten' }, { type: 'dense', units: problem.labels.length }] };
  const model = await modelFor(problem, spec, { backend: 'wasm', worker: false, threads: 1 });
  const { classes, names } = await problem.score(model);
  await model.dispose();
  return {
    names,
    support: Object.fromEntries(classes.map(({ label, support }) => [label, support])),
    unscored: problem.warnings.filter(({ code }) => code === 'unscoredClass').map(({ subject }) => subject),
  };
}

test('every class is scored, from two recordings or two photos up', async () => {
  for (const seed of [0, 1, 2]) {
    assert.deepEqual((await scored(recorded({ a: 2, b: 2, c: 2 }), { seed })).support, { a: 4, b: 4, c: 4 });
  }
  assert.deepEqual((await scored(filesIn({ a: 2, b: 2, c: 3, d: 2 }))).support, { a: 1, b: 1, c: 1, d: 1 });
});

test('recordings that share a frame are scored too, without that frame', async () => {
  // Which frames repeat which: within a class, and then between the classes too.
  for (const repeats of [{ 4: 0 }, { 4: 0, 12: 8 }, { 8: 4, 12: 9 }]) {
    const frames = recorded({ a: 2, b: 2 }).map((frame, i) => {
      const n = repeats[i] ?? i;
      return { ...frame, image: scene(n), name: `scene ${n}` };
    });
    const repeated = Object.values(repeats).map((n) => `scene ${n}`);
    for (const seed of [0, 1, 2]) {
      const { support, names } = await scored(frames, { seed });
      assert.ok(support.a >= 2 && support.b >= 2, JSON.stringify({ repeats, support }));
      for (const name of repeated) assert.notEqual(names.filter((other) => other === name).length, 1, name);
    }
  }
});

test('a class with one recording is trained on, and named as not scored', async () => {
  for (const seed of [0, 1, 2, 3]) {
    const { support, unscored } = await scored(recorded({ a: 1, b: 4, c: 1 }), { seed });
    assert.deepEqual([support, unscored], [{ a: 0, b: 4, c: 0 }, ['a', 'c']]);
  }
});

test('with one recording a class, all of them are trained on', async () => {
  for (const classes of [
    { a: 1, b: 1 },
    { a: 1, b: 1, c: 1 },
  ]) {
    const { warnings, data } = await preparePhotos(await readPhotos(recorded(classes), { size: 16 }));
    assert.equal(data.y.data.length, 4 * Object.keys(classes).length);
    assert.ok(warnings.some(({ code }) => code === 'nothingHeldOut'));
  }
});

test('a class beside the folders train and test is scored too', async () => {
  const parts = { 'train/a': 6, 'train/b': 6, 'test/a': 3, 'test/b': 3 };
  for (const folder of ['c', 'train/c']) {
    const { support, names } = await scored(filesIn({ ...parts, [folder]: 10 }));
    assert.deepEqual(support, { a: 3, b: 3, c: 2 });
    assert.equal(names.filter((name) => name.startsWith('test/')).length, 6);
  }
  const { support } = await scored(filesIn({ ...parts, c: 40 }), { labels: ['a', 'b', 'c'] });
  assert.ok(support.a === 3 && support.b === 3 && support.c > 2 && support.c < 16, JSON.stringify(support));
  assert.deepEqual((await scored(filesIn({ 'train/steam': 5, 'car/red': 5 }))).support, { car: 1, train: 1 });
});

test('a copy of a training photo is not scored, though it was resized or compressed', async () => {
  const copies = [scene(0), scene(1, 6), scene(2, 0, 48)].map((image, i) => ({
    name: `test/a/copy ${i}.png`,
    data: png(image),
  }));
  const files = [...filesIn({ 'train/a': 4, 'train/b': 4, 'test/a': 1, 'test/b': 1 }), ...copies];
  for (const options of [{}, { labels: ['a', 'b'] }]) {
    assert.deepEqual((await scored(files, options)).names, ['test/a/8.png', 'test/b/9.png']);
  }
});

test('the frames of a burst are held out together, with no group to say so', async () => {
  const frames = (folder, first, bursts, length) =>
    Array.from({ length: bursts * length }, (_, i) => ({
      name: `${folder}/${i}.png`,
      data: png(draw(32, 32, (x, y) => scenePixel(first + Math.floor(i / length), x + (i % length), y))),
    }));
  const scenePixel = (n, x, y) => [128 + 100 * Math.sin(x / 12 + 2 * n), 128 + 100 * Math.sin(y / 6 + n), 9];
  const { names } = await scored([...frames('a', 0, 5, 4), ...frames('video', 7, 1, 20)]);
  for (const folder of ['a/', 'video/']) {
    const numbers = names.filter((name) => name.startsWith(folder)).map((name) => parseInt(name.slice(folder.length)));
    assert.deepEqual(
      numbers,
      [0, 1, 2, 3].map((i) => (numbers[0] & ~3) + i),
    );
  }
});

test('a faint mark that tells two classes apart makes no copy', async () => {
  const set = await readPhotos([
    { image: scene(0), label: 'sound' },
    { image: scene(0, 6), label: 'flawed' },
  ]);
  assert.deepEqual(new Set((await inspectPhotos(set)).warnings.map(({ code }) => code)), new Set(['rareClass']));
});
