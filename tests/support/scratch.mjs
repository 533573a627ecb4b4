// Temporary folders outside the checkout.

import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A new empty folder, which is removed when the test file ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'homegrad-')));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
