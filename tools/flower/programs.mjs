// Runs Flower's programs so that they call nobody, keep their state in one folder, and end with this process.

import { spawn, spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const KEPT_OUTPUT = 2 ** 20;
const HAS_GROUPS = process.platform !== 'win32';

/**
 * @param {string} programs The folder of the Python environment's programs.
 * @param {string} home What Flower uses in place of ~/.flwr.
 */
export function flowerEnvironment(programs, home) {
  // The user's own settings could name another SuperLink, and a proxy would be asked for loopback too.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(FLWR_.*|PATH|.*_PROXY)$/i.test(name));
  return {
    ...Object.fromEntries(inherited),
    // Flower's programs start each other by name.
    PATH: `${programs}${delimiter}${process.env.PATH}`,
    FLWR_HOME: home,
    FLWR_TELEMETRY_ENABLED: '0',
    FLWR_DISABLE_UPDATE_CHECK: '1',
    FLWR_DISABLE_RUNTIME_DEPENDENCY_INSTALLATION: '1',
    FLWR_SUPEREXEC_TASK_POLL_INTERVAL: '0.25',
    // Each message starts a Python, which takes seconds without the bytecode of the one before.
    PYTHONDONTWRITEBYTECODE: '',
    PYTHONPYCACHEPREFIX: join(programs, '../bytecode'),
    PYTHONUNBUFFERED: '1',
    PYTHONUTF8: '1',
    NO_COLOR: '1',
  };
}

/**
 * Kills a group's leader and its descendants. The SuperLink gives its SuperExec a group of its own. Where there is no
 * `ps`, or no groups, Flower's children notice within seconds that their parent is gone.
 * @param {number} leader
 */
function killFamily(leader) {
  const listed = HAS_GROUPS && spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout;
  const processes = (listed || '').split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set([leader]);
  for (const member of family) for (const [pid, parent] of processes) if (parent === member) family.add(pid);
  for (const pid of family) {
    try {
      process.kill(HAS_GROUPS ? -pid : pid, 'SIGKILL');
    } catch {
      // It leads no group, or has just ended.
    }
  }
}

/** A program, with all that it starts. */
export class Program {
  /** The end of what it has printed. */
  output = '';
  isRunning = true;
  #child;
  #kill = () => {
    if (this.#child.pid && this.isRunning) killFamily(this.#child.pid);
  };

  /**
   * @param {string[]} command
   * @param {{ cwd: string, env: NodeJS.ProcessEnv, onOutput?: (text: string) => void }} options
   */
  constructor([program, ...args], { cwd, env, onOutput }) {
    const child = spawn(program, args, { cwd, env, detached: HAS_GROUPS, stdio: ['ignore', 'pipe', 'pipe'] });
    this.#child = child;
    process.prependOnceListener('exit', this.#kill);
    const note = (/** @type {string} */ text) => {
      this.output = (this.output + text).slice(-KEPT_OUTPUT);
      onOutput?.(text);
    };
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', note);
    child.on('error', (error) => note(`${String(error)}\n`));
    // What it started holds its pipes open.
    child.once('exit', this.#kill);
    /** Whether it succeeded. @type {Promise<boolean>} */
    this.ended = new Promise((resolve) => child.once('close', (status) => resolve(status === 0)));
    void this.ended.then(() => {
      this.isRunning = false;
      process.off('exit', this.#kill);
    });
  }

  /**
   * Waits until it has printed something, and tells whether it did so before it ended.
   * @param {RegExp} pattern
   */
  async prints(pattern) {
    while (this.isRunning && !pattern.test(this.output)) await sleep(50);
    return pattern.test(this.output);
  }

  /** Nothing that these programs hold is worth a graceful end. */
  async stop() {
    this.#kill();
    await this.ended;
  }
}
