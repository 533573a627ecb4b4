// The browsers, and pages that remember their errors.

import { launchChromium as launch } from '../../tools/browsers.mjs';
import { FULL } from './extent.mjs';

export { launchFirefox } from '../../tools/browsers.mjs';

// A short test runs each shader a few times, so it is quicker if llvmpipe does not optimise the machine code.
if (!FULL) process.env.GALLIVM_PERF ??= 'nopt';

/** WebGL and WebGPU run on the chosen driver. The page is painted without it, which a software GPU makes far cheaper. */
export const launchChromium = ({ args = [], ...options } = {}) =>
  launch({ shell: true, args: ['--disable-gpu-compositing', ...args], ...options });

/** Opens `url` in a new tab of either browser. `page.errors` collects uncaught exceptions and console errors. */
export async function openPage(browser, url) {
  const page = await browser.newPage();
  page.errors = [];
  page.on('pageerror', (error) => page.errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && page.errors.push(message.text()));
  await page.goto(url);
  return page;
}
