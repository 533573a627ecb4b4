// A page that does not train fetches one small module for its job.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { readTable } from '../../../dist/data.js';
import { readIdx } from '../../../dist/index.js';
import { root } from '../../../tools/files.mjs';
import { idxFile } from '../../data/idx-file.mjs';
import { checkTask } from '../../federation/rounds/internals.mjs';

const modules = readdirSync(join(root, 'dist'))
  .filter((name) => name.endsWith('.wasm'))
  .map((name) => ({ name: basename(name, '.wasm'), bytes: readFileSync(join(root, 'dist', name)) }));

const JOBS = [
  ['tables', 175_000, () => readTable(new Blob(['a,b\n1,x\n2,y\n']))],
  ['data', 100_000, () => readIdx(idxFile('uint8', [2], [1, 2]))],
  ['federation', 85_000, () => checkTask({ title: 'A task', data: { kind: 'table', target: 'y' }, rounds: 1 })],
];

for (const [name, limit, work] of JOBS) {
  test(`${name}.wasm does its job alone, in at most ${limit / 1000} KB gzipped`, async (t) => {
    const compile = t.mock.method(WebAssembly, 'compile');
    await work();
    const loaded = compile.mock.calls.map(({ arguments: [file] }) => modules.find(({ bytes }) => bytes.equals(file)));
    assert.deepEqual(
      loaded.map((module) => module.name),
      [name],
    );
    const { length } = gzipSync(loaded[0].bytes);
    assert.ok(length <= limit, `${length} bytes`);
  });
}
