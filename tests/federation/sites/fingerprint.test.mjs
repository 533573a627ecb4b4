// Stored budgets know their data by these hashes, which were recorded before the reader converted any of these cells.

import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { openBudgetFor } from '../../../dist/federation.js';
import { caseFile } from '../../support/command-line.mjs';
import { loadInternals } from '../../support/internals.mjs';
import { scratchFolder } from '../../support/scratch.mjs';

const { firstViewsOf, viewsOf } = await loadInternals(['federation/participant/fingerprint']);
const startsOf = async (task, data, views = viewsOf) =>
  (await views(task, data, {})).map((view) => view.slice(0, 2).join());

test('a table with a sentinel, a measure, dates in digits and quarters keeps its hashes', async () => {
  const rows = Array.from({ length: 30 }, (_, i) =>
    [
      i % 5 ? 3 + i / 10 : -999,
      `${30 + i}.5 mm`,
      ['Ås', 'BERGEN'][i % 2],
      `2023-01-${10 + (i % 9)}`,
      20230110 + (i % 9),
      `${2000 + i}Q1`,
    ].join(),
  );
  const task = { kind: 'table', target: 'town', columns: [{ name: 'CO' }, { name: 'town' }] };
  const views = await startsOf(task, new Blob([['co,length,town,day,DATE,quarter', ...rows].join('\n')]), firstViewsOf);
  for (const recorded of ['3429551120,2332921700', '1089940622,8284723']) assert.ok(views.includes(recorded), recorded);
});

test('so do tensors and photos', async () => {
  const x = { a: { shape: [2, 2], data: Float32Array.of(1, 2, 3, 4) }, b: { shape: [2], data: Int32Array.of(5, 6) } };
  assert.deepEqual(await startsOf({ kind: 'tensors' }, { x }), ['1893663137,3630177173']);
  const files = [{ name: 'a/1.png', data: new Uint8Array(3000).map((_, i) => i) }];
  assert.deepEqual(await startsOf({ kind: 'photos' }, files), ['1484292340']);
});

test('data finds the budget that it was registered with, however it was read then', async () => {
  const folder = scratchFolder();
  // Its last line has the present reading. The first reading refused new-comma.csv, which so has no hashes.
  copyFileSync(new URL('samples/register.jsonl', import.meta.url), join(folder, 'register.jsonl'));
  const task = { data: { kind: 'table', columns: [] }, privacy: { epsilon: 3, delta: 1e-5 } };
  const budgetOf = async (file) =>
    (await openBudgetFor({ federation: 'b', task }, new Blob([readFileSync(caseFile(file))]), { folder })).name;
  const names = ['bank-dr-cr', 'table-gbk', 'sentinel-minus-200', 'watch-activities', 'new-comma', 'accounting-dash'];
  for (const name of names) assert.equal(await budgetOf(`${name}.csv`), name);
  assert.equal(await budgetOf('bool.xlsx'), 'bool');
  assert.match(await budgetOf('bank-plus-and-brackets.csv'), /^data-/);
});
