// A real Flower deployment on loopback: a SuperLink, its SuperNodes, and runs of integrations/flower.

import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';

import { root } from '../files.mjs';
import { ToolError } from '../process.mjs';
import { FLOWER_PACKAGES, installPythonPackages } from '../setup/python.mjs';
import { flowerEnvironment, Program } from './programs.mjs';

const HOST = '127.0.0.1';
const CONNECTION = 'loopback';

/** @typedef {Record<string, string | number>} Settings */
/** @typedef {{ authority: string, cert: string, key: string }} Tls The paths of PEM files. */

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/** JSON's strings and numbers are TOML's too. @param {Settings} settings */
const toToml = (settings) => Object.entries(settings).map(([name, value]) => `${name}=${JSON.stringify(value)}`);

export class Deployment {
  /** @type {Program[]} */
  #started = [];
  #programs;
  #folder;
  #tls;
  /** The SuperLink's. */
  port = 0;

  /**
   * Installs Flower if need be, and starts nothing.
   * @param {string} folder Where everything is written.
   * @param {Tls} [tls] With it, the SuperLink also takes only the SuperNodes that are registered.
   */
  static async prepare(folder, tls) {
    return new Deployment(await installPythonPackages(FLOWER_PACKAGES), folder, tls);
  }

  /** @param {string} programs @param {string} folder @param {Tls} [tls] */
  constructor(programs, folder, tls) {
    this.#programs = programs;
    this.#folder = folder;
    this.#tls = tls;
  }

  /** @param {string} home @param {string[]} command @param {(text: string) => void} [onOutput] */
  #start(home, [name, ...args], onOutput) {
    const cwd = join(this.#folder, home);
    mkdirSync(cwd, { recursive: true });
    const env = flowerEnvironment(this.#programs, cwd);
    const program = new Program([join(this.#programs, name), ...args], { cwd, env, onOutput });
    this.#started.push(program);
    return program;
  }

  async startSuperLink() {
    this.port = await freePort();
    const tls = this.#tls;
    const security = tls
      ? [
          `--ssl-ca-certfile=${tls.authority}`,
          `--ssl-certfile=${tls.cert}`,
          `--ssl-keyfile=${tls.key}`,
          '--enable-supernode-auth',
        ]
      : ['--insecure'];
    const link = this.#start('superlink', ['flower-superlink', `--host=${HOST}`, `--port=${this.port}`, ...security]);
    const trust = tls ? toToml({ 'root-certificates': tls.authority }) : ['insecure=true'];
    const config = [`[superlink.${CONNECTION}]`, ...toToml({ address: `${HOST}:${this.port}` }), ...trust, ''];
    mkdirSync(join(this.#folder, 'cli'), { recursive: true });
    writeFileSync(join(this.#folder, 'cli/config.toml'), config.join('\n'));
    if (!(await link.prints(/Uvicorn running on/))) throw new ToolError(`The SuperLink did not start:\n${link.output}`);
    return link;
  }

  /**
   * Resolves once the SuperLink has taken it.
   * @param {Settings} settings Its node config.
   * @param {{ key?: string, port?: number }} options Its private key, and a port to use in place of the SuperLink's.
   */
  async startSuperNode(settings, { key, port = this.port } = {}) {
    const own = await freePort();
    const node = this.#start(`supernode-${own}`, [
      ...['flower-supernode', `--superlink=${HOST}:${port}`, `--host=${HOST}`, `--port=${own}`],
      `--node-config=${toToml(settings).join(' ')}`,
      this.#tls ? `--root-certificates=${this.#tls.authority}` : '--insecure',
      ...(key ? [`--auth-supernode-private-key=${key}`] : []),
    ]);
    if (!(await node.prints(/SuperNode ID/))) throw new ToolError(`A SuperNode did not start:\n${node.output}`);
    return node;
  }

  /** @param {string[]} args @param {(text: string) => void} [onOutput] */
  async #command(args, onOutput) {
    const program = this.#start('cli', ['flwr', ...args], onOutput);
    if (!(await program.ended)) throw new ToolError(`flwr ${args[0]} failed:\n${program.output}`);
    return program.output;
  }

  /** @param {string} publicKey */
  async register(publicKey) {
    await this.#command(['supernode', 'register', publicKey, CONNECTION]);
  }

  /**
   * Runs an app to its end, and gives the ServerApp's log. A run that fails says so only there.
   * @param {Settings} settings Its run config.
   * @param {{ app?: string, onOutput?: (text: string) => void }} options
   */
  run(settings, { app = join(root, 'integrations/flower'), onOutput } = {}) {
    const file = join(this.#folder, 'cli/run.toml');
    writeFileSync(file, toToml(settings).join('\n'));
    return this.#command(['run', app, CONNECTION, '--stream', `--run-config=${file}`], onOutput);
  }

  async close() {
    await Promise.all(this.#started.map((program) => program.stop()));
  }
}
