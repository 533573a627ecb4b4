// Runs other programs, and turns an expected failure into a message and an exit status.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';

import { root } from './files.mjs';

/** A failure whose message tells the whole story, so that it needs no stack trace. */
export class ToolError extends Error {}

/**
 * Runs a tool's body from the root of the checkout.
 * @param {() => Promise<void>} body
 */
export async function main(body) {
  process.chdir(root);
  try {
    await body();
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}

/**
 * Runs a command on this terminal, and tells whether it succeeded.
 * @param {string[]} command
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export async function run([program, ...args], options = {}) {
  try {
    const [status] = await once(spawn(program, args, { stdio: 'inherit', ...options }), 'close');
    return status === 0;
  } catch (error) {
    console.error(`Could not start ${program}: ${String(error)}`);
    return false;
  }
}

let freeCores = availableParallelism();
/** @type {((value?: unknown) => void)[]} */
const waiting = [];

/**
 * Runs `job` once a core is free.
 * @template T
 * @param {() => Promise<T>} job
 */
export async function onFreeCore(job) {
  if (freeCores > 0) freeCores--;
  else await new Promise((resolve) => waiting.push(resolve));
  try {
    return await job();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else freeCores++;
  }
}

/**
 * Runs a command, and collects what it prints.
 * @param {string[]} command
 */
export async function capture([program, ...args]) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  try {
    const [status] = await once(child, 'close');
    return { ok: status === 0, output };
  } catch (error) {
    return { ok: false, output: `Could not start ${program}: ${String(error)}\n` };
  }
}
