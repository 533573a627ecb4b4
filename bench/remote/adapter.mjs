// Names the WebGPU adapter that the frameworks get.

import { isSoftwareDriver } from '../../src/backends/refusal.js';

/** @returns {Promise<{ name: string, software: boolean } | undefined>} */
export async function findAdapter() {
  const info = (await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' }))?.info;
  if (!info) return undefined;
  const name = [info.vendor, info.architecture, info.device, info.description].filter(Boolean).join(' ');
  return { name: name || 'an unnamed adapter', software: Boolean(info.isFallbackAdapter) || isSoftwareDriver(name) };
}
