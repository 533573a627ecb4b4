// A checkpoint that meets other data: the score is that of the saved model, and the earlier work stays.

import '../support/own-state.mjs';

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';

import { checkpoint, listCheckpoints } from '../../dist/checkpoints.js';
import { modelFor, prepareTable, readTable } from '../../dist/data.js';
import { stripeFiles, writeFiles } from '../data/photos/support.mjs';
import { cases } from '../support/extent.mjs';
import { scratchFolder } from '../support/scratch.mjs';
import { atThirdEpoch, bytesOf, homegrad, json, sample, scratch, write } from './harness.mjs';

const clean = String(sample('clean.csv'));
const wave = (scale) =>
  ['t,v', ...Array.from({ length: 200 }, (_, t) => `${t},${scale * (2 + Math.sin(t / 3 + scale))}`)].join('\n');
write({
  'clean.csv': clean,
  'one-typo.csv': sample('one-typo.csv'),
  'relabelled.csv': sample('relabelled.csv'),
  'tenfold.csv': clean.replace(/^\d+/gm, (age) => `${age}0`),
  'later.csv': clean.replace(/^6/gm, '7'),
  'wave.csv': wave(1),
  'tall-wave.csv': wave(50),
  'small.json': JSON.stringify({ input: [2], layers: [{ type: 'dense', units: 2 }], loss: 'crossEntropy' }),
  'schema.json': JSON.stringify([
    { name: 'age', type: 'number', range: [0, 100] },
    { name: 'y', type: 'category', levels: ['sick', 'well'] },
  ]),
});
writeFiles(`${scratch}/stripes`, stripeFiles(8));
writeFiles(`${scratch}/others`, stripeFiles(8, 30));

const CHANGES = cases(
  [
    ['one-typo.csv', 'clean.csv', '--target y'],
    ['clean.csv', 'relabelled.csv', '--target y'],
    ['clean.csv', 'tenfold.csv', '--target y'],
  ],
  ['clean.csv', 'clean.csv --test 0.5', '--target y'],
  ['wave.csv', 'tall-wave.csv', '--target v --time t --horizon 1 --epochs 2'],
  ['stripes', 'others', '--size 16 --epochs 2'],
);

for (const [index, [first, second, flags]] of CHANGES.entries()) {
  test(`${second} after ${first} gives the model and the score that it gives alone`, async () => {
    const line = (data) => `train ${data} ${flags} --checkpoint run${index} --out ${index}.model`;
    await json(line(first));
    const earlier = bytesOf(`run${index}.safetensors`);
    const [after, alone] = await Promise.all([json(line(second)), json(`train ${second} ${flags} --out alone.model`)]);
    assert.deepEqual([after.metrics, after.accuracy], [alone.metrics, alone.accuracy]);
    const answers = (model) => homegrad(`predict ${model} ${second.split(' ')[0]}`);
    assert.deepEqual(...(await Promise.all([answers(`${index}.model`), answers('alone.model')])));
    // Data that encodes to the same numbers goes on from the checkpoint.
    if (after.steps === 0) return;
    assert.match(after.stderr, new RegExp(`a new model starts. The old one moves to run${index}~previous.safetensors`));
    assert.ok(bytesOf(`run${index}~previous.safetensors`).equals(earlier));
  });
}

test('a private run tells other data from its own, with no digest beside its checkpoint', async () => {
  const line = (data) => `train ${data} --target y --schema schema.json --epsilon 3 --epochs 2 --checkpoint private`;
  const { steps } = await json(line('clean.csv'));
  assert.equal((await json(line('clean.csv'))).steps, 0);
  assert.ok((await json(line('later.csv'))).steps >= steps / 2);
  const files = readdirSync(scratch).filter((name) => name.startsWith('private'));
  assert.deepEqual(files.sort(), ['private.safetensors', 'private~previous.safetensors']);
});

test('an unfinished checkpoint refuses other data, and a plain model is not taken for one', async () => {
  const line = (data) => `train ${data} --target y --checkpoint open --out open.model`;
  assert.equal((await homegrad(line('clean.csv'), atThirdEpoch("process.emit('SIGINT')"))).code, 130);
  const before = bytesOf('open.safetensors');
  const { code, stderr } = await homegrad(line('later.csv'));
  assert.deepEqual([code, bytesOf('open.safetensors')], [1, before]);
  assert.match(stderr, /checkpoint "open" was made from other data.* unfinished/);

  write({ 'plain.safetensors': bytesOf('open.model') });
  assert.match((await homegrad('train clean.csv --target y --checkpoint plain')).stderr, /a model, not a checkpoint/);
});

test("the first release's unfinished checkpoint goes on to the end", async () => {
  write({ 'old.safetensors': sample('checkpoint-v1.safetensors') });
  const run = await json('train clean.csv --target y --model small.json --epochs 40 --checkpoint old');
  assert.match(run.stderr, /Going on from checkpoint "old", after [3-9] epochs/);
  assert.deepEqual([run.epochs, run.accuracy >= 0.9], [40, true]);
});

test("the first release's unfinished checkpoint of data that is read differently stays whole beside a new run", async () => {
  const old = sample('checkpoint-v1-clinic.safetensors');
  write({ 'clinic.safetensors': old, 'clinic.csv': sample('../../federation/sites/samples/clinic0.csv') });
  const { stderr } = await json('train clinic.csv --target hiv --epochs 2 --checkpoint clinic --out clinic.model');
  assert.match(stderr, /by homegrad 0.1.0.* a new model starts/);
  assert.ok(bytesOf('clinic~previous.safetensors').equals(old));
  assert.ok(!bytesOf('clinic.model').includes('example.org'));
  assert.equal((await json('evaluate clinic~previous.safetensors clinic.csv')).rows, 150);
});

test('an unfinished checkpoint that was scaled by a wild cell stays whole beside a new run', async () => {
  const old = sample('checkpoint-preprocessing-v1.safetensors');
  write({ 'typo.safetensors': old });
  const run = await json('train one-typo.csv --target y --epochs 40 --checkpoint typo --out typo.model');
  assert.match(run.stderr, /by homegrad 0.1.0.* a new model starts/);
  assert.ok(bytesOf('typo~previous.safetensors').equals(old));
  const saved = await json('evaluate typo.model clean.csv');
  assert.ok(run.accuracy > 0.9 && Math.abs(saved.accuracy - run.accuracy) < 0.03, `${run.accuracy} ${saved.accuracy}`);
});

test("in the library, a checkpoint's scaling never meets other data, and a replaced model can be had back", async () => {
  const problemOf = async (text) => prepareTable(await readTable(new Blob([text])), { target: 'y' });
  const [first, second] = [await problemOf(clean), await problemOf(clean.replace(/^6/gm, '7'))];
  const folder = scratchFolder();
  const run = checkpoint('run', { folder });
  await run.fit(await modelFor(first), first.data, { epochs: 2 });
  for (const epochs of [2, 5]) {
    await assert.rejects(run.fit(await run.load(), second.data, { epochs }), { code: 'invalidData' });
  }
  await run.fit(await run.load(), first.data, { epochs: 1 });
  assert.equal(await run.loadPrevious(), undefined);

  await run.fit(await modelFor(second), second.data, { epochs: 1 });
  assert.deepEqual([(await run.load()).history.length, (await run.loadPrevious()).history.length], [1, 3]);
  assert.equal((await listCheckpoints({ folder })).length, 1);
  await run.delete();
  assert.equal(await run.loadPrevious(), undefined);
});
