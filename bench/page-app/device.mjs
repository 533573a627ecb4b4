// Finds out what the device is, and which back ends it has.

import { isSoftwareDriver } from '../../src/backends/refusal.js';
import { findAdapter } from '../remote/adapter.mjs';

/** @typedef {{ name: string, software: boolean }} Driver */
/** @typedef {{ browser: string, cores: number, drivers: Record<string, Driver | undefined> }} Device */

/** In this order, since most browsers also claim to be those further on. */
const BROWSERS = { Edge: 'Edg\\w*', Opera: 'OPR', Firefox: 'Firefox|FxiOS', Chrome: 'Chrome|CriOS', Safari: 'Version' };
const SYSTEMS = {
  Android: 'Android',
  iOS: 'iPhone|iPad',
  ChromeOS: 'CrOS',
  macOS: 'Macintosh',
  Windows: 'Windows',
  Linux: 'Linux',
};

/** @param {string} agent */
function browserOf(agent) {
  const system = Object.entries(SYSTEMS).find(([, mark]) => new RegExp(mark).test(agent))?.[0];
  for (const [name, mark] of Object.entries(BROWSERS)) {
    const version = new RegExp(`(?:${mark})/(\\d+)`).exec(agent)?.[1];
    if (version && system) return `${name} ${version} on ${system}`;
  }
  return agent;
}

/** On an OffscreenCanvas, because the frameworks run in workers. @param {'webgl' | 'webgl2'} version */
function webglDriver(version) {
  if (typeof OffscreenCanvas === 'undefined') return undefined;
  const gl = new OffscreenCanvas(1, 1).getContext(/** @type {'webgl'} */ (version), {
    powerPreference: 'high-performance',
  });
  if (!gl) return undefined;
  const name = String(
    gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER),
  );
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return { name, software: isSoftwareDriver(name) };
}

/** @returns {Promise<Device>} */
export async function surveyDevice() {
  /** @param {() => Promise<Driver | undefined>} find */
  const orNone = (find) => find().catch(() => undefined);
  return {
    browser: browserOf(navigator.userAgent),
    cores: navigator.hardwareConcurrency,
    drivers: {
      wasm: { name: 'One thread for every library', software: false },
      webgpu: await orNone(findAdapter),
      webgl2: await orNone(async () => webglDriver('webgl2')),
      webgl1: await orNone(async () => webglDriver('webgl')),
    },
  };
}
