// What a command may replace, and what it saves however it ends.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';

import { loadModel } from '../../dist/index.js';
import { root } from '../../tools/files.mjs';
import { FULL } from '../support/extent.mjs';
import { atThirdEpoch, bytesOf, homegrad, json, sample, scratch, start, write } from './harness.mjs';

const TRAIN = 'train clean.csv --target y';
const header = Buffer.from('{"__metadata__":{"format":"pt"}}');
const others = {
  'other.csv': sample('relabelled.csv'),
  'table.safetensors': sample('relabelled.csv'),
  'torch.safetensors': Buffer.concat([Buffer.of(header.length, 0, 0, 0, 0, 0, 0, 0), header]),
};
write({ 'clean.csv': sample('clean.csv'), ...others });
symlinkSync('other.csv', join(scratch, 'link.safetensors'));
await json(`${TRAIN} --out good.model`);
const good = bytesOf('good.model');

const epochsIn = async (bytes) => (await loadModel(bytes, { threads: 1 })).history.length;

describe('a file of another kind is refused before any work', { concurrency: 2 }, () => {
  for (const line of [
    `${TRAIN} --folds 2 --out other.csv`,
    `${TRAIN} --out torch.safetensors`,
    `${TRAIN} --out link.safetensors`,
    `${TRAIN} --checkpoint table`,
    'export good.model --onnx other.csv',
    'export good.model --onnx torch.safetensors',
  ]) {
    test(line, async () => {
      const { code, stderr } = await homegrad(line);
      assert.match(stderr, /^homegrad: cannot write \S+: it exists, and is not .*; give --\w+ another name.*\n$/);
      assert.equal(code, 1);
      for (const [name, bytes] of Object.entries(others)) assert.ok(bytesOf(name).equals(bytes), name);
    });
  }
});

test('finished work replaces a file of its own kind, or an empty one', async () => {
  write({ 'again.model': good, 'again.onnx': '' });
  await json(`${TRAIN} --epochs 2 --out again.model`);
  assert.equal(await epochsIn(bytesOf('again.model')), 2);
  for (const model of ['good.model', 'again.model']) {
    const before = bytesOf('again.onnx');
    assert.equal((await homegrad(`export ${model} --onnx again.onnx`)).code, 0);
    assert.ok(!bytesOf('again.onnx').equals(before));
  }
});

describe('a signal saves the run beside a finished model', { concurrency: 2 }, () => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']) {
    test(signal, async () => {
      write({ [`${signal}.model`]: good, [`${signal}.interrupted.model`]: 'an earlier one' });
      const twice = `for (const _ of [1, 2]) process.kill(process.pid, '${signal}')`;
      const { code, stdout, stderr } = await homegrad(
        `${TRAIN} --epochs 100000 --out ${signal}.model`,
        atThirdEpoch(twice),
      );
      const beside = `${signal}.interrupted-2.model`;
      assert.equal(code, 128 + constants.signals[signal]);
      assert.ok(stdout.startsWith(`Saved ${beside} `) && stderr.includes(`${signal}.model stays as it was`), stderr);
      assert.ok(bytesOf(`${signal}.model`).equals(good));
      assert.ok((await epochsIn(bytesOf(beside))) >= 3);
    });
  }
});

test('a run is saved when nothing is left to read its output', async () => {
  for (const [name, options, exitCode] of [
    ['piped', [], 0],
    ['hung-up', atThirdEpoch("process.kill(process.pid, 'SIGHUP')"), 129],
  ]) {
    const { child, done } = start(`${TRAIN} --epochs ${exitCode ? 100000 : 5} --out ${name}.model`, options);
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
    assert.equal((await done).code, exitCode);
    assert.ok((await epochsIn(bytesOf(`${name}.model`))) >= 3);
  }
});

test('a run that fails is saved beside the model', async () => {
  write({ 'kept.model': good });
  const { code, stderr } = await homegrad(`${TRAIN} --out kept.model`, atThirdEpoch("throw new Error('mishap')"));
  assert.match(stderr, /Saved the last good weights as kept.failed.model/);
  assert.deepEqual([code, bytesOf('kept.model'), await epochsIn(bytesOf('kept.failed.model'))], [1, good, 3]);
});

test('a path that is taken or lost during the run costs neither the file nor the model', async () => {
  const { model } = await json(`${TRAIN} --out late.csv`, atThirdEpoch("fs.writeFileSync('late.csv', 'a,b')"));
  assert.deepEqual([String(bytesOf('late.csv')), bytesOf(model)], ['a,b', good]);

  mkdirSync(join(scratch, 'gone'));
  const { code, stderr } = await homegrad(`${TRAIN} --out gone/a.model`, atThirdEpoch("fs.rmdirSync('gone')"));
  const [, rescued] = /It was saved as (.*) instead/.exec(stderr);
  assert.deepEqual([code, readFileSync(rescued)], [1, good]);
  rmSync(dirname(rescued), { recursive: true });
});

/** Node cannot open a terminal. This runs its arguments in one, closes it at the first epoch, and prints the exit code. */
const CLOSE_TERMINAL = `
import os, pty, sys
child, terminal = pty.fork()
if child == 0: os.execv(sys.argv[1], sys.argv[1:])
shown = b''
while b'epoch' not in shown: shown += os.read(terminal, 4096)
os.close(terminal)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))`;

if (FULL) {
  test('closing a real terminal saves the run', async () => {
    const line = `${TRAIN} --epochs 100000 --out closed.model`.split(' ');
    const args = ['-c', CLOSE_TERMINAL, process.execPath, join(root, 'dist/cli.js'), ...line];
    assert.equal(Number(execFileSync('python3', args, { cwd: scratch })), 129);
    assert.ok((await epochsIn(bytesOf('closed.model'))) >= 1);
  });
}
