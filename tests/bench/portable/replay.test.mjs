// A recorded WebGL program on native EGL: it must train as wasm does, and a recording that does not must be refused.

import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { buildReplay } from '../../../bench/server/build-replay.mjs';
import { bundleWithRecorder } from '../../../bench/server/bundle.mjs';
import { findEglDriver, replay, targetOf } from '../../../bench/server/egl.mjs';
import { scratchFolder } from '../../support/scratch.mjs';

const LENGTH = { rounds: 2, roundMs: 5 };
const [ROWS, CHECKED] = [8 * 40, 20];
const TRAINING = {
  spec: {
    input: [6, 6, 1],
    layers: [
      { type: 'conv2d', filters: 4, kernel: 3, activation: 'relu' },
      { type: 'flatten' },
      { type: 'dense', units: 3 },
    ],
    loss: 'crossEntropy',
  },
  batchSize: 8,
  learningRate: 0.02,
};
/** The label says which third of the picture is bright. */
const DATA = {
  x: {
    shape: [ROWS, 6, 6, 1],
    data: Uint8Array.from({ length: ROWS * 36 }, (_, i) => {
      const bright = Math.floor((i % 36) / 12) === Math.floor(i / 36) % 3;
      return (bright ? 128 : 0) + ((i * 37) % 101);
    }),
  },
  y: { shape: [ROWS], data: Int32Array.from({ length: ROWS }, (_, i) => i % 3) },
};

const folder = scratchFolder();
const program = await buildReplay();
await bundleWithRecorder('bench/server/recorder.mjs', join(folder, 'recorder.mjs'));
copyFileSync('dist/training.wasm', join(folder, 'training.wasm'));
const { record } = await import(pathToFileURL(join(folder, 'recorder.mjs')));
const driver = await findEglDriver(program);

const headerOf = (recording) => JSON.parse(recording.subarray(0, recording.indexOf('\n')));

function edited(recording, edit) {
  const header = headerOf(recording);
  edit(header);
  return Buffer.concat([Buffer.from(JSON.stringify(header)), recording.subarray(recording.indexOf('\n'))]);
}

for (const backend of ['webgl2', 'webgl1']) {
  test(`${backend} gives the losses of wasm, step by step`, async () => {
    const recording = await record(targetOf(driver, backend), TRAINING, DATA, CHECKED);
    const expected = headerOf(recording).losses;
    const { losses, rounds } = await replay(program, driver, recording, LENGTH);
    assert.equal(losses.length, CHECKED);
    losses.forEach((loss, i) => assert.ok(Math.abs(loss / expected[i] - 1) < 1e-3, `${loss} at step ${i}`));
    assert.ok(losses.at(-1) < losses[0] / 2);
    assert.equal(rounds.filter((ms) => ms > 0).length, LENGTH.rounds);
  });
}

test('a recurrence is replayed as a loop', async () => {
  const layers = [
    { type: 'reshape', shape: [6, 6] },
    { type: 'lstm', units: 5 },
    { type: 'dense', units: 3 },
  ];
  const recording = await record(
    targetOf(driver, 'webgl2'),
    { ...TRAINING, spec: { ...TRAINING.spec, layers } },
    DATA,
    8,
  );
  const { loops, losses: expected } = headerOf(recording);
  assert.deepEqual(
    loops.map(({ trips }) => trips),
    [6, 6],
  );
  const { losses } = await replay(program, driver, recording, LENGTH);
  expected.forEach((loss, i) => assert.ok(Math.abs(losses[i] / loss - 1) < 1e-3, `${losses[i]} at step ${i}`));
});

test('a program that trains wrongly, and a damaged recording, get no time', async () => {
  const recording = await record(targetOf(driver, 'webgl2'), TRAINING, DATA, CHECKED);
  const refuses = (bytes, message) => assert.rejects(replay(program, driver, bytes, LENGTH), message);
  const cases = [
    [({ calls }) => calls.splice(-Math.ceil(calls.length / 4)), /the loss of step \d+ is .* but should be/],
    [({ kernels }) => (kernels[0].source += '}'), /the driver refused kernel/],
    [({ calls, buffers }) => (calls[0].outputs[0] = buffers.length), /"outputs" is missing or out of range/],
    [(header) => header.version++, /not a recording of version 2/],
  ];
  for (const [edit, message] of cases) await refuses(edited(recording, edit), message);
  await refuses(recording.subarray(0, -1), /"offset" is missing or out of range/);
});

test('a device that is not there is named', async () => {
  await assert.rejects(findEglDriver(program, 99), /there is no EGL device 99/);
});
