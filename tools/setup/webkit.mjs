// Finds or installs WebKitGTK's WebDriver server, which brings its browser with it.

import { aptAdvice, installPackages } from './apt.mjs';
import { DRIVER_PACKAGES } from './browsers.mjs';
import { missing } from './missing.mjs';
import { thisSystem } from './system.mjs';

const PACKAGES = ['webkit2gtk-driver', ...DRIVER_PACKAGES];

/**
 * The path of the server's program.
 * @param {import('./system.mjs').System} system
 */
export async function installWebKit(system = thisSystem) {
  await installPackages(system, PACKAGES);
  const path = system.which('WebKitWebDriver');
  if (path && system.which('Xvfb')) return path;
  throw missing('WebKitWebDriver or Xvfb is missing.', [
    ...aptAdvice(system, PACKAGES),
    'on Linux, install WebKitGTK with its WebDriver server and MiniBrowser, Mesa and Xvfb',
  ]);
}
