// The steps that a project can undo, and their bounds.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { importProject } from './modules.mjs';

const { bounded, NO_HISTORY, record, travel } = await importProject('../storage', ['history']);

/** Each change is `[patch, joins]`. The history goes through JSON, as it does through a reload. */
function after(state, changes) {
  let history = NO_HISTORY;
  for (const [id, [patch, joins = false]] of changes.entries()) {
    history = record(history, state, { id, label: {}, keys: Object.keys(patch) }, joins);
    state = { ...state, ...patch };
  }
  return [JSON.parse(JSON.stringify(history)), state];
}

test('an undo puts back what its change replaced, and nothing else', () => {
  const [history, state] = after({ a: 1, tab: 'data' }, [[{ a: 2 }], [{ a: 3, b: 1 }, true]]);
  const undone = travel(history, { ...state, tab: 'use' }, 'undo', 'x');
  assert.deepEqual(undone[1], { a: 1, b: undefined, tab: 'use' });
  assert.equal(undone[0].undo.length, 0);
  assert.deepEqual(travel(...undone, 'redo', 'y')[1], { a: 3, b: 1, tab: 'use' });
});

test('it keeps 100 steps and 200 MB, and the last step whatever its size', async () => {
  const [history] = after(
    { n: -1 },
    Array.from({ length: 130 }, (_, n) => [{ n }]),
  );
  const kept = async (bytes) => (await bounded(history, async () => bytes)).undo.map(({ values }) => values.n);
  assert.deepEqual(
    await kept(1),
    Array.from({ length: 100 }, (_, index) => 29 + index),
  );
  assert.deepEqual(await kept(60e6), [126, 127, 128]);
  assert.deepEqual(await kept(900e6), [128]);
});
