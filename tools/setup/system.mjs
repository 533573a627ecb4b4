// The machine, as the set-up sees it. Tests pass a stand-in for it.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { run } from '../process.mjs';
import { download } from './download.mjs';

/**
 * @typedef {object} System
 * @property {string} platform
 * @property {string} arch
 * @property {Record<string, string | undefined>} env
 * @property {boolean} isRoot
 * @property {boolean} interactive Whether someone is there to type a password.
 * @property {(path: string) => boolean} exists
 * @property {(program: string) => string | undefined} which
 * @property {(command: string[]) => { ok: boolean, output: string }} ask Runs a command quietly.
 * @property {(command: string[]) => Promise<boolean>} run Runs a command in view of the user.
 * @property {typeof download} download
 */

/** @type {System} */
export const thisSystem = {
  platform: process.platform,
  arch: process.arch,
  env: process.env,
  isRoot: process.getuid?.() === 0,
  interactive: Boolean(process.stdin.isTTY),
  exists: existsSync,
  which(program) {
    const name = process.platform === 'win32' ? `${program}.exe` : program;
    const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
    return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
  },
  ask([program, ...args]) {
    const { status, stdout } = spawnSync(program, args, { encoding: 'utf8' });
    return { ok: status === 0, output: stdout ?? '' };
  },
  run(command) {
    console.error(`$ ${command.join(' ')}`);
    // Standard output stays free for whoever asked for the build, such as `npm pack --json`.
    return run(command, { stdio: ['inherit', 2, 2] });
  },
  download,
};
