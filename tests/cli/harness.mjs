// Runs the built command in a scratch folder that holds a slice of MNIST.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';

import { root } from '../../tools/files.mjs';
import { idxFile } from '../data/idx-file.mjs';
import { mnistFolder, readDigits } from '../support/datasets.mjs';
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
