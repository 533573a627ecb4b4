// Reads the JSON files that people write.

import { readFile, stat } from 'node:fs/promises';
import { at, Failure } from './failure.js';
import { printable } from './terminal.js';

const LARGEST_MIB = 64;

/** `what` is for the message, as in "a task". */
export async function readJsonFile(path: string, what: string): Promise<unknown> {
  const problem = `${path}: expected ${what} in JSON`;
  const { size } = await at(path, () => stat(path));
  if (size > LARGEST_MIB * 2 ** 20) throw new Failure(`${problem}, of at most ${LARGEST_MIB} MiB`);
  // Windows editors add a byte order mark, and PowerShell writes UTF-16.
  const bytes = await at(path, () => readFile(path));
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return JSON.parse(new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch (error) {
    throw new Failure(
      `${problem}: ${error instanceof SyntaxError ? printable(error.message) : 'it is not UTF-8; save it as that'}`,
    );
  }
}
