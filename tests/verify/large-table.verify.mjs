// A million rows of 20 columns load in under 1 GB, memory grows in line with the rows, and the limits hold.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';

import { writeTable } from '../../bench/loading/file.mjs';
import { readTable } from '../../dist/data.js';
import { root } from '../../tools/files.mjs';
import { scratchFolder } from '../support/scratch.mjs';

const path = join(scratchFolder(), 'table.csv');

function megabytesFor(rows, isQuoted) {
  writeTable(path, rows, isQuoted);
  const cost = JSON.parse(execFileSync(process.execPath, [join(root, 'bench/loading/homegrad.mjs'), path]));
  assert.equal(cost.rows, rows);
  return cost.megabytes;
}

for (const isQuoted of [false, true]) {
  test(`a million ${isQuoted ? 'quoted' : 'plain'} rows are read and encoded in under 1 GB`, (t) => {
    const [quarter, whole] = [megabytesFor(250_000, isQuoted), megabytesFor(1_000_000, isQuoted)];
    t.diagnostic(`${quarter.toFixed(0)} MB for 250,000 rows, ${whole.toFixed(0)} MB for a million`);
    assert.ok(whole < 1000 && whole < 4 * quarter);
  });
}

test('a table with too many rows or cells is refused', async () => {
  await assert.rejects(readTable(Buffer.from(`a\n${'1\n'.repeat(5_000_001)}`)), {
    code: 'tooLarge',
    message: /5000000 rows/,
  });
  const header = Array.from({ length: 10_000 }, (_, i) => `c${i}`).join();
  const sparse = Buffer.from(`${header}\n${'1,2\n'.repeat(10_001)}`);
  await assert.rejects(readTable(sparse, { header: 1 }), { code: 'tooLarge', message: /100000000 cells/ });
});
