// Drafts of JPEG files, against MozJPEG's decoding of the whole.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import os from 'node:os';
import { test } from 'node:test';

import encode, { init } from '@jsquash/jpeg/encode.js';

import { readImage, readPhotos } from '../../../dist/data.js';
import { corners, draw, EIGHT, fixture, largestGap, picture, QUARTERS } from './support.mjs';

const encoder = new URL(import.meta.resolve('@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm'));
await init(await WebAssembly.compile(readFileSync(encoder)), { printErr() {} });

const meanGap = (a, b) => a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;

/** Waves that an eighth of the size cannot hold, under noise that fills every frequency of a block. */
const waves = draw(331, 205, (x, y) =>
  [23, 31, 47].map(
    (length, c) =>
      128 +
      70 * Math.sin((6.3 * (x + (c - 1) * y)) / length + c * Math.sin(y / 5)) +
      (Math.imul(x + 977 * y, 2654435761 + x * y) >> 27),
  ),
);
const jpeg = async (image, options) => Buffer.from(await encode(image, { auto_subsample: false, ...options }));

test('a draft of any usual kind of file is close to the whole, at each reduction', async () => {
  const files = { restarts: fixture('restarts.jpg'), 'progressive restarts': fixture('restarts-progressive.jpg') };
  for (const progressive of [false, true]) {
    for (const [name, options] of Object.entries({
      'halved chroma': { chroma_subsample: 2, quality: 90 },
      'full chroma': { chroma_subsample: 1, quality: 100 },
      grey: { color_space: 1, quality: 30 },
    })) {
      files[`${name}, progressive: ${progressive}`] = await jpeg(waves, { ...options, progressive });
    }
  }
  for (const [name, file] of Object.entries(files)) {
    const { height } = await readImage(file, EIGHT);
    for (const [reduction, fit] of [
      [2, 'cover'],
      [4, 'stretch'],
      [8, 'cover'],
      [3, 'contain'],
    ]) {
      const side = Math.floor(height / reduction / 2);
      const rule = { width: side, height: side, fit };
      const [{ pixels: whole, ...placed }, { pixels, ...drafted }] = [
        await readImage(file, rule),
        await readImage(file, { ...rule, draft: true }),
      ];
      assert.deepEqual(drafted, placed);
      const gap = meanGap(pixels, whole);
      // The fixtures are all sharp edges between strong colours.
      assert.ok(gap > 0 && gap < (name.endsWith('restarts') ? 2.5 : 1.5), `${name}, at 1/${reduction}: ${gap}`);
    }
  }
});

test('drafts come out upright, and a small file is decoded whole', async () => {
  for (const [name, colours] of Object.entries(QUARTERS)) {
    const { pixels } = await readImage(fixture(name), { ...EIGHT, draft: true });
    assert.ok(largestGap(corners(pixels), colours) <= 3, `${name}: ${corners(pixels)}`);
  }
  const [file, rule] = [fixture('restarts.jpg'), { width: 33, height: 33, fit: 'cover' }];
  assert.deepEqual(await readImage(file, { ...rule, draft: true }), await readImage(file, rule));
  await assert.rejects(readImage(fixture('cmyk.jpg'), { ...EIGHT, draft: true }), { message: /CMYK/ });
});

test('a new set reads drafts, and one that was read without them goes on without', async () => {
  const image = await jpeg(picture(203, 131), { progressive: false });
  const set = await readPhotos({ image, label: 'a' }, { size: 16 });
  const { draft, ...resize } = set.resize;
  const { photos } = await readPhotos({ image, label: 'a' }, { addTo: { ...set, resize } });
  assert.equal(draft, true);
  assert.deepEqual(photos[0].pixels, (await readImage(image, set.resize)).pixels);
  assert.deepEqual(photos[1].pixels, (await readImage(image, resize)).pixels);
  assert.notDeepEqual(photos[0].pixels, photos[1].pixels);
});

test('a run of large files is shared among threads, and keeps its order and its pixels', async (t) => {
  t.mock.method(os, 'availableParallelism', () => 3);
  if (globalThis.navigator) t.mock.getter(globalThis.navigator, 'hardwareConcurrency', () => 3);
  const started = t.mock.fn();
  process.on('worker', started);
  const [large, small] = [fixture('megapixel.jpg'), fixture('restarts.jpg')];
  const images = [...Array(14).keys()].map((i) => ({
    image: [small, large.subarray(0, 900)][i - 8] ?? large,
    label: `${i}`,
  }));
  const { photos, skipped, resize } = await readPhotos(images, { size: 16 });
  assert.ok(started.mock.callCount() >= 1 && started.mock.callCount() <= 3, `${started.mock.callCount()} threads`);
  assert.deepEqual(
    skipped.map(({ name }) => name),
    ['photo 10'],
  );
  assert.deepEqual(
    photos.map(({ label }) => Number(label)),
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13],
  );
  // The first few are made in this thread.
  for (const { label, pixels } of photos) {
    assert.deepEqual(pixels, label === '8' ? (await readImage(small, resize)).pixels : photos[0].pixels);
  }
});

test('a damaged file is read or refused, and harms no later one', async () => {
  const rule = { width: 16, height: 16, fit: 'cover', draft: true };
  for (const file of [fixture('restarts.jpg'), fixture('restarts-progressive.jpg')]) {
    const intact = await readImage(file, rule);
    const frame = file.indexOf(Buffer.of(0, 131, 0, 203));
    for (let at = 20; at < file.length; at += at < 700 ? 29 : 211) {
      // Another size would only make the test slow.
      if (at >= frame && at < frame + 4) continue;
      const damaged = Buffer.from(file).fill(at % 3 ? at : 255, at, at + 1);
      assert.match(
        await readImage(damaged, rule).then(
          () => 'read',
          ({ code }) => code,
        ),
        /^(read|invalidFile)$/,
      );
    }
    assert.deepEqual(await readImage(file, rule), intact);
  }
});
