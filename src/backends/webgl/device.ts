// The WebGL 1 and 2 back ends. A device is one model's share of the single context that its version has in this thread.

import { HomegradError } from '../../base/errors.js';
import type { Device, DeviceBuffer, Executable } from '../device.js';
import { allocatedLayout, disposedError } from '../layout.js';
import { allocateInShards } from '../shards.js';
import type { BufferLayout, Program, Target } from '../program.js';
import { GpuRefusal } from '../refusal.js';
import { TextureBuffer } from './buffer.js';
import { Context, type WebGlBackend } from './context.js';
import { type Resources, WebGlExecutable } from './executable.js';
import { probe, probeHalves } from './probe.js';
import { ShaderCache } from './shader.js';

/** A context that has passed its probe, and the devices that keep it open. */
interface Gpu {
  context: Context;
  shaders: ShaderCache;
  target: Target;
  devices: Set<Device>;
}

const gpus = new Map<WebGlBackend, Gpu>();

/** Throws a GpuRefusal that says what is missing. */
export function openWebGl(backend: WebGlBackend, acceptSoftware: boolean, halfStorage = false): Device {
  const gpu = share(backend, acceptSoftware);
  const device = new WebGlDevice(gpu, halfStorage);
  try {
    if (halfStorage) probeHalves(gpu.context, gpu.shaders, gpu.target);
    return device;
  } catch (error) {
    device.dispose();
    throw error;
  }
}

function share(backend: WebGlBackend, acceptSoftware: boolean): Gpu {
  const shared = gpus.get(backend);
  if (shared && !shared.context.lost) {
    if (!acceptSoftware) requireHardware(shared.context);
    return shared;
  }
  const context = new Context(backend);
  try {
    if (!acceptSoftware) requireHardware(context);
    const shaders = new ShaderCache(context);
    const gpu = { context, shaders, target: probe(context, shaders), devices: new Set<Device>() };
    gpus.set(backend, gpu);
    return gpu;
  } catch (error) {
    const refusal = context.lost ? new GpuRefusal(`${backend} lost its context as soon as it was made`) : error;
    context.release();
    throw refusal;
  }
}

function requireHardware({ software, renderer }: Context): void {
  if (software) throw new GpuRefusal(`WebGL runs on a software driver here, which is slower: ${renderer}`, true);
}

class WebGlDevice implements Device {
  readonly target: Target;
  readonly description: string;
  private readonly resources: Resources;

  constructor(
    private readonly gpu: Gpu,
    halfStorage: boolean,
  ) {
    const { context, shaders, target } = gpu;
    this.target = { ...target, halfStorage };
    this.description = context.renderer;
    this.resources = { context, shaders, buffers: new Set(), executables: new Set() };
    gpu.devices.add(this);
  }

  allocate(layout: BufferLayout, rows?: number): DeviceBuffer {
    this.requireLive();
    const allocated = allocatedLayout(layout, rows);
    const { width, height } = allocated;
    const limit = this.target.maxTextureSize ?? Infinity;
    if (Math.max(width, height) > limit) {
      const problem = `a texture of ${width} x ${height} is above this GPU's limit of ${limit} a side`;
      throw new HomegradError('tooLarge', `${problem}; use a smaller model or backend 'wasm'`);
    }
    return allocateInShards(allocated, (whole) => new TextureBuffer(this.gpu.context, this.resources.buffers, whole));
  }

  async load(program: Program): Promise<Executable> {
    this.requireLive();
    return WebGlExecutable.load(this.resources, program);
  }

  dispose(): void {
    if (!this.gpu.devices.delete(this)) return;
    for (const executable of this.resources.executables) executable.dispose();
    for (const buffer of this.resources.buffers) buffer.dispose();
    if (this.gpu.devices.size === 0) this.gpu.context.release();
  }

  private requireLive(): void {
    if (!this.gpu.devices.has(this)) throw disposedError('device');
    this.gpu.context.requireAlive();
  }
}
