// 5,000 photos of 12 megapixels load in under 1 GB. They are links to four files, each of which is decoded every time.
// It takes a few minutes; PHOTOS=200 makes it shorter.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { linkSync, mkdirSync } from 'node:fs';
import { test } from 'node:test';

import { loadBackbone, readPhotos } from '../../dist/data.js';
import { scratchFolder } from '../support/scratch.mjs';

const COUNT = Number(process.env.PHOTOS ?? 5000);

// The encoder's memory must not count, so it has a process of its own.
const ENCODE = `
  import { readFileSync, writeFileSync } from 'node:fs';
  import encode, { init } from '@jsquash/jpeg/encode.js';
  await init(await WebAssembly.compile(readFileSync('node_modules/@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm')));
  const data = new Uint8ClampedArray(4032 * 3024 * 4);
  for (let n = 0; n < 4; n++) {
    for (let i = 0; i < data.length; i++) data[i] = ((i >> 14) * (n + (i & 3)) & 127) + (Math.imul(i, i + n) >>> 27);
    const [width, height] = n % 2 ? [3024, 4032] : [4032, 3024];
    const options = { quality: 85, baseline: true, progressive: false };
    writeFileSync(process.argv[1] + '/.' + n + '.jpg', Buffer.from(await encode({ data, width, height }, options)));
  }`;

test(`${COUNT} phone-sized photos load with progress in under 1 GB`, { timeout: 3 * 3600_000 }, async (t) => {
  const folder = scratchFolder();
  execFileSync(process.execPath, ['--input-type=module', '-e', ENCODE, folder]);
  for (const label of [0, 1]) mkdirSync(`${folder}/${label}`);
  for (let i = 0; i < COUNT; i++) linkSync(`${folder}/.${i % 4}.jpg`, `${folder}/${i % 2}/${i}.jpg`);

  const progress = [];
  const set = await readPhotos(folder, {
    backbone: await loadBackbone(),
    onProgress: ({ done }) => progress.push(done),
  });
  const peak = process.resourceUsage().maxRSS * 1024;
  t.diagnostic(`peak resident memory ${Math.round(peak / 1e6)} MB`);
  assert.deepEqual([set.photos.length, set.skipped, progress.at(-1)], [COUNT, [], COUNT]);
  assert.ok(progress.length > COUNT / 10);
  assert.ok(peak < 1e9);
});
