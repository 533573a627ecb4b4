// ONNX's own checker, with strict inference of shapes, must accept every kind of exported file.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { createModel, exportOnnx } from '../../dist/index.js';
import { CASES, GRAPH_CASES, PADDED_CASES } from '../api/exchange/cases.mjs';
import { pythonWith } from '../support/python.mjs';
import { scratchFolder } from '../support/scratch.mjs';

const CHECK = `
import sys, onnx
for path in sys.argv[1:]:
    onnx.checker.check_model(path, full_check=True)
    print(path)`;

test('the checker accepts every exported file', async () => {
  const exports = [
    ...Object.values({ ...CASES, ...GRAPH_CASES }).map((spec) => [spec, {}]),
    ...Object.values(PADDED_CASES).map((spec) => [spec, { lengths: true }]),
    [PADDED_CASES.recurrences, { lengths: true, initialState: true, returnState: true }],
    [CASES.conv2d, { input: 'uint8', layer: 'conv2d2' }],
  ];
  const folder = scratchFolder();
  const paths = exports.map((_, i) => join(folder, `${i}.onnx`));
  for (const [i, [spec, options]] of exports.entries()) {
    const model = await createModel(spec, { backend: 'wasm', threads: 1 });
    writeFileSync(paths[i], await exportOnnx(model, options));
    await model.dispose();
  }
  const python = await pythonWith('onnx', 'onnx', ['onnx']);
  assert.deepEqual(
    execFileSync(python, ['-c', CHECK, ...paths], { encoding: 'utf8' })
      .trim()
      .split(/\r?\n/),
    paths,
  );
});
