// The WebGPU back end. A device is one model's share of the single GPUDevice of this thread.

import type { Device, DeviceBuffer, Executable } from '../device.js';
import { allocatedLayout, disposedError } from '../layout.js';
import { allocateInShards } from '../shards.js';
import type { BufferLayout, Program, Target } from '../program.js';
import { GpuRefusal } from '../refusal.js';
import { type Resources, StorageBuffer } from './buffer.js';
import { WebGpuExecutable } from './executable.js';
import { Gpu, requestAdapter } from './gpu.js';
import { ErrorTracker } from './error-tracker.js';
import { probe, probeHalves } from './probe.js';

/** A GPU, and the devices that keep it open. */
interface Shared {
  gpu: Gpu;
  devices: Set<Device>;
}

let shared: Shared | undefined;
/** Devices open one at a time, so that models that are created together share one GPUDevice. */
let lastOpening: Promise<unknown> = Promise.resolve();

/** Rejects with a GpuRefusal that says what is missing. */
export function openWebGpu(acceptSoftware: boolean, halfStorage = false): Promise<Device> {
  const opened = lastOpening.then(async () => {
    const device = await open(acceptSoftware, halfStorage);
    try {
      if (halfStorage) await probeHalves(device);
      return device;
    } catch (error) {
      device.dispose();
      throw error;
    }
  });
  lastOpening = opened.catch(() => undefined);
  return opened;
}

async function open(acceptSoftware: boolean, halfStorage: boolean): Promise<Device> {
  if (shared && !shared.gpu.lost) {
    if (!acceptSoftware && shared.gpu.target.software) throw tooSlow(shared.gpu.description);
    return new WebGpuDevice(shared, halfStorage);
  }
  const adapter = await requestAdapter();
  if (!acceptSoftware && adapter.software) throw tooSlow(adapter.description);
  const requiredFeatures = (['timestamp-query'] as const).filter((name) => adapter.handle.features.has(name));
  const handle = await adapter.handle.requestDevice({ requiredFeatures }).catch((error: unknown) => {
    throw new GpuRefusal(`webgpu got no device from ${adapter.description} (${String(error)})`);
  });
  const fresh = { gpu: new Gpu(handle, adapter), devices: new Set<Device>() };
  const trial = new WebGpuDevice(fresh, false);
  try {
    await probe(trial);
    return new WebGpuDevice((shared = fresh), halfStorage);
  } finally {
    trial.dispose();
  }
}

/** WebGL may still have the real GPU, so this refusal does not speak for it. */
function tooSlow(description: string): GpuRefusal {
  return new GpuRefusal(`webgpu runs on a software adapter here, which is slower: ${description}`);
}

class WebGpuDevice implements Device {
  readonly target: Target;
  readonly description: string;
  private readonly resources: Resources;

  constructor(
    private readonly shared: Shared,
    halfStorage: boolean,
  ) {
    const { gpu } = shared;
    this.target = { ...gpu.target, halfStorage };
    this.description = gpu.description;
    this.resources = {
      gpu,
      errorTracker: new ErrorTracker(gpu),
      buffers: new Set(),
      executables: new Set(),
      disposed: false,
    };
    shared.devices.add(this);
  }

  allocate(layout: BufferLayout, rows?: number): DeviceBuffer {
    this.requireLive();
    return allocateInShards(allocatedLayout(layout, rows), (whole) => new StorageBuffer(this.resources, whole));
  }

  async load(program: Program): Promise<Executable> {
    this.requireLive();
    return WebGpuExecutable.load(this.resources, program);
  }

  dispose(): void {
    const { gpu, devices } = this.shared;
    if (!devices.delete(this)) return;
    this.resources.disposed = true;
    for (const executable of this.resources.executables) executable.dispose();
    for (const buffer of this.resources.buffers) buffer.dispose();
    if (devices.size === 0) gpu.release();
  }

  private requireLive(): void {
    if (this.resources.disposed) throw disposedError('device');
    this.resources.gpu.requireAlive();
  }
}
