// Opens a back end. That of a GPU is loaded only when it is asked for.

import { HomegradError } from '../base/errors.js';
import type { Device } from './device.js';
import type { Target } from './program.js';
import { GpuRefusal } from './refusal.js';
import { openWasm } from './wasm/device.js';

type Backend = Target['backend'];

/** From the most to the least capable. */
export const GPU_BACKENDS: readonly Backend[] = ['webgpu', 'webgl2', 'webgl1'];

export interface DeviceOptions {
  /** wasm: the most threads to use. */
  threads?: number | 'default';
  /** A GPU: whether it must store half floats. */
  half?: boolean;
  /** A GPU: a last test, which may amend the device's target, or reject to refuse it. */
  check?: (device: Device) => Promise<void>;
}

export interface OpenedDevice {
  device: Device;
  /** Why this back end is the one in use, for people to read. */
  reason: string;
}

/** Opens a device for one model. A named back end is used, or the call rejects. `'auto'` starts on wasm. */
export async function openDevice(backend: Backend | 'auto', options: DeviceOptions = {}): Promise<OpenedDevice> {
  if (backend !== 'auto') return { device: await open(backend, true, options), reason: `${backend} was asked for` };
  const obstacles: string[] = [];
  // Only an engine without SIMD gets past wasm, and there even a software driver is better than nothing.
  for (const name of ['wasm' as const, ...gpusHere()]) {
    try {
      const device = await open(name, true, options);
      return { device, reason: name === 'wasm' ? whyWasm() : `${name} was chosen because ${obstacles.join(', and ')}` };
    } catch (error) {
      if (!(error instanceof HomegradError) || error.code === 'tooLarge') throw error;
      obstacles.push(error instanceof GpuRefusal ? error.obstacle : (error.message.split(';')[0] ?? ''));
    }
  }
  const cure = 'use Chrome 91, Firefox 89, Safari 16.4 or later';
  throw new HomegradError('backendUnavailable', `no back end works here: ${obstacles.join(', and ')}; ${cure}`);
}

function whyWasm(): string {
  if (gpusHere().length > 0) return 'wasm starts soonest; a fit that is long enough also times its step on the GPU';
  return 'WorkerGlobalScope' in globalThis
    ? "wasm was chosen because this worker has neither WebGPU nor WebGL; with worker: false, a page's model may use the page's"
    : 'wasm was chosen because WebGPU is used here only when asked for, and there is no WebGL here';
}

/** The GPU back ends that `'auto'` may try, in order. In Node, Dawn is loaded only when webgpu is named. */
export function gpusHere(): readonly Backend[] {
  const hasCanvas = typeof OffscreenCanvas !== 'undefined' || typeof document !== 'undefined';
  return hasCanvas || (typeof navigator !== 'undefined' && 'gpu' in navigator) ? GPU_BACKENDS : [];
}

/** Opens a back end for `'auto'`. It rejects with a GpuRefusal for a software driver too. */
export function openRival(backend: Backend, options: DeviceOptions = {}): Promise<Device> {
  return open(backend, false, options);
}

async function open(backend: Backend, acceptSoftware: boolean, options: DeviceOptions): Promise<Device> {
  const device = await start(backend, acceptSoftware, options);
  try {
    if (backend !== 'wasm') await options.check?.(device);
    return device;
  } catch (error) {
    device.dispose();
    throw error;
  }
}

async function start(backend: Backend, acceptSoftware: boolean, { threads, half }: DeviceOptions): Promise<Device> {
  const unfetched = (cause: unknown): never => {
    const message = `could not load the script for ${backend} (${String(cause)}); serve all of homegrad's dist folder`;
    throw new HomegradError('backendUnavailable', message, { cause });
  };
  switch (backend) {
    case 'wasm':
      return openWasm(threads);
    case 'webgl1':
    case 'webgl2':
      return (await import('./webgl/device.js').catch(unfetched)).openWebGl(backend, acceptSoftware, half);
    case 'webgpu':
      return (await import('./webgpu/device.js').catch(unfetched)).openWebGpu(acceptSoftware, half);
  }
}
