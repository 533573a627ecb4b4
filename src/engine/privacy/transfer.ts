// Carries spending from one record to another. Nothing is counted twice, given back or allowed anew.

import { HomegradError } from '../../base/errors.js';
import type { Limit } from './accountant.js';
import {
  type Contents,
  contentsOf,
  type Entry,
  fieldsOf,
  identityOf,
  type Ledger,
  limitOf,
  lineOf,
  newId,
  record,
} from './ledger.js';

/** Withdrawals stay behind, and the limit comes as one that can only lower another. */
function entriesOf(contents: Contents): Entry[] {
  const [limit, last] = [limitOf(contents), contents.limits.at(-1)];
  const limits = limit && last ? [{ id: last.id, ...limit, replaces: false }] : [];
  return [...limits, ...contents.charges, ...contents.releases];
}

export async function merge(into: Ledger, from: Contents): Promise<void> {
  const offered = entriesOf(from);
  if (offered.length === 0) return;
  const { limits, charges, releases } = await contentsOf(into);
  const known = new Set([...limits, ...charges, ...releases].map(identityOf));
  const missing = offered.filter((entry) => !known.has(identityOf(entry)));
  await record(into, missing);
}

/** `limit` stands in where the record has none yet. */
export async function exportText(ledger: Ledger, limit: Limit): Promise<string> {
  const contents = await contentsOf(ledger);
  if (contents.limits.length === 0) contents.limits.push({ id: newId(), ...limit, replaces: false });
  return `${entriesOf(contents)
    .map((entry) => lineOf(entry))
    .join('\n')}\n`;
}

export async function restoreText(ledger: Ledger, text: unknown): Promise<void> {
  if (typeof text !== 'string')
    throw new HomegradError('invalidOption', "restore: expects the text that export gave; use a file's text()");
  const lines = text.split('\n');
  if (typeof fieldsOf(lines.find((line) => line.trim()) ?? '')['version'] !== 'number')
    throw new HomegradError('invalidFile', 'restore: this is not a privacy budget; choose a .budget.jsonl file');
  await merge(ledger, await contentsOf({ description: 'the budget to restore', read: () => Promise.resolve(lines) }));
}
