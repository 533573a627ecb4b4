// Every program that a reader may copy must pass strict TypeScript.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { root } from '../../../tools/files.mjs';
import { programsOf, typeErrors } from './programs.mjs';

test('the programs in the README, the docs and the examples type-check, and so do the calls in calls.ts', () => {
  const programs = programsOf(root);
  assert.ok(programs.size > 50);
  // A free name whose type did not resolve would be `any`, and let everything pass.
  programs.set('probe.ts', '// @ts-expect-error\nmodel.nothing;\n// @ts-expect-error\nort.nothing;');
  const errors = typeErrors(programs, [join(root, 'tests/api/types/calls.ts')]);
  assert.ok(errors === '', errors);
});
