// Decoding and the resize rule, in Node.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { readImage } from '../../../dist/data.js';
import { corners, deepPng, draw, EIGHT, fixture, largestGap, picture, png, QUARTERS } from './support.mjs';

test('every kind of file comes out upright, in colour and on white', async () => {
  for (const [name, colours] of Object.entries(QUARTERS)) {
    const { pixels, width, height } = await readImage(fixture(name), EIGHT);
    assert.deepEqual([width, height], [64, 32], name);
    assert.ok(largestGap(corners(pixels), colours) <= 3, `${name}: ${corners(pixels)}`);
  }
});

test("resizing is within one level of Pillow's", async () => {
  const expected = fixture('resized.bin');
  let first = 0;
  for (const [width, height, fit] of [
    [24, 20, 'stretch'],
    [230, 3, 'stretch'],
    [20, 20, 'cover'],
    [40, 9, 'cover'],
    [20, 21, 'contain'],
  ]) {
    const { pixels } = await readImage(picture(203, 131), { width, height, fit });
    assert.ok(largestGap(pixels, expected.subarray(first, (first += width * height * 3))) <= 1, `${fit} ${width}`);
  }
  assert.equal(first, expected.length);
});

test('the placement says where a point goes, through several bands of rows', async () => {
  const image = draw(1200, 900, (x, y) => Array(3).fill(Math.hypot(x + 0.5 - 800, y + 0.5 - 600) < 60 ? 255 : 0));
  for (const fit of ['cover', 'contain', 'stretch']) {
    const { pixels, placement } = await readImage(image, { width: 64, height: 60, fit, channels: 1 });
    const mean = (of) =>
      pixels.reduce((sum, value, i) => sum + value * (of(i) + 0.5), 0) / pixels.reduce((a, b) => a + b);
    const expected = [800 * placement.scaleX + placement.offsetX, 600 * placement.scaleY + placement.offsetY];
    assert.ok(largestGap([mean((i) => i % 64), mean((i) => i >> 6)], expected) < 0.02, fit);
  }
});

test('with autoLevels, 16-bit and dark images keep their contrast, and the fainter stays the fainter', async () => {
  const read = async (source, autoLevels = true) =>
    (await readImage(source, { width: 16, height: 16, fit: 'stretch', channels: 1, autoLevels })).pixels;
  const ramp = (low, step) => deepPng(16, 16, (x, y) => (x + y === 0 ? 65_535 : low + step * x));
  const spans = [];
  for (const [low, step] of [
    [20, 10],
    [7000, 30],
    [0, 270],
  ]) {
    const row = (await read(ramp(low, step))).slice(-16);
    const span = row[15] - row[0];
    assert.ok(
      span > 110 &&
        largestGap(
          row,
          row.map((_, x) => row[0] + (span * x) / 15),
        ) <= 2,
      `${row}`,
    );
    spans.push(span);
  }
  assert.ok(spans[0] < spans[1] && spans[1] < spans[2]);
  // What a model of the first release sees.
  assert.deepEqual(new Set((await read(ramp(20, 10), false)).slice(-16)), new Set([0]));
  for (const name of ['grey-16.png', 'grey.png'])
    assert.deepEqual(await read(fixture(name)), await read(fixture(name), false));

  const lightest = async (top) => (await read(draw(16, 16, (x) => Array(3).fill(x < 8 ? 0 : top)))).at(-1);
  assert.deepEqual([await lightest(4), await lightest(20), await lightest(64)], [32, 48, 64]);
});

test('a bad file is refused with its cause, and the next one is read', async () => {
  const whole = { png: png(picture(30, 20)), jpg: fixture('turned-6.jpg'), webp: fixture('lossy.webp') };
  const huge = Buffer.from(whole.png).fill(Buffer.of(0, 0, 0x70, 0), 16, 24);
  const cases = [
    ...Object.values(whole).map((file) => [file.subarray(0, -20), 'invalidFile', /cut short/]),
    [Buffer.from(whole.png).fill(7, 50, 90), 'invalidFile', /PNG file is damaged/],
    [Buffer.from(whole.webp).fill(255, 20, 26), 'invalidFile', /WEBP file is damaged/],
    [fixture('cmyk.jpg'), 'invalidFile', /CMYK/],
    [Buffer.from('\0\0\0\x18ftypheic\0\0\0\0'), 'invalidFile', /HEIC cannot be decoded/],
    [Buffer.from('<html>'), 'invalidFile', /not a PNG, JPEG or WebP/],
    [Buffer.alloc(0), 'invalidFile', /empty/],
    [huge, 'tooLarge', /28672 by 28672/],
    [{ width: 2, height: 2, data: new Uint8Array(12) }, 'invalidData', /needs 16 bytes/],
    ['cat.jpg', 'invalidData', /expected an image/],
  ];
  for (const [source, code, message] of cases) await assert.rejects(readImage(source, EIGHT), { code, message });
  for (const file of Object.values(whole)) assert.equal((await readImage(file, EIGHT)).pixels.length, 192);
  await assert.rejects(readImage(whole.png, { ...EIGHT, fit: 'crop' }), { code: 'invalidOption', message: /fit/ });
});
