// A table under declared columns: its rules follow from the declaration, however the table was read.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { prepareTable, readTable } from '../../../dist/data.js';

const columns = [
  { name: 'Dose', type: 'number', range: [0, 8] },
  { name: 'share', type: 'number', range: [0, 1] },
  { name: 'ward', type: 'category', levels: ['1', '2'] },
  { name: 'y', type: 'category', levels: ['0', '1'] },
];

async function prepare(doseOf, count = 60) {
  const lines = Array.from({ length: count }, (_, i) => `${doseOf(i)},25%,${1 + (i % 2)},${i % 3}\n`);
  const table = await readTable(new Blob(['dose,share,ward,y\n', ...lines]), { types: { dose: 'category' } });
  return prepareTable(table, { target: 'y', columns });
}

test('columns of other types are converted, and lost cells and classes are told of', async () => {
  const { data, warnings, split, labels } = await prepare((i) => (i % 2 === 0 ? 6 : 'some'));
  const rows = Array.from(data.y.data, (_, row) => data.x.data.subarray(6 * row, 6 * row + 6).join());
  assert.deepEqual(new Set(rows), new Set(['1,0,-1,0,1,0', '0,1,-1,0,0,1']));
  assert.deepEqual([split, labels], ['hash', ['0', '1']]);
  const codes = warnings.map(({ code }) => code);
  assert.ok(codes.includes('convertedColumn') && codes.includes('unseenClass'), codes.join());
});

test('two tables under one declaration have the same preprocessing', async () => {
  const [one, other] = [await prepare((i) => i % 7), await prepare((i) => (i === 4 ? 1e6 : 2), 90)];
  assert.deepEqual(one.preprocessing, other.preprocessing);
  assert.equal(one.preprocessing.declared, true);
  assert.ok(other.warnings.some(({ code }) => code === 'outsideRange'));
  assert.ok(other.data.x.data.every((value) => Math.abs(value) <= 8));
});
