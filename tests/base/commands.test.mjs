// The table of commands, from TypeScript's side: what a call checks, and what crosses unharmed.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { typeErrors } from '../api/types/programs.mjs';
import { loadInternals } from '../support/internals.mjs';

const { loadCore, sharedCore } = await loadInternals(['base/core/load', 'base/core/shared']);
const [data, pipeline] = [await loadCore('data'), await loadCore('pipeline')];

const refuses = (call, message) => assert.throws(call, { code: 'internal', message });

test('a misspelt, missing or mistyped key is refused by name, and the instance goes on', () => {
  const request = { rows: 4, folds: 4 };
  const split = (changed) => () => pipeline.call('splitFolds', changed);
  refuses(split({ ...request, sead: 1 }), /splitFolds: unknown option "sead"; did you mean "seed"/);
  refuses(split({ rows: 4 }), /splitFolds: folds is missing/);
  refuses(split({ ...request, rows: 1.5 }), /rows must be a whole number.* but got 1.5/);
  refuses(split({ ...request, rows: NaN }), /rows must be .* but got "NaN"/);
  refuses(() => pipeline.call('startSplit', { examples: { count: 4, class: [] } }), /examples: unknown option "class"/);
  refuses(() => pipeline.call('splitFold', request), /no command splitFold/);
  const tested = split(request)().flatMap((fold) => [...fold.test]);
  assert.deepEqual(tested.sort(), [0, 1, 2, 3]);
});

test('a command that takes no request refuses one', async () => {
  const federation = await loadCore('federation');
  refuses(() => federation.call('maskedBytes', { members: 3 }), /unknown option "members"/);
});

test('an array must be of its declared type, and hold whole items', () => {
  const split = (times) => () => pipeline.call('splitFolds', { rows: 1, folds: 2, times });
  refuses(split(Float32Array.of(1)), /times must be of type Float64Array/);
  refuses(split([1]), /times must be a typed array/);
  const points = Float32Array.of(1, 2, 3);
  refuses(() => data.call('fillUnknownPoints', { points, joints: 1 }), /points has 12 bytes, in items of 8/);
});

test('arrays cross as views and in lists, and come back with buffers of their own', () => {
  const all = Int32Array.of(9, 0, 1, 0, 2, 1, 9);
  const columns = [{ role: 'group', codes: all.subarray(1, 6) }];
  pipeline.call('startSplit', { examples: { count: 5, columns }, test: 0.2 });
  let split = null;
  while (!split) split = pipeline.call('advanceSplit');
  assert.deepEqual(split.groups, Int32Array.of(0, 1, 0, 2, 1));
  assert.equal(split.groups.buffer.byteLength, split.groups.byteLength);

  const start = Buffer.from([7, 0, 0, 8, 1, 0, 0, 0, 5]).subarray(1);
  assert.deepEqual(data.call('idxHeader', { start }), { shape: [5], holdsBytes: true, offset: 8, fileSize: 13 });
});

test('a reply holds NaN and infinity as numbers', async () => {
  const [values, model] = [Float64Array.of(2), Float64Array.of(4)];
  assert.equal(pipeline.call('addAnswers', { values, model, trivial: model, width: 1 }), NaN);
  let score = null;
  while (!score) score = pipeline.call('advanceScore');
  assert.deepEqual(score.metrics.mae.model, { value: 2, low: NaN, high: NaN });
  const federation = await sharedCore('federation');
  assert.equal(federation.call('privacySpent', { sampleRate: 1, noiseMultiplier: 0, steps: 1, delta: 1e-5 }), Infinity);
});

test("a user's text and keys are never taken for arrays", async () => {
  const given = JSON.parse(
    '{ "$wasm": [1, 2, 3], "__proto__": { "$wasm": "text" }, "note": "{\\"$wasm\\":\\"NaN\\"}" }',
  );
  const checked = (await sharedCore('federation')).call('checkTask', { title: 'A task', rounds: 1, data: given });
  assert.equal(JSON.stringify(checked.data), JSON.stringify(given));
});

test("a call's name, request and reply are checked by the compiler", () => {
  const program = `
    import { loadCore } from './src/base/core/load.js';
    const core = await loadCore('pipeline');
    const rows: Int32Array = core.call('splitFolds', { rows: 4, folds: 2 })[0].test;
    // @ts-expect-error
    core.call('splitFold', { rows: 4, folds: 2 });
    // @ts-expect-error: it is a command of another module.
    core.call('closeTable');
    // @ts-expect-error
    core.call('splitFolds', { rows: 4, folds: 2, sead: 1 });
    // @ts-expect-error
    core.call('splitFolds', { rows: 4 });
    // @ts-expect-error
    core.call('startLinear', rows);
    // @ts-expect-error
    core.call('splitRows', { rows: 4, validation: 0, test: 0.5 }).tset;`;
  assert.equal(typeErrors(new Map([['calls.ts', program]])), '');
});
