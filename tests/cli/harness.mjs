// Runs the built command in a scratch folder that holds a slice of MNIST.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';

import { root } from '../../tools/files.mjs';
import { idxFile } from '../data/idx-file.mjs';
import { mnistFolder, readDigits } from '../support/datasets.mjs';
import '../support/own-state.mjs';
import { scratchFolder } from '../support/scratch.mjs';

export const scratch = scratchFolder();

/** Writes files into the scratch folder, and gzips those whose names say so. */
export function write(files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(scratch, name)), { recursive: true });
    writeFileSync(join(scratch, name), name.endsWith('.gz') ? gzipSync(contents) : contents);
  }
}

export function digits(part, rows) {
  const { x, y } = readDigits(mnistFolder(), part, rows);
  return { images: idxFile('uint8', [rows, 28, 28], x.data), labels: idxFile('uint8', [rows], y.data), y: y.data };
}

/** Starts the command. `done` gives its exit code and its output. */
export function start(line, nodeOptions = []) {
  const args = [...nodeOptions, join(root, 'dist/cli.js'), ...line.split(' ').filter(Boolean)];
  const child = spawn(process.execPath, args, { cwd: scratch });
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  return { child, done: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

export const homegrad = (line, nodeOptions) => start(line, nodeOptions).done;

/** Node's options that make `train` run the statement `action` once, as it tells of its third epoch. */
export function atThirdEpoch(action) {
  const script = `import fs from 'node:fs';
    const write = process.stderr.write.bind(process.stderr);
    process.stderr.write = (text) => {
      if (/epoch +3\\//.test(text)) ${action};
      return write(text);
    };`;
  return ['--import', `data:text/javascript,${encodeURIComponent(script)}`];
}

export const bytesOf = (name) => readFileSync(join(scratch, name));

export const sample = (name) => readFileSync(new URL(`./samples/${name}`, import.meta.url));

/** Runs a command that must succeed, with `--json`. */
export async function json(line, nodeOptions) {
  const { code, stdout, stderr } = await homegrad(`${line} --json`, nodeOptions);
  assert.equal(code, 0, stderr);
  return { ...JSON.parse(stdout), stderr };
}
