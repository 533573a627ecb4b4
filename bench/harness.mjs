// The browsers and servers that the suites run in.

import { readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';

import * as esbuild from 'esbuild';

import { launchChromium } from '../tools/browsers.mjs';
import { fashionMnistFolder, mnistFolder } from '../tools/datasets.mjs';
import { root } from '../tools/files.mjs';
import { serve } from '../tools/server.mjs';
import { FRAMEWORKS } from './workloads.mjs';

const SOFTWARE = /llvmpipe|softpipe|swiftshader|software|basic render/i;

/** The peers are bundled. homegrad itself loads from dist/, as it ships. @type {esbuild.BuildOptions} */
export const BUNDLING = {
  bundle: true,
  format: 'esm',
  alias: { homegrad: '/dist/index.js' },
  external: ['/dist/index.js', 'fs', 'path', 'os', 'perf_hooks', 'worker_threads'],
  tsconfigRaw: {},
  logLevel: 'error',
};

/** @typedef {Awaited<ReturnType<typeof serve>>} Server */

export class Harness {
  /** Each open page has a browser to itself, so that stopping one framework stops its GPU work and no other's. */
  #idle = /** @type {import('playwright-core').Browser[]} */ ([]);
  #busy = /** @type {Map<import('playwright-core').Page, import('playwright-core').Browser>} */ (new Map());
  #adopted = /** @type {{ close: () => Promise<void> }[]} */ ([]);

  /** @param {Server} server It gives no shared memory, so no wasm can use a second thread. @param {Server} isolated @param {boolean} tune Whether homegrad tunes its kernels. */
  constructor(server, isolated, tune) {
    this.tune = tune;
    this.server = server;
    this.isolated = isolated;
  }

  /** @param {{ fashion: boolean, tune: boolean }} needs */
  static async open({ fashion, tune }) {
    const [page, outdir] = [join(root, 'bench/page.mjs'), join(root, 'build/bench')];
    await esbuild.build({ ...BUNDLING, entryPoints: [page], outdir, splitting: true });
    const mounts = {
      '/mnist': mnistFolder(),
      ...(fashion && { '/fashion': fashionMnistFolder() }),
      '/ort': join(root, 'node_modules/onnxruntime-web/dist'),
      '/tfjs-wasm': join(root, 'bench/node_modules/@tensorflow/tfjs-backend-wasm/dist'),
    };
    return new Harness(await serve({ mounts }), await serve({ mounts, isolated: true }), tune);
  }

  /** A blank page with nothing cached or stored. It lasts until `clear`. */
  async blankPage({ isolated = false } = {}) {
    const browser = this.#idle.pop() ?? (await launchChromium({ driver: 'llvmpipe' }));
    const page = await browser.newPage();
    this.#busy.set(page, browser);
    await page.goto((isolated ? this.isolated : this.server).url);
    return page;
  }

  /** A page that has loaded page.mjs. */
  async openScript({ isolated = false } = {}) {
    const page = await this.blankPage({ isolated });
    const load = (/** @type {string} */ path) => /** @type {Promise<typeof import('./page.mjs')>} */ (import(path));
    return { page, script: await page.evaluateHandle(load, '/build/bench/page.js') };
  }

  /**
   * A framework in a page of its own. One that cannot start fails in its first round, where a run expects it.
   * @param {import('./page.mjs').Ticket} ticket @returns {Promise<import('./timing.mjs').Runner>}
   */
  async runner(ticket, name = ticket.framework) {
    const { page, script } = await this.openScript({ isolated: ticket.options?.threads !== undefined });
    const options = { tune: this.tune, ...ticket.options };
    const entry = script.evaluateHandle((module, given) => module.joinRun(given), { ...ticket, options });
    await entry.catch(() => undefined);
    return {
      name,
      round: async (steps, rewind) =>
        (await entry).evaluate((it, to) => it.round(to.steps, to.rewind), { steps, rewind }),
      stop: async () => {
        await this.#busy.get(page)?.close();
        this.#busy.delete(page);
      },
    };
  }

  /** Closes it with the harness. @template {{ close: () => Promise<void> }} T @param {T} open */
  adopt(open) {
    this.#adopted.push(open);
    return open;
  }

  /** Closes the open pages. */
  async clear() {
    for (const [page, browser] of this.#busy) {
      await page.close();
      if (browser.isConnected()) this.#idle.push(browser);
    }
    this.#busy.clear();
  }

  /** @returns {Promise<import('./report.mjs').Machine>} */
  async survey() {
    const { page, script } = await this.openScript();
    const webglDriver = await script.evaluate((module) => module.webglDriver());
    const webgpuAdapter = await script.evaluate((module) => module.webgpuAdapter());
    const browser = `Chromium ${this.#busy.get(page)?.version()}`;
    await this.clear();
    const versionOf = (/** @type {string} */ name) =>
      JSON.parse(readFileSync(join(root, 'bench/node_modules', name, 'package.json'), 'utf8')).version;
    return {
      cpu: cpus()[0]?.model ?? 'unknown',
      cores: availableParallelism(),
      browser,
      webglDriver,
      softwareDriver: SOFTWARE.test(webglDriver),
      webgpuAdapter,
      softwareAdapter: SOFTWARE.test(webgpuAdapter),
      peers: Object.fromEntries(
        Object.values(FRAMEWORKS).flatMap((peer) => (peer.package ? [[peer.title, versionOf(peer.package)]] : [])),
      ),
    };
  }

  async close() {
    const all = [...this.#idle, ...this.#busy.values(), ...this.#adopted, this.server, this.isolated];
    await Promise.all(all.map((open) => open.close()));
  }
}
