// The table of commands, from TypeScript's side: what a call checks, and what crosses unharmed.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { typeErrors } from '../api/types/programs.mjs';
import { loadInternals } from '../support/internals.mjs';

const { loadCore, sharedCore } = await loadInternals(['base/core/load', 'base/core/shared']);
const data = await loadCore('data');

const refuses = (call, message) => assert.throws(call, { code: 'internal', message });

test('a misspelt, missing or mistyped key is refused by name, and the instance goes on', () => {
  const request = { rows: 4, seed: 0, round: 0 };
  refuses(() => data.call('shuffle', { ...request, sead: 1 }), /shuffle: unknown option "sead"; did you mean "seed"/);
  refuses(() => data.call('shuffle', { rows: 4, seed: 0 }), /shuffle: round is missing/);
  refuses(() => data.call('shuffle', { ...request, rows: 1.5 }), /rows must be a whole number.* but got 1.5/);
  refuses(() => data.call('shuffle', { ...request, rows: NaN }), /rows must be .* but got "NaN"/);
  refuses(() => data.call('splitFolds', { of: { rows: 4, class: [] }, folds: 2 }), /of: unknown option "class"/);
  refuses(() => data.call('shufle', request), /no command shufle/);
  assert.deepEqual(data.call('shuffle', request).sort(), Int32Array.of(0, 1, 2, 3));
});

test('a command that takes no request refuses one', async () => {
  const federation = await loadCore('federation');
  refuses(() => federation.call('maskedBytes', { members: 3 }), /unknown option "members"/);
});

test('an array must be of its declared type, and hold whole items', () => {
  const groups = new Int32Array();
  refuses(
    () => data.call('measureChange', { changes: Float32Array.of(1), groups }),
    /changes must be of type Float64Array/,
  );
  refuses(() => data.call('measureChange', { changes: [1], groups }), /changes must be a typed array/);
  const points = Float32Array.of(1, 2, 3);
  refuses(() => data.call('fillUnknownPoints', { points, joints: 1 }), /points has 12 bytes, in items of 8/);
});

test('arrays cross as views and in lists, and come back with buffers of their own', () => {
  const all = Int32Array.of(9, 0, 1, 0, 2, 1, 9);
  const request = { columns: [all.subarray(1, 6)], classes: new Int32Array(), least: 0 };
  const { firsts } = data.call('joinGroups', { ...request, isFirstGiven: true, isSingle: false });
  assert.deepEqual(firsts, Int32Array.of(0, 1, 0, 3, 1));
  assert.equal(firsts.buffer.byteLength, firsts.byteLength);

  const start = Buffer.from([7, 0, 0, 8, 1, 0, 0, 0, 5]).subarray(1);
  assert.deepEqual(data.call('idxHeader', { start }), { shape: [5], holdsBytes: true, offset: 8, fileSize: 13 });
});

test('a reply holds NaN and infinity as numbers', async () => {
  const one = data.call('measureChange', { changes: Float64Array.of(2), groups: new Int32Array() });
  assert.deepEqual(one, { value: 2, low: NaN, high: NaN });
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
    const core = await loadCore('data');
    const rows: Int32Array = core.call('shuffle', { rows: 4, seed: 0, round: 0 });
    // @ts-expect-error
    core.call('shufle', { rows: 4, seed: 0, round: 0 });
    // @ts-expect-error: it is a command of another module.
    core.call('closeTable');
    // @ts-expect-error
    core.call('shuffle', { rows: 4, seed: 0, round: 0, sead: 1 });
    // @ts-expect-error
    core.call('shuffle', { rows: 4 });
    // @ts-expect-error
    core.call('firstCopies', rows);
    // @ts-expect-error
    core.call('imageHeader', rows).fromat;`;
  assert.equal(typeErrors(new Map([['calls.ts', program]])), '');
});
