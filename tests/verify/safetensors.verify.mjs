// Python's safetensors opens a model file, and a file that it writes again still loads.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { loadModel } from '../../dist/index.js';
import { create, data, holdAfter, NOTES, PLAN } from '../api/checkpoints/problem.mjs';
import { pythonWith } from '../support/python.mjs';
import { scratchFolder } from '../support/scratch.mjs';

const PROGRAM = `
import json, sys, zlib
from safetensors import safe_open
from safetensors.numpy import save_file

with safe_open(sys.argv[1], 'numpy') as file:
    metadata, tensors = file.metadata(), {name: file.get_tensor(name) for name in file.keys()}
save_file(tensors, sys.argv[2], metadata)
summed = ['format', 'version', 'spec', 'training', 'labels', 'preprocessing', 'history', 'fit']
print(json.dumps({
    'metadata': metadata,
    'crc': zlib.crc32(''.join(metadata[name] for name in summed).encode()),
    'tensors': {name: {'shape': value.shape, 'data': value.ravel().tolist()} for name, value in tensors.items()},
}))
`;

test("Python's safetensors reads every tensor and note, and what it writes back loads", async () => {
  const [model, folder] = [await create(), scratchFolder()];
  await holdAfter(model, 30, () => model.fit(data, PLAN));
  const [ours, theirs, file] = [join(folder, 'ours'), join(folder, 'theirs'), await model.save({ resumable: true })];
  writeFileSync(ours, file);
  const python = await pythonWith('safetensors', 'safetensors.numpy', ['safetensors', 'numpy']);
  const { metadata, crc, tensors } = JSON.parse(execFileSync(python, ['-c', PROGRAM, ours, theirs]));

  for (const [name, { shape, data: values }] of Object.entries(await model.getWeights())) {
    assert.deepEqual(tensors[name], { shape, data: [...values] });
    assert.deepEqual(tensors[`best/${name}`].shape, shape);
  }
  assert.deepEqual(tensors['optimizer/dense1.weight/secondMoment'].shape, [6, 9]);
  assert.deepEqual([JSON.parse(metadata.labels), JSON.parse(metadata.history)], [NOTES.labels, model.history]);
  assert.equal(JSON.parse(metadata.crc32).metadata, crc);
  assert.deepEqual(await (await loadModel(readFileSync(theirs))).save({ resumable: true }), file);
  await model.dispose();
});
