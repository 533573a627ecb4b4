// Times `homegrad train` in a new process.

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

import { root } from '../../tools/files.mjs';

/** @param {import('./inputs.mjs').Input} input @param {string} folder For what it writes. @returns {import('./stages.mjs').Span[]} */
export function runCommandLine({ path, target, horizon, backbone }, folder) {
  const flags = Object.entries({ target, horizon, backbone, out: join(folder, 'model.safetensors') });
  const args = ['train', path, ...flags.flatMap(([name, value]) => (value ? [`--${name}`, String(value)] : []))];
  const observer = new URL('observer.mjs', import.meta.url).href;
  const { status, stderr, output } = spawnSync(
    process.execPath,
    ['--import', observer, join(root, 'dist/cli.js'), ...args],
    {
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      env: { ...process.env, HOMEGRAD_CACHE_DIR: folder },
    },
  );
  if (status !== 0) throw new Error(stderr.trim().split('\n').at(-1));
  return JSON.parse(String(output[3]));
}
