// Pictures, image files and weights for the tests of photos. make_fixtures.py has the same formulas.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';

import { PNG } from 'pngjs';

export const BACKBONES = ['mobilenetv3_small_100.lamb_in1k', 'mobilenetv3_large_100.ra_in1k', 'resnet18.a1_in1k'];

export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
export const floats = (name) => new Float32Array(new Uint8Array(fixture(name)).buffer);

export function largestGap(a, b) {
  return a.length === b.length ? a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0) : Infinity;
}

export function draw(width, height, colourAt) {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let i = 0; i < width * height; i++) data.set(colourAt(i % width, Math.floor(i / width)), i * 4);
  return { width, height, data };
}

export const picture = (width, height) =>
  draw(width, height, (x, y) => [
    (x * 3 + y) % 256,
    ((x * y) >> 4) % 256,
    ((Math.floor(x / 9) + Math.floor(y / 14)) % 2) * 200 + 20,
  ]);

/** Stripes that run `across` or `down`, in a colour and at a place that depend on `n`. */
export function stripes(label, n, width = 40 + (n % 3) * 8, height = 44) {
  const colour = [130 + ((n * 37) % 120), 130 + ((n * 59) % 120), 130 + ((n * 83) % 120)];
  return draw(width, height, (x, y) => (((label === 'across' ? y : x) + n) % 12 < 6 ? colour : [20, 20, 20]));
}

export function png({ width, height, data }) {
  const word = (value) => Buffer.of(value >>> 24, value >>> 16, value >>> 8, value);
  const chunk = (type, ...parts) => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return Buffer.concat([word(body.length - 4), body, word(crc32(body))]);
  };
  const rows = Buffer.alloc((width * 4 + 1) * height);
  for (let y = 0; y < height; y++) rows.set(data.subarray(y * width * 4, (y + 1) * width * 4), y * (width * 4 + 1) + 1);
  const header = chunk('IHDR', word(width), word(height), Buffer.of(8, 6, 0, 0, 0));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    header,
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND'),
  ]);
}

/** A grey PNG of 16 bits. */
export function deepPng(width, height, valueAt) {
  const values = Uint16Array.from({ length: width * height }, (_, i) => valueAt(i % width, Math.floor(i / width)));
  const grey = { bitDepth: 16, colorType: 0, inputColorType: 0, inputHasAlpha: false };
  return PNG.sync.write({ width, height, data: Buffer.from(values.buffer) }, grey);
}

/** `count` files in each of two class folders, numbered from `first`. */
export const stripeFiles = (count, first = 0) =>
  ['across', 'down'].flatMap((label) =>
    Array.from({ length: count }, (_, i) => ({
      name: `${label}/${first + i}.png`,
      data: png(stripes(label, first + i)),
    })),
  );

export function writeFiles(folder, files) {
  for (const { name, data } of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), data);
  }
  return folder;
}

/** A safetensors file with the tensors of one of timm's networks, filled by a formula. */
export function madeUpWeights(backbone) {
  const [header, tensors] = [{}, []];
  let end = 0;
  for (const [name, shape] of Object.entries(JSON.parse(fixture('shapes.json'))[backbone])) {
    const values = new Float32Array(shape.reduce((a, b) => a * b));
    const salt = Buffer.from(name).reduce((a, b) => a + b);
    const gain = shape[1] === 1 ? [2, 1.5, 1][BACKBONES.indexOf(backbone)] : 1;
    const scale = shape.length > 1 ? gain * Math.sqrt((4.5 * shape[0]) / values.length) : 0.1;
    const centre = Number(shape.length === 1 && /(weight|running_var)$/.test(name));
    for (let i = 0; i < values.length; i++) {
      const mixed = Math.imul(i + salt, 2654435761);
      values[i] = ((Math.imul(mixed ^ (mixed >>> 15), 2246822519) >>> 8) / 2 ** 23 - 1) * scale + centre;
    }
    header[name] = { dtype: 'F32', shape, data_offsets: [end, (end += values.byteLength)] };
    tensors.push(values);
  }
  const text = JSON.stringify(header);
  return new Blob([BigUint64Array.of(BigInt(text.length)), text, ...tensors]);
}

const COLOURS = [255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 0];
const GREYS = [76, 150, 29, 226].flatMap((grey) => [grey, grey, grey]);
const ON_WHITE = [255, 0, 0, 255, 255, 255, 127, 127, 255, 255, 255, 0];

/** By file, the colours of its four quarters once it is upright. Each is 64 by 32. */
export const QUARTERS = Object.fromEntries([
  ...[2, 3, 4, 5, 6, 7, 8].map((orientation) => [`turned-${orientation}.jpg`, COLOURS]),
  ...['turned-6.png', 'turned-6.webp', 'progressive.jpg', 'lossless.webp', 'lossy.webp', 'palette.png'].map((name) => [
    name,
    COLOURS,
  ]),
  ...['grey.jpg', 'grey.png', 'grey-16.png'].map((name) => [name, GREYS]),
  ...['clear.png', 'clear.webp'].map((name) => [name, ON_WHITE]),
]);

export const EIGHT = { width: 8, height: 8, fit: 'stretch' };

/** The corners of a result of the rule EIGHT. */
export const corners = (pixels) => [0, 7, 56, 63].flatMap((cell) => [...pixels.slice(cell * 3, cell * 3 + 3)]);
