// Fetches a pinned file or archive, for machines whose packages lack it.

import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

import { capture } from '../process.mjs';

/**
 * Makes `folder` hold the file at `url`, or the contents of its top folder if it is a .tar.gz.
 * The folder appears whole or not at all.
 * @param {{ url: string, sha256: string }} source
 * @param {string} folder
 */
export async function download({ url, sha256 }, folder) {
  console.error(`Downloading ${url}`);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const bytes = Buffer.from(await response.arrayBuffer());
  const actual = createHash('sha256').update(bytes).digest('hex');
  if (actual !== sha256) throw new Error(`its SHA-256 is ${actual}, not ${sha256}`);

  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}.draft-`);
  try {
    const file = join(draft, basename(url));
    writeFileSync(file, bytes);
    if (url.endsWith('.tar.gz')) {
      const { ok, output } = await capture(['tar', '-xzf', file, '-C', draft, '--strip-components=1']);
      if (!ok) throw new Error(`tar could not unpack it: ${output.trim()}`);
      rmSync(file);
    }
    rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
