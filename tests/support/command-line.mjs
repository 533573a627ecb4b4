// Runs the built command line inside the test's process, which saves starting Node and compiling the core each time.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { root } from '../../tools/files.mjs';
import './own-state.mjs';
import { scratchFolder } from './scratch.mjs';

/** The working folder of the commands. */
export const scratch = scratchFolder();

/** The path of a file in tests/data/cases. */
export const caseFile = (name) => join(root, 'tests/data/cases', name);

let [runs, queue] = [0, Promise.resolve()];

async function runAlone(args) {
  const output = { stdout: '', stderr: '' };
  const { argv, exitCode, stdout, stderr } = process;
  const [folder, writers] = [process.cwd(), [stdout.write, stderr.write]];
  for (const [i, name] of ['stdout', 'stderr'].entries()) {
    process[name].write = (text, ...rest) => {
      // The test runner's own messages are bytes.
      if (typeof text !== 'string') return writers[i].call(process[name], text, ...rest);
      output[name] += text;
      rest.at(-1)?.();
      return true;
    };
    process[name].setMaxListeners(0);
  }
  process.setMaxListeners(0).chdir(scratch);
  const listened = process.eventNames();
  Object.assign(process, { argv: [argv[0], 'homegrad', ...args], exitCode: 0 });
  try {
    // The command runs as its script loads.
    await import(`${pathToFileURL(join(root, 'dist/cli.js')).href}?run=${++runs}`);
    return { code: process.exitCode, ...output };
  } finally {
    [stdout.write, stderr.write] = writers;
    Object.assign(process, { argv, exitCode }).chdir(folder);
    // `train` catches the signals that would end the test.
    for (const event of process.eventNames()) if (!listened.includes(event)) process.removeAllListeners(event);
  }
}

/**
 * Gives `{ code, stdout, stderr }`. Commands run one at a time, so nothing else in the test may use relative paths
 * meanwhile. For signals, pipes and servers, start a process with tests/cli/harness.mjs.
 * @example await homegrad('train', caseFile('dot.csv'), '--target', 'y');
 */
export function homegrad(...args) {
  const done = queue.then(() => runAlone(args.map(String)));
  queue = done.catch(() => undefined);
  return done;
}

async function succeed(args) {
  const result = await homegrad(...args);
  assert.equal(result.code, 0, result.stderr);
  return result;
}

/** Runs a command that must succeed, with `--json`. Gives its object, with `stderr`. */
export async function json(...args) {
  const { stdout, stderr } = await succeed([...args, '--json']);
  return { ...JSON.parse(stdout), stderr };
}

/** Runs `predict`, which must succeed. Gives each line as texts by column, and `stderr`. No cell may hold a comma. */
export async function predicted(...args) {
  const { stdout, stderr } = await succeed(['predict', ...args]);
  const [header, ...lines] = stdout
    .slice(0, -1)
    .split('\n')
    .map((line) => line.split(','));
  return { header, rows: lines.map((cells) => Object.fromEntries(header.map((name, i) => [name, cells[i]]))), stderr };
}
