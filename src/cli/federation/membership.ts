// What `homegrad join` keeps between runs: who this participant is, and the name of its privacy budget.

import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, readFile, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseLink } from '../../federation/links.js';
import { at } from '../failure.js';

/** It does not depend on the working folder, or changing that would refill a budget. */
export function stateFolder(): string {
  const chosen = [process.env['XDG_STATE_HOME'], process.env['LOCALAPPDATA']].find(Boolean);
  return join(chosen ?? join(homedir(), '.local', 'state'), 'homegrad');
}

const hash = (...parts: string[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);

/** This device's secret is the file's first whole line. Processes that race each append one, and agree on the first. */
async function deviceSecret(folder: string): Promise<string> {
  const path = join(folder, 'identity');
  const read = async (): Promise<string | undefined> => /^v1 ([\w-]{36})$/m.exec(await readFile(path, 'utf8'))?.[1];
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const file = await open(path, 'a', 0o600);
  try {
    for (;;) {
      const secret = await read();
      if (secret) return secret;
      await file.appendFile(`\nv1 ${randomUUID()}\n`);
      await file.sync();
    }
  } finally {
    await file.close();
  }
}

/**
 * The same invitation, data and name are the same participant, and no coordinator learns the identity that is used with
 * another. A budget belongs to the data, whatever the name.
 */
export async function membershipOf(
  folder: string,
  { link, data, name = '' }: { link: string; data: string; name?: string },
): Promise<{ identity: string; budgetName: string }> {
  const { secret } = parseLink(link, 'join');
  const path = await realpath(data).catch(() => data);
  const device = await at(`cannot keep an identity in ${folder}`, () => deviceSecret(folder));
  return { identity: hash(device, secret, path, name), budgetName: `federation-${hash(secret, path)}` };
}
