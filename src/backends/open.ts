// Opens a back end by name, or chooses one. Each is loaded only when it is asked for.

import type { Device } from './device.js';
import type { Target } from './program.js';
import { GpuRefusal } from './refusal.js';

export interface OpenedDevice {
  device: Device;
  /** Why this back end is the one in use, for people to read. */
  reason: string;
}

/** Opens a device for one model. A named back end is used, or the call rejects; only `'auto'` falls back. */
export async function openDevice(backend: Target['backend'] | 'auto', threads?: number | 'default'): Promise<OpenedDevice> {
  if (backend === 'auto') return choose(threads);
  return { device: await open(backend, true, threads), reason: `${backend} was asked for` };
}

async function open(backend: Target['backend'], acceptSoftware: boolean, threads?: number | 'default'): Promise<Device> {
  switch (backend) {
    case 'wasm':
      return (await import('./wasm/device.js')).openWasm(threads);
    case 'webgl1':
    case 'webgl2':
      return (await import('./webgl/device.js')).openWebGl(backend, acceptSoftware);
    case 'webgpu':
      return (await import('./webgpu/device.js')).openWebGpu(acceptSoftware);
  }
}

async function choose(threads?: number | 'default'): Promise<OpenedDevice> {
  const obstacles = new Set<string>();
  const hasCanvas = typeof OffscreenCanvas !== 'undefined' || typeof document !== 'undefined';
  const candidates: Target['backend'][] = [];
  // In Node, Dawn is loaded only when webgpu is asked for by name.
  if (typeof navigator !== 'undefined' && 'gpu' in navigator) candidates.push('webgpu');
  else obstacles.add(hasCanvas ? 'there is no WebGPU here' : 'WebGPU is used here only when asked for');
  if (hasCanvas) candidates.push('webgl2', 'webgl1');
  else obstacles.add('there is no WebGL here');
  for (const backend of candidates) {
    try {
      const device = await open(backend, false);
      const verdict = `${backend} passed its probe on ${device.description}`;
      return { device, reason: [...obstacles, verdict].join('; ') };
    } catch (error) {
      if (!(error instanceof GpuRefusal)) throw error;
      obstacles.add(error.obstacle);
      if (error.software) break;
    }
  }
  return { device: await open('wasm', true, threads), reason: `wasm was chosen because ${[...obstacles].join(', and ')}` };
}
