// The four commands on photos, in a folder and in a zip.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';

import { homegrad, scratch } from '../../cli/harness.mjs';
import { stripeFiles, writeFiles } from './support.mjs';

test('inspect, train, evaluate and predict take photos', async () => {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const { name, data } of stripeFiles(3, 30))
    await zip.add(`new/${name}`, new Uint8ArrayReader(new Uint8Array(data)));
  writeFiles(`${scratch}/stripes`, [...stripeFiles(10), { name: 'down/broken.jpg', data: 'oops' }]);
  writeFiles(scratch, [
    { name: 'new.zip', data: await zip.close() },
    { name: '=1+1.png', data: stripeFiles(1, 40)[1].data },
  ]);

  assert.match(
    (await homegrad('inspect stripes')).stdout,
    /20 photos, 40 to 56 wide and 44 high[^]*across +10[^]*down\/broken.jpg/,
  );
  const trained = await homegrad('train stripes --size 16 --epochs 60 --json');
  assert.equal(JSON.parse(trained.stdout).heldOut, true, trained.stderr);
  const { examples, accuracy } = JSON.parse((await homegrad('evaluate model.safetensors new.zip --json')).stdout);
  assert.deepEqual([examples, accuracy], [6, 1]);
  const { stdout } = await homegrad('predict model.safetensors =1+1.png');
  assert.match(stdout, /^prediction,file,probability_across,probability_down\ndown,'=1\+1.png,[^\n]+\n$/);
});
