// Finds or installs the browsers and software GPU drivers that the tests and the benchmark run on.

import { aptAdvice, installPackages } from './apt.mjs';
import { missing } from './missing.mjs';
import { thisSystem } from './system.mjs';

/** @typedef {import('./system.mjs').System} System */

const BROWSERS = {
  chromium: {
    setting: 'CHROMIUM_PATH',
    programs: ['chromium', 'chromium-browser', 'google-chrome'],
    places: [
      '/Applications/Chromium.app/Contents/MacOS/Chromium',
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      'C:/Program Files/Google/Chrome/Application/chrome.exe',
    ],
    debianPackage: 'chromium',
  },
  firefox: {
    setting: 'FIREFOX_PATH',
    programs: ['firefox-esr', 'firefox'],
    places: ['/Applications/Firefox.app/Contents/MacOS/firefox', 'C:/Program Files/Mozilla Firefox/firefox.exe'],
    debianPackage: 'firefox-esr',
  },
};
const HEADLESS_SHELL = 'chromium-headless-shell';
export const DRIVER_PACKAGES = ['libegl1', 'libgl1', 'libgles2', 'libgl1-mesa-dri', 'mesa-vulkan-drivers', 'xvfb'];

/**
 * @param {keyof typeof BROWSERS} name
 * @param {System} system
 */
function locate(name, system) {
  const { setting, programs, places } = BROWSERS[name];
  const chosen = system.env[setting];
  if (chosen && !system.exists(chosen)) {
    throw missing(`${setting} is ${chosen}, which does not exist.`, [`correct ${setting}`, 'unset it']);
  }
  return [chosen, ...programs.map(system.which), ...places].find((path) => path && system.exists(path));
}

/**
 * The path of a browser's program.
 * @param {keyof typeof BROWSERS} name
 * @param {System} system
 */
export function findBrowser(name, system = thisSystem) {
  const path = locate(name, system);
  if (path) return path;
  const { setting, debianPackage } = BROWSERS[name];
  throw missing(`The browser ${name} is missing.`, [
    ...aptAdvice(system, [debianPackage]),
    `install ${name}, and set ${setting} to its program if that is not on the PATH`,
  ]);
}

/**
 * Chromium's headless shell, if it is installed and no other Chromium has been chosen.
 * @param {System} system
 */
export const findHeadlessShell = (system = thisSystem) =>
  system.env.CHROMIUM_PATH ? undefined : system.which(HEADLESS_SHELL);

/**
 * Makes sure that the named browsers can run without a screen or a GPU.
 * @param {(keyof typeof BROWSERS)[]} names
 * @param {System} system
 */
export async function installBrowsers(names, system = thisSystem) {
  const absent = names.filter((name) => !locate(name, system)).map((name) => BROWSERS[name].debianPackage);
  await installPackages(system, [...DRIVER_PACKAGES, ...absent]);
  // It only saves time, so the tests go on where it cannot be had.
  if (names.includes('chromium') && !system.env.CHROMIUM_PATH) await installPackages(system, [HEADLESS_SHELL]);
  for (const name of names) findBrowser(name, system);
  if (system.platform === 'linux' && names.includes('firefox') && !system.which('Xvfb')) {
    throw missing('Firefox has WebGL only in a window, and Xvfb is missing.', [
      ...aptAdvice(system, DRIVER_PACKAGES),
      "install Xvfb and Mesa's EGL, OpenGL ES and llvmpipe drivers",
    ]);
  }
}
