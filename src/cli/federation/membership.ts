// What `homegrad join` keeps between runs: who this participant is, and how its privacy budget is found.

import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parseLink } from '../../federation/links.js';
import { unlessMissing } from '../../storage/failure.js';
import { at } from '../failure.js';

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

interface Part {
  link: string;
  /** The path of the data. */
  data: string;
}

const pathOf = (data: string): Promise<string> => realpath(data).catch(() => data);

/** The same invitation, data and name are the same participant. No coordinator learns the identity used with another. */
export async function identityOf(folder: string, { link, data, name = '' }: Part & { name?: string }): Promise<string> {
  const device = await at(`cannot keep an identity in ${folder}`, () => deviceSecret(folder));
  return hash(device, parseLink(link, 'join').secret, await pathOf(data), name);
}

/** What a move or a new name leaves as it is: a file's bytes, or the sizes of a folder's files. */
async function fingerprintOf(path: string): Promise<string> {
  if (!(await stat(path)).isDirectory()) {
    const digest = createHash('sha256');
    for await (const chunk of createReadStream(path)) digest.update(chunk as Buffer);
    return digest.digest('hex');
  }
  const sizes: number[] = [];
  for (const name of await readdir(path, { recursive: true })) {
    const entry = await stat(join(path, name)).catch(() => undefined);
    if (entry?.isFile()) sizes.push(entry.size);
  }
  return sizes.sort((a, b) => a - b).join();
}

/** Marks data that is rewritten in its place as the same data. */
export const aliasOf = async (data: string): Promise<string> => hash('path', await pathOf(data));

/** Version 1 kept a budget for each link and data, whose name is in a file for each path and fingerprint that it had. */
export async function earlierBudgetOf(folder: string, { link, data }: Part): Promise<string | undefined> {
  const names = join(folder, 'budget-names');
  if (!(await stat(names).catch(() => undefined))) return undefined;
  const [{ secret }, path] = [parseLink(link, 'join'), await pathOf(data)];
  const keys = [hash(secret, path), hash(secret, 'contents', await at(data, () => fingerprintOf(path)))];
  const read = (key: string): Promise<string | undefined> => readFile(join(names, key), 'utf8').catch(unlessMissing);
  const texts = await at(`cannot read the budgets in ${folder}`, () => Promise.all(keys.map(read)));
  return texts.map((text) => /^v1 (federation-\w{32})$/m.exec(text ?? '')?.[1]).find(Boolean);
}
