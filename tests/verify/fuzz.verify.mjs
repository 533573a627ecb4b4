// Every fuzz target builds, passes its seeds, and survives a short run.

import assert from 'node:assert/strict';
import { basename, join } from 'node:path';
import { test } from 'node:test';

import { findFiles, root } from '../../tools/files.mjs';
import { capture } from '../../tools/process.mjs';

test('ten seconds of libFuzzer find nothing in any parser', async () => {
  const { ok, output } = await capture([process.execPath, join(root, 'tools/fuzz.mjs'), '--seconds', '10']);
  assert.ok(ok, output);
  const targets = findFiles('tests/fuzz', /_fuzz\.cpp$/);
  assert.ok(targets.length >= 5);
  for (const file of targets) assert.match(output, new RegExp(`^${basename(file, '_fuzz.cpp')}: \\d{2,} inputs`, 'm'));
});
