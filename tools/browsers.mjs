// Starts the test beds: Chromium on either of two software GPU drivers, and Firefox. A missing browser is an error.

import { spawn } from 'node:child_process';
import { once } from 'node:events';

import { findBrowser, findHeadlessShell } from './setup/browsers.mjs';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
];

const DRIVERS = {
  swiftshader: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  // Only Linux has llvmpipe. Elsewhere this test bed is the machine's own GPU.
  llvmpipe: [...(process.platform === 'linux' ? ['--use-angle=gl-egl'] : []), '--ignore-gpu-blocklist', '--enable-gpu'],
};

/**
 * A Playwright browser. llvmpipe is the faster driver.
 * @param {{ driver?: keyof typeof DRIVERS, args?: string[], shell?: boolean }} options `shell` prefers the headless
 *   shell, which has the same engine and starts none of the browser's own windows and services.
 */
export async function launchChromium({ driver = 'llvmpipe', args = [], shell = false } = {}) {
  const { chromium } = await import('playwright-core');
  return chromium.launch({
    executablePath: (shell && findHeadlessShell()) || findBrowser('chromium'),
    args: [...QUIET, ...DRIVERS[driver], '--enable-unsafe-webgpu', ...args],
  });
}

/** Starts an X server with no screen, on a display number that it picks itself. */
export async function startDisplay() {
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1280x800x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const stop = () => server.kill();
  process.once('exit', stop);
  const failure = once(server, 'close').then(() => Promise.reject(new Error('Xvfb stopped before it was ready')));
  const [number] = await Promise.race([once(server.stdout, 'data'), failure]);
  return { name: `:${String(number).trim()}`, stop };
}

/** A Puppeteer browser. Headless Firefox has no WebGL, so it gets a window: on Linux, in an X server of its own. */
export async function launchFirefox() {
  const { default: puppeteer } = await import('puppeteer-core');
  const executablePath = findBrowser('firefox');
  const display = process.platform === 'linux' ? await startDisplay() : undefined;
  try {
    const browser = await puppeteer.launch({
      browser: 'firefox',
      executablePath,
      headless: false,
      env: { ...process.env, ...(display && { DISPLAY: display.name, MOZ_ENABLE_WAYLAND: '0' }) },
      extraPrefsFirefox: {
        'webgl.force-enabled': true,
        'dom.webgpu.enabled': true,
        'gfx.webgpu.ignore-blocklist': true,
      },
    });
    browser.process()?.once('exit', () => display?.stop());
    return browser;
  } catch (error) {
    display?.stop();
    throw error;
  }
}
