// Runs clang-tidy with the flags that the native preset gives each file.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

import { buildPreset } from '../build/cmake.mjs';
import { capture, onFreeCore, ToolError } from '../process.mjs';
import { llvmTool } from '../setup/toolchain.mjs';
import { batchesOf } from './batches.mjs';

/** @typedef {{ directory: string, command: string, file: string }} Entry Of compile_commands.json. */

/**
 * Runs clang-tidy on one translation unit that includes all the files, and that is compiled as the first of them is.
 * @param {string} program
 * @param {Entry[]} entries
 */
async function checkTogether(program, entries) {
  const folder = mkdtempSync('build/tidy-');
  try {
    const [first] = entries;
    const file = entries.length > 1 ? resolve(folder, 'batch.cpp') : first.file;
    writeFileSync(`${folder}/batch.cpp`, entries.map((entry) => `#include "${entry.file}"\n`).join(''));
    const command = first.command.replace(first.file, () => file);
    writeFileSync(`${folder}/compile_commands.json`, JSON.stringify([{ ...first, command, file }]));
    const flags = ['--quiet', '--config-file=.clang-tidy', '--extra-arg=-fno-caret-diagnostics'];
    return await capture([program, ...flags, '-p', folder, file]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * A batch that does not compile may only have files that clash, so then each half is judged alone.
 * @param {string} program
 * @param {Entry[]} entries
 * @returns {Promise<boolean>}
 */
async function check(program, entries) {
  const { ok, output } = await onFreeCore(() => checkTogether(program, entries));
  if (ok || entries.length === 1 || !output.includes('[clang-diagnostic-')) {
    process.stderr.write(output);
    return ok;
  }
  const middle = entries.length >> 1;
  const halves = [entries.slice(0, middle), entries.slice(middle)];
  return (await Promise.all(halves.map((half) => check(program, half)))).every(Boolean);
}

/**
 * Tells whether every file passes.
 * @param {string[]} sources
 */
export async function tidy(sources) {
  if (sources.length === 0) return true;
  const program = await llvmTool('clang-tidy');
  await buildPreset('native', ['standard_headers', 'testing_headers']);
  /** @type {Entry[]} */
  const database = JSON.parse(readFileSync('build/native/compile_commands.json', 'utf8'));
  const entryOf = (/** @type {string} */ source) => {
    const entry = database.find(({ file }) => resolve(file) === resolve(source));
    if (entry) return entry;
    throw new ToolError(`No CMake target has ${source}. CONTRIBUTING.md says how a C++ file must be named.`);
  };
  const flagsOf = (/** @type {string} */ source) => entryOf(source).command.split(' -o ')[0];
  const alike = Array.from(new Set(sources.map(flagsOf)), (flags) => sources.filter((s) => flagsOf(s) === flags));
  const results = alike.flatMap(batchesOf).map((batch) => check(program, batch.map(entryOf)));
  return (await Promise.all(results)).every(Boolean);
}
