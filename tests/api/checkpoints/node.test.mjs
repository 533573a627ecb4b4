// Checkpoints as files: killed processes, a disk with no room, and the command line.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

import { checkpoint, listCheckpoints } from '../../../dist/checkpoints.js';
import { digits, homegrad, scratch, start, write } from '../../cli/harness.mjs';
import { scratchFolder } from '../../support/scratch.mjs';
import { create, data, holdAfter, outcomeOf, PLAN, runScript, runUnbroken } from './problem.mjs';

const SCRIPT = fileURLToPath(new URL('./script.mjs', import.meta.url));
const LIMIT = { timeout: 120_000 };
const launch = (...args) => spawn(process.execPath, [SCRIPT, ...args], { stdio: ['ignore', 'pipe', 'inherit'] });

async function kill(child) {
  child.kill('SIGKILL');
  assert.deepEqual(await once(child, 'close'), [null, 'SIGKILL']);
}

test('a killed process, run again, ends with the bits of an unbroken one', LIMIT, async () => {
  const folder = scratchFolder();
  const child = launch(folder, 'hold');
  await once(child.stdout, 'data');
  await kill(child);
  const [{ before, outcome }, expected] = [await runScript('run', { folder }), await runUnbroken()];
  assert.ok(before >= 2 && before < JSON.parse(expected).history.length);
  assert.equal(outcome, expected);
  assert.equal((await runScript('run', { folder })).outcome, expected);
});

test('a process killed in the middle of a write leaves a whole checkpoint, and no litter for long', LIMIT, async () => {
  const folder = scratchFolder();
  const run = checkpoint('run', { folder });
  await run.save(await create());
  // Until a kill comes between the temporary file's making and its renaming.
  while (readdirSync(folder).length === 1) {
    const [watcher, child] = [watch(folder), launch(folder, 'churn')];
    await once(watcher, 'change');
    await kill(child);
    watcher.close();
    await (await run.load()).dispose();
  }
  assert.equal((await listCheckpoints({ folder })).length, 1);
  await run.save(await create());
  assert.deepEqual(readdirSync(folder), ['run.safetensors']);
});

test('a write with no room keeps the previous checkpoint, and tells the caller', LIMIT, async () => {
  const folder = scratchFolder();
  await checkpoint('run', { folder }).save(await create());
  const previous = readFileSync(join(folder, 'run.safetensors'));
  // The system cuts each write short at 50 KB or so, as a full disk would.
  const limited = ['-c', 'ulimit -f 100 && exec "$@"', 'sh', process.execPath, SCRIPT, folder, 'full'];
  const { codes, epochs, code, message } = JSON.parse(execFileSync('sh', limited));
  assert.deepEqual([codes, code], [['storageFull'], 'storageFull']);
  assert.ok(epochs > 6);
  assert.match(message, /could not write checkpoint "run" in .* no room/);
  assert.deepEqual(readdirSync(folder), ['run.safetensors']);
  assert.deepEqual(readFileSync(join(folder, 'run.safetensors')), previous);
});

test('an abort is saved, and weights that are not finite never are', LIMIT, async () => {
  const [folder, model, controller] = [scratchFolder(), await create(), new AbortController()];
  const run = checkpoint('run', { folder, everySeconds: Infinity });
  const { fitting } = await holdAfter(model, 20, () => run.fit(model, data, { ...PLAN, signal: controller.signal }));
  controller.abort();
  await assert.rejects(fitting, { code: 'aborted' });
  const wild = { optimizer: { type: 'sgd', learningRate: 1e38 }, epochs: 3, doctor: false };
  const other = checkpoint('wild', { folder, everySeconds: 0 });
  assert.equal((await other.fit(await create(), data, wild)).findings[0].code, 'diverged');
  assert.deepEqual(await (await other.load()).getWeights(), await (await create()).getWeights());
  const loaded = await run.load();
  assert.equal(loaded.history.length, 1);
  for (const each of [loaded, model]) {
    assert.equal(await outcomeOf(each, await run.fit(each, data, PLAN)), await runUnbroken());
  }
});

test('checkpoints are listed and deleted by name, and a damaged one is named', async () => {
  const folder = join(scratchFolder(), 'new/folder');
  assert.deepEqual(await listCheckpoints({ folder }), []);
  const [a, b, model] = [checkpoint('größe 1.5', { folder }), checkpoint('b', { folder }), await create()];
  await Promise.all([a.save(model), b.save(model), b.save(model)]);
  const { length } = await model.save();
  const listed = await listCheckpoints({ folder });
  assert.deepEqual(
    listed.map(({ name, bytes }) => [name, bytes]),
    [
      ['b', length],
      ['größe 1.5', length],
    ],
  );
  assert.ok(Math.abs(listed[0].savedAt - Date.now()) < 600_000);
  for (let times = 0; times < 2; times++) await a.delete();
  assert.equal(await a.load(), undefined);
  writeFileSync(join(folder, 'b.safetensors'), (await model.save()).subarray(0, -9));
  await assert.rejects(b.load(), { code: 'invalidFile', message: /checkpoint "b" in .*truncated/ });
  await assert.rejects(checkpoint('c', { folder: join(folder, 'b.safetensors') }).save(model), {
    code: 'storageUnavailable',
  });
  await assert.rejects(a.fit(undefined, data), { code: 'invalidOption' });
  for (const name of ['', '../up', 'a/b', '.hidden', 'x'.repeat(51), 7]) {
    assert.throws(() => checkpoint(name), { code: 'invalidOption' });
  }
  assert.throws(() => checkpoint('a', { every: 1 }), { message: /unknown option "every"/ });
});

test('train --checkpoint, killed and run again, saves the file that an unbroken run does', LIMIT, async () => {
  const { images, labels } = digits('train', 1000);
  write({ 'data/images.idx': images, 'data/labels.idx': labels });
  const line = 'train data --epochs 12 --threads 1 --checkpoint runs/a --checkpoint-every 0 --out a.safetensors';
  const { child } = start(line);
  while (!existsSync(join(scratch, 'runs/a.safetensors')) && child.exitCode === null) await sleep(2);
  await kill(child);
  for (const [flag, message] of [
    ['--seed 2', /another --seed/],
    ['--model cnn', /another --model/],
    ['--batch-size 5', /batchSize: 64, not 5/],
  ]) {
    const { code, stderr } = await homegrad(`${line} ${flag}`);
    assert.equal(code, 1);
    assert.match(stderr, message);
  }
  const resumed = await homegrad(`${line} --json`);
  assert.match(resumed.stderr, /Going on from checkpoint "a"/);
  assert.equal(JSON.parse(resumed.stdout).history.length, 12);
  await homegrad('train data --epochs 12 --threads 1 --out b.safetensors');
  assert.ok(readFileSync(join(scratch, 'a.safetensors')).equals(readFileSync(join(scratch, 'b.safetensors'))));
});
