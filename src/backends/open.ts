// Opens a back end. Each is loaded only when it is asked for.

import type { Device } from './device.js';
import type { Target } from './program.js';

type Backend = Target['backend'];

export interface DeviceOptions {
  /** wasm: the most threads to use. */
  threads?: number | 'default';
  /** A GPU: whether it must store half floats. */
  half?: boolean;
}

export interface OpenedDevice {
  device: Device;
  /** Why this back end is the one in use, for people to read. */
  reason: string;
}

/** Opens a device for one model. A named back end is used, or the call rejects. `'auto'` starts on wasm. */
export async function openDevice(backend: Backend | 'auto', options: DeviceOptions = {}): Promise<OpenedDevice> {
  if (backend !== 'auto') return { device: await open(backend, true, options), reason: `${backend} was asked for` };
  const reason =
    gpusHere().length > 0
      ? 'wasm starts soonest; a fit that is long enough also times its step on the GPU'
      : 'wasm was chosen because WebGPU is used here only when asked for, and there is no WebGL here';
  return { device: await open('wasm', true, options), reason };
}

/** The GPU back ends that `'auto'` may try, in order. In Node, Dawn is loaded only when webgpu is named. */
export function gpusHere(): Backend[] {
  const hasCanvas = typeof OffscreenCanvas !== 'undefined' || typeof document !== 'undefined';
  if (hasCanvas) return ['webgpu', 'webgl2', 'webgl1'];
  return typeof navigator !== 'undefined' && 'gpu' in navigator ? ['webgpu'] : [];
}

/** Opens a back end for `'auto'`. It rejects with a GpuRefusal for a software driver too. */
export function openRival(backend: Backend, options: DeviceOptions = {}): Promise<Device> {
  return open(backend, false, options);
}

async function open(backend: Backend, acceptSoftware: boolean, { threads, half }: DeviceOptions): Promise<Device> {
  switch (backend) {
    case 'wasm':
      return (await import('./wasm/device.js')).openWasm(threads);
    case 'webgl1':
    case 'webgl2':
      return (await import('./webgl/device.js')).openWebGl(backend, acceptSoftware, half);
    case 'webgpu':
      return (await import('./webgpu/device.js')).openWebGpu(acceptSoftware, half);
  }
}
