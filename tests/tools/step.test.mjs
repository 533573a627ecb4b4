// A build step runs when it must, and only then.

import assert from 'node:assert/strict';
import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { beforeEach, test } from 'node:test';

import { parseDepfile, update } from '../../tools/build/step.mjs';
import { scratchFolder } from '../support/scratch.mjs';

// Copies the file "header", names it in a depfile, and counts its runs. It fails on an empty header.
const COMPILER = `
  const [output, depfile] = process.argv.slice(1);
  fs.appendFileSync('runs', '.');
  fs.copyFileSync('header', output);
  fs.writeFileSync(depfile, 'out: header');
  process.exitCode = fs.statSync(output).size > 0 ? 0 : 1;`;

const step = (...flags) => ({
  label: 'compile',
  output: 'out',
  inputs: [],
  command: (output, depfile) => [process.execPath, '-e', COMPILER, output, depfile, ...flags],
});
const read = (file) => readFileSync(file, 'utf8');

let clock = 0;
function edit(text) {
  writeFileSync('header', text);
  utimesSync('header', ++clock, clock);
}

beforeEach((t) => {
  t.mock.method(console, 'error', () => {});
  process.chdir(scratchFolder());
  edit('first');
});

test('a step runs again after a change to a file that it read, or to its command', async () => {
  await update(step());
  await update(step());
  assert.equal(read('runs'), '.');
  edit('second');
  await update(step());
  assert.equal(read('out'), 'second');
  await update(step('flag'));
  assert.equal(read('runs'), '...');
});

test('a step that fails keeps its last output, and is tried again', async () => {
  await update(step());
  edit('');
  assert.deepEqual([await update(step()), await update(step())], [false, false]);
  assert.equal(read('out'), 'first');
});

test('two builds at once run a step once', async () => {
  assert.deepEqual(await Promise.all([update(step()), update(step())]), [true, true]);
  assert.equal(read('runs'), '.');
});

test('a depfile may continue its lines and escape spaces', () => {
  assert.deepEqual(parseDepfile('a.o: a.cpp \\\n  my\\ folder/b.h\n'), ['a.cpp', 'my folder/b.h']);
});
