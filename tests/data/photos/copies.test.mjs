// Near-copies of a photo stay on one side of the split, so random labels score as chance does.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspectPhotos, modelFor, preparePhotos, readPhotos } from '../../../dist/data.js';
import { draw } from './support.mjs';

const noise = (...keys) =>
  (keys.reduce((hash, key) => Math.imul(hash ^ key ^ (hash >>> 15), 0x9e3779b1), 7) >>> 24) / 255;

/** Patches of colour, which differ for each `n`. */
function patches(n, { side = 48, mirror = false, upsideDown = false, light = (value) => value } = {}) {
  const cell = (at, isFlipped) => Math.floor((12 * (isFlipped ? side - 1 - at : at)) / side);
  return draw(side, side, (x, y) =>
    [0, 1, 2].map((c) => light(30 + 190 * noise(n, c, cell(x, mirror), cell(y, upsideDown)))),
  );
}

async function scoredNames(set, options) {
  const problem = await preparePhotos(set, options);
  const spec = { ...problem.spec, layers: [{ type: 'flatten' }, { type: 'dense', units: 2 }] };
  const model = await modelFor(problem, spec, { backend: 'wasm', worker: false, threads: 1 });
  const { names } = await problem.score(model);
  await model.dispose();
  return names;
}

const CHANGES = [
  { side: 96 },
  { mirror: true },
  { upsideDown: true },
  { light: (value) => 1.35 * value },
  { light: (value) => value - 40 },
  { mirror: true, side: 96, light: (value) => 0.7 * value },
];

test('a resized, flipped or relit photo stays with its original', async () => {
  const images = [{}, ...CHANGES].flatMap((change) =>
    Array.from({ length: 10 }, (_, n) => ({ image: patches(n, change), label: 'ab'[n % 2], name: `scene ${n}` })),
  );
  const set = await readPhotos(images, { size: 48 });
  assert.match((await inspectPhotos(set)).warnings[0].message, /^60 of the photos repeat another/);
  const names = await scoredNames(set);
  assert.deepEqual([names.length, new Set(names).size], [14, 2]);
});

test('a mirror image in another class is no copy', async () => {
  const set = await readPhotos(
    [false, true].map((mirror) => ({ image: patches(0, { mirror }), label: mirror ? 'left' : 'right' })),
  );
  assert.deepEqual(new Set((await inspectPhotos(set)).warnings.map(({ code }) => code)), new Set(['rareClass']));
});

test("Roboflow's versions of one source stay together, however they look", async () => {
  const images = Array.from({ length: 60 }, (_, n) => ({
    image: patches(n),
    label: 'ab'[n % 2],
    name: `${n % 20}_jpg.rf.${n}f.jpg`,
  }));
  const set = await readPhotos(images, { size: 16 });
  for (const options of [{}, { labels: ['a', 'b'] }]) {
    const sources = (await scoredNames(set, options)).map((name) => parseInt(name));
    assert.ok(sources.length > 0 && sources.length < 60);
    assert.equal(sources.length, 3 * new Set(sources).size);
  }
  const photos = set.photos.map((photo, n) => ({ ...photo, heldOut: n === 2 || n % 20 < 2 }));
  assert.deepEqual(new Set((await scoredNames({ ...set, photos })).map((name) => parseInt(name))), new Set([0, 1]));
});
