// One GPUDevice with the default limits, shared by the models of a thread: what it is, and whether it is still there.

import { HomegradError } from '../../base/errors.js';
import type { Target } from '../program.js';
import { GpuRefusal, isSoftwareDriver } from '../refusal.js';
import { until } from '../tasks.js';
import { findWebGpu } from './entry.js';
import { Pipelines } from './pipelines.js';
import { StagingPool } from './staging.js';

/** WebGPU's defaults, which every adapter has. Holding to them makes the kernels the same on all. */
const STORAGE_BUFFERS = 8;
const BINDING_BYTES = 128 * 2 ** 20;

/** An allocation that fails also makes the calls that use it invalid, so lack of memory is looked at first. */
const ERROR_KINDS: GPUErrorFilter[] = ['out-of-memory', 'internal', 'validation'];

export interface Fault {
  kind: GPUErrorFilter;
  message: string;
}

export interface Adapter {
  handle: GPUAdapter;
  description: string;
  software: boolean;
}

export async function requestAdapter(): Promise<Adapter> {
  const entry = await findWebGpu();
  const handle = await entry.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null);
  if (!handle) throw new GpuRefusal('webgpu found no adapter here');
  // Early versions have no `info`, and keep the flag on the adapter.
  const { info, isFallbackAdapter } = handle as { info?: Partial<GPUAdapterInfo>; isFallbackAdapter?: boolean };
  const names = [info?.vendor, info?.architecture, info?.device].filter(Boolean).join(' ');
  const software = Boolean(info?.isFallbackAdapter ?? isFallbackAdapter);
  const description = names || info?.description || `an unnamed ${software ? 'fallback ' : ''}adapter`;
  return { handle, description, software: software || isSoftwareDriver(`${names} ${info?.description ?? ''}`) };
}

export class Gpu {
  readonly description: string;
  readonly target: Target & { maxBufferBytes: number; software: boolean };
  readonly pipelines: Pipelines;
  readonly staging: StagingPool;
  private failure: string | undefined;

  constructor(
    readonly device: GPUDevice,
    { description, software }: Adapter,
  ) {
    const { limits } = device;
    const bindings = Math.min(STORAGE_BUFFERS, limits.maxStorageBuffersPerShaderStage);
    this.description = description;
    this.target = {
      backend: 'webgpu',
      maxInputs: bindings,
      maxOutputs: Math.floor(bindings / 2),
      maxBufferBytes: Math.min(BINDING_BYTES, limits.maxStorageBufferBindingSize, limits.maxBufferSize),
      software,
    };
    this.pipelines = new Pipelines(device);
    this.staging = new StagingPool(device);
    void device.lost.then(
      ({ message }) => (this.failure ??= `its device was lost${message && ` (${message.trim()})`}`),
    );
  }

  get lost(): boolean {
    return this.failure !== undefined;
  }

  requireAlive(): void {
    if (this.failure !== undefined) throw this.lose(this.failure);
  }

  /** Gives the device up, for every model, and returns the error to throw. */
  lose(why: string): HomegradError {
    this.failure ??= why;
    return new HomegradError('deviceLost', `webgpu stopped because ${this.failure}; try again`);
  }

  /** Makes the calls of `work` now. A call that fails throws nothing and does nothing; `fault` tells of it later. */
  watch<T>(work: () => T): { value: T; fault: Promise<Fault | undefined> } {
    const { device } = this;
    for (const kind of ERROR_KINDS.toReversed()) device.pushErrorScope(kind);
    let value: T;
    let errors: Promise<GPUError | null>[];
    try {
      value = work();
    } finally {
      // Some browsers reject once the device is lost, which the read-back finds out.
      errors = ERROR_KINDS.map(() => device.popErrorScope().catch(() => null));
    }
    const fault = Promise.all(errors).then(
      (found) => ERROR_KINDS.flatMap((kind, i) => (found[i] ? [{ kind, message: found[i].message }] : []))[0],
    );
    return { value, fault };
  }

  /** Firefox looks for finished work only every 100 ms, and at each submit. Empty submits make it look sooner. */
  async hasten(mapping: Promise<unknown>): Promise<void> {
    if (typeof navigator === 'undefined' || !navigator.userAgent.includes('Firefox/')) return;
    let [mapped, last] = [false, 0];
    void mapping.then(() => (mapped = true));
    await until(() => {
      if (mapped || this.lost) return true;
      if (performance.now() - last >= 1) {
        last = performance.now();
        this.device.queue.submit([]);
      }
      return false;
    });
  }

  release(): void {
    this.failure ??= 'its last model was disposed of';
    this.device.destroy();
  }
}
