// The studio's penguins, dealt to sites, and `homegrad join` with one site's share.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { root } from '../../../tools/files.mjs';
import { startCommand } from '../harness.mjs';

export const PENGUINS = join(root, 'dist/studio/samples/penguins.csv');

/** Site `index` of three, as CSV. */
export function share(index) {
  const [header, ...rows] = readFileSync(PENGUINS, 'utf8').trim().split('\n');
  return [header, ...rows.filter((_, row) => row % 3 === index)].join('\n');
}

/** It runs in the coordinator's scratch folder, keeps its state there, and writes `site-INDEX.safetensors`. */
export function startJoin(t, { cwd, invitation }, index, args = ['--yes'], env = {}) {
  writeFileSync(join(cwd, `site-${index}.csv`), share(index));
  const line = ['join', invitation, `site-${index}.csv`, '--out', `site-${index}.safetensors`, '--threads', 1, ...args];
  return startCommand(t, line, { cwd, env: { HOMEGRAD_STATE: join(cwd, 'state/homegrad'), ...env } });
}
