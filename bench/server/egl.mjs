// Drives the native replay: asks it about the driver, and has it check and time a recording.

import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** The most that src/backends/webgl/probe.ts gives the compiler. */
const [MAX_INPUTS, MAX_OUTPUTS] = [32, 8];

/**
 * @typedef {object} EglDriver
 * @property {number} device
 * @property {number} devices
 * @property {string} renderer
 * @property {string} version
 * @property {boolean} software
 * @property {number} textureUnits
 * @property {number} textureSize
 * @property {number} drawBuffers
 * @property {boolean} drawBuffersInWebgl1
 */

/** @param {string} program @param {(string | number)[]} args */
async function ask(program, args) {
  const { stdout } = await promisify(execFile)(program, args.map(String)).catch((error) => {
    // Drivers print their warnings before the program's own last line.
    const said = error.stderr?.trim().split('\n').slice(-3).join(' ');
    throw new Error(error.signal ? `the replay was ended by ${error.signal}` : said || error.message);
  });
  return JSON.parse(stdout.trim().split('\n').at(-1) ?? '');
}

/** With no `device`, the first that is hardware. @param {string} program @param {number} [device] @returns {Promise<EglDriver>} */
export const findEglDriver = (program, device) => ask(program, device === undefined ? [] : ['--device', device]);

/** @param {EglDriver} driver @param {'webgl1' | 'webgl2'} backend @returns {import('../../src/backends/program.js').Target} */
export const targetOf = (driver, backend) => ({
  backend,
  maxInputs: Math.min(MAX_INPUTS, driver.textureUnits),
  maxOutputs: backend === 'webgl1' && !driver.drawBuffersInWebgl1 ? 1 : Math.min(MAX_OUTPUTS, driver.drawBuffers),
  maxTextureSize: driver.textureSize,
  software: driver.software,
});

/**
 * Rejects unless the first losses are the recorded ones. `rounds` are milliseconds per step.
 * @param {string} program @param {EglDriver} driver @param {Uint8Array} recording
 * @param {{ rounds: number, roundMs: number }} length
 * @returns {Promise<{ losses: number[], rounds: number[] }>}
 */
export async function replay(program, { device }, recording, { rounds, roundMs }) {
  const folder = await mkdtemp(join(tmpdir(), 'homegrad-replay-'));
  try {
    const file = join(folder, 'recording');
    await writeFile(file, recording);
    return await ask(program, ['--device', device, '--rounds', rounds, '--round-ms', roundMs, file]);
  } finally {
    await rm(folder, { recursive: true });
  }
}
