// One incremental build step: a command that runs again only when it, or a file that it read, has changed.

import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { replaceFile } from '../files.mjs';
import { capture, onFreeCore } from '../process.mjs';

/**
 * @typedef {object} Step
 * @property {string} label What to print when the step runs.
 * @property {string} output
 * @property {boolean} [silent] Whether the command's own output is dropped.
 * @property {string[]} [products] Other files that the command writes by itself.
 * @property {string[]} inputs The files known in advance; the command may list more in a Make-style depfile.
 * @property {(output: string, depfile: string) => string[]} command A command that only checks need write nothing.
 */

/**
 * The prerequisites in a Make-style depfile.
 * @param {string} text
 */
export function parseDepfile(text) {
  const words = text.replace(/\\\r?\n/g, ' ').match(/(?:\\ |\S)+/g) ?? [];
  return words.slice(1).map((word) => word.replace(/\\([ #])/g, '$1').replaceAll('$$', '$'));
}

/** @param {string} path */
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? null;

/** @param {string} path */
function readIfPresent(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** @param {string} lock */
function isAbandoned(lock) {
  const owner = Number(readIfPresent(lock));
  try {
    if (owner) process.kill(owner, 0);
    return false;
  } catch {
    return true;
  }
}

/**
 * Takes a lock file, unless another build that is still running holds it.
 * @param {string} lock
 */
function tryLock(lock) {
  if (isAbandoned(lock)) rmSync(lock, { force: true });
  const claim = `${lock}.${process.pid}`;
  writeFileSync(claim, String(process.pid));
  try {
    linkSync(claim, lock);
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'EEXIST') return false;
    throw error;
  } finally {
    rmSync(claim);
  }
}

/**
 * @param {Step} step
 * @param {string} record
 */
function isFresh(step, record) {
  if (![step.output, record, ...(step.products ?? [])].every((file) => existsSync(file))) return false;
  /** @type {{ command: string, times: Record<string, number | null> }} */
  const { command, times } = JSON.parse(readFileSync(record, 'utf8'));
  return command === step.command('', '').join(' ') && Object.keys(times).every((f) => modified(f) === times[f]);
}

/**
 * @param {Step} step
 * @param {string} record
 */
async function execute(step, record) {
  const [draft, depfile] = [`${record}.draft`, `${record}.d`];
  writeFileSync(draft, '');
  const started = statSync(draft).mtimeMs;
  console.error(step.label);
  const { ok, output } = await capture(step.command(draft, depfile));
  if (!step.silent) process.stderr.write(output);
  if (ok) {
    mkdirSync(dirname(step.output), { recursive: true });
    renameSync(draft, step.output);
    // A file that changed while the command ran gets a time that matches nothing, so that the step runs again.
    const times = [...step.inputs, ...parseDepfile(readIfPresent(depfile))].map((file) => {
      const time = modified(file);
      return [file, time !== null && time > started && time <= Date.now() ? -1 : time];
    });
    replaceFile(record, JSON.stringify({ command: step.command('', '').join(' '), times: Object.fromEntries(times) }));
  }
  for (const file of [draft, depfile]) rmSync(file, { force: true });
  return ok;
}

/**
 * Brings a step's output up to date, and tells whether that worked. Builds that run at once share the work.
 * @param {Step} step
 */
export async function update(step) {
  const record = `build/steps/${step.output}.json`;
  const lock = `${record}.lock`;
  mkdirSync(dirname(record), { recursive: true });
  while (!isFresh(step, record)) {
    const ok = await onFreeCore(async () => {
      if (!tryLock(lock)) return undefined;
      try {
        return isFresh(step, record) || (await execute(step, record));
      } finally {
        rmSync(lock, { force: true });
      }
    });
    if (ok !== undefined) return ok;
    await sleep(200);
  }
  return true;
}
