// Runs an example as a user would, and reads the figures that it prints.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** A function from the label of a line such as "test accuracy: 0.98" to its number. */
export async function runExample(t, name, ...flags) {
  const file = fileURLToPath(new URL(`../../examples/${name}.mjs`, import.meta.url));
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [file, ...flags], { signal: t.signal });
  assert.equal(stderr, '');
  return (label) => {
    const line = stdout.split('\n').find((candidate) => candidate.startsWith(`${label}: `));
    assert.ok(line, `no line gives "${label}" in:\n${stdout}`);
    t.diagnostic(line);
    return parseFloat(line.slice(label.length + 2));
  };
}
