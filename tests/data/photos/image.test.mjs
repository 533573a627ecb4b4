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

test('with autoLevels, 16-bit images keep their contrast, and the darker stays the darker', async () => {
  const read = async (source, autoLevels = true) =>
    (await readImage(source, { width: 16, height: 16, fit: 'stretch', channels: 1, autoLevels })).pixels;
  // The white corner is a caption.
  const ramp = (low, step) => deepPng(16, 16, (x, y) => (x < 4 && y === 0 ? 65_535 : low + step * x));
  const rising = (share, power) => 0.5 * (2 * share) ** power;
  for (const [low, step] of [
    [20, 10],
    [300, 2],
    [600, 2],
    [7000, 30],
    [0, 270],
  ]) {
    const high = low + 15 * step;
    const gain = rising(high / 65_535, 1 / 4) / high;
    const mean = gain * (low + 7.6 * step);
    const slope = Math.min(rising(15 * step * gain, 1 / 8) / 15, mean / 7.6);
    const row = (await read(ramp(low, step))).slice(-16);
    const expected = Array.from(row, (_, x) => 255 * (mean + slope * (x - 7.6)));
    assert.ok(largestGap(row, expected) <= 1 && row[15] - row[0] > 32, `${row}`);
  }
  const flat = async (value) => (await read(deepPng(16, 16, () => value)))[0];
  assert.deepEqual([await flat(50), await flat(200), await flat(16_000), await flat(17_000)], [25, 36, 107, 108]);
  // What a model of the first release sees.
  assert.deepEqual(new Set((await read(ramp(20, 10), false)).slice(-16)), new Set([0]));
  for (const image of [fixture('grey-16.png'), fixture('grey.png'), draw(16, 16, (x) => [x, x, x])])
    assert.deepEqual(await read(image), await read(image, false));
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
