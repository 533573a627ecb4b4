// Runs the same checks on a back end in Node, in Chromium and in Firefox.

import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

import wabt from 'wabt';

import { bundle, serve } from '../support/server.mjs';
import { launchChromium, launchFirefox, openPage } from '../support/browsers.mjs';

/** Imports a TypeScript module, named from the root of the checkout, into Node. */
export async function importSource(path) {
  const url = new URL(`../../${path}`, import.meta.url);
  // Packages are found from the module's own address, which a data URL lacks.
  const text = (await bundle(fileURLToPath(url))).replaceAll('import.meta.url', JSON.stringify(url));
  return import(`data:text/javascript;base64,${Buffer.from(text).toString('base64')}`);
}

export const chromiumBed = (options) => browserBed(() => launchChromium(options));
export const firefoxBed = () => browserBed(launchFirefox);

/** A server for the checkout and a browser, which start with the first page. */
function browserBed(launch) {
  let started;
  const start = () => (started ??= Promise.all([serve(), launch()]));
  return {
    /** Gives `use` a blank page of the checkout, and closes it afterwards. */
    async withPage(use) {
      const [server, browser] = await start();
      const page = await openPage(browser, server.url);
      try {
        return await use(page, server);
      } finally {
        await page.close();
      }
    },
    async close() {
      if (started) await Promise.all((await started).map((part) => part.close()));
    },
  };
}

/** The bytes of kernels.wat, as a plain array that can be sent to a page. */
export async function assembleKernels() {
  const text = await readFile(new URL('kernels.wat', import.meta.url), 'utf8');
  return [...(await wabt()).parseWat('kernels.wat', text).toBinary({}).buffer];
}

/** Gives a page `openDevice`, and `openTools(backend)`, which resolves with the tools of programs.mjs for a new device. */
export async function installTools(page) {
  await page.evaluate(
    async (kernels) => {
      const { openDevice } = await import('/src/backends/open.ts');
      const { toolsFor } = await import('/tests/backends/programs.mjs');
      Object.assign(globalThis, {
        openDevice,
        openTools: async (backend) => toolsFor((await openDevice(backend)).device, kernels),
      });
    },
    await assembleKernels(),
  );
}
