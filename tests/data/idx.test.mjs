// readIdx as users call it: each kind of source, gzip, real MNIST, and bad files.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { readIdx } from '../../dist/index.js';
import { mnistFolder } from '../support/datasets.mjs';
import { idxFile } from './idx-file.mjs';

const refuses = (source, code, message) => assert.rejects(readIdx(source), { name: 'HomegradError', code, message });
const hundred = idxFile(
  'uint8',
  [100],
  Array.from({ length: 100 }, (_, i) => i),
);

test('each type gives its kind of array, gzipped or not', async () => {
  for (const [type, data] of [
    ['uint8', Uint8Array.of(0, 255)],
    ['int8', Int32Array.of(-128, 127)],
    ['int16', Int32Array.of(-300, 300)],
    ['int32', Int32Array.of(-70000, 2 ** 31 - 1)],
    ['float32', Float32Array.of(-1.5, 0.1)],
    ['float64', Float32Array.of(1e-3, 1e30)],
  ]) {
    const file = idxFile(type, [1, 2], data);
    assert.deepEqual(await readIdx(file), { shape: [1, 2], data }, type);
    assert.deepEqual(await readIdx(gzipSync(file)), { shape: [1, 2], data }, `gzipped ${type}`);
  }
});

test('a Blob, an ArrayBuffer, a view and shared memory all read alike', async () => {
  const padded = Uint8Array.of(9, ...hundred, 9);
  const shared = new Uint8Array(new SharedArrayBuffer(hundred.length));
  shared.set(hundred);
  for (const source of [new Blob([hundred]), Uint8Array.from(hundred).buffer, padded.subarray(1, -1), shared]) {
    assert.deepEqual((await readIdx(source)).data, Uint8Array.from(hundred.subarray(8)));
  }
  await refuses('train-images-idx3-ubyte', 'invalidOption', /but got String; read or fetch the file/);
});

test("MNIST's test images come through gzip intact", async () => {
  const file = readFileSync(join(mnistFolder(), 't10k-images-idx3-ubyte'));
  const { shape, data } = await readIdx(gzipSync(file, { level: 1 }));
  assert.deepEqual(shape, [10000, 28, 28]);
  assert.ok(file.subarray(16).equals(data));
});

test('a bad file is refused by name, gzipped or not', async () => {
  for (const pack of [(file) => file, gzipSync]) {
    await refuses(pack(Buffer.alloc(0)), 'invalidFile', /empty/);
    await refuses(pack(hundred.subarray(0, -1)), 'invalidFile', /truncated: the shape \[100\] needs 108 bytes.* 107/);
    await refuses(pack(Buffer.concat([hundred, Buffer.of(10)])), 'invalidFile', /trailing bytes/);
    await refuses(pack(Buffer.from('<!doctype html>'.repeat(9))), 'invalidFile', /web page/);
    await refuses(pack(idxFile('uint8', [2 ** 20, 2 ** 20], new Uint8Array(99))), 'tooLarge', /1 GiB/);
  }
});

test('damaged gzip is refused', async () => {
  const packed = gzipSync(hundred);
  await refuses(packed.subarray(0, -12), 'invalidFile', /gzip data is truncated or damaged/);
  packed[packed.length - 6] ^= 1; // The checksum.
  await refuses(packed, 'invalidFile', /gzip data is truncated or damaged/);
});

test('inflating stops at the size that the header declares', async () => {
  // The archive's end is cut off, so a reader that went that far would report damage instead.
  const bomb = gzipSync(Buffer.concat([hundred, Buffer.alloc(400 * 2 ** 20)]), { level: 1 }).subarray(0, -12);
  await refuses(bomb, 'invalidFile', /trailing bytes/);
});
