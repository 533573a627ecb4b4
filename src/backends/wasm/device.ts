// The wasm back end: generated SIMD kernels that work in a memory of their own, like a device.

import { HomegradError } from '../../base/errors.js';
import type { Device, DeviceBuffer, Executable } from '../device.js';
import { allocatedLayout, disposedError } from '../layout.js';
import type { BufferLayout, Program, Target } from '../program.js';
import { WasmBuffer } from './buffer.js';
import { LazyThreadPool } from './lazy-pool.js';
import { WasmExecutable } from './executable.js';
import { hasRelaxedSimd, hasSimd, hoistsLoads } from './features.js';
import { Heap } from './heap.js';
import { chooseThreads, type Threads } from './threads.js';

/** `threads` is the most to use. */
export function openWasm(threads: number | 'default' = 1): Device {
  if (!hasSimd()) {
    throw new HomegradError(
      'backendUnavailable',
      'wasm needs WebAssembly SIMD, which this engine lacks; use Chrome 91, Firefox 89, Safari 16.4 or later',
    );
  }
  return new WasmDevice(chooseThreads(threads));
}

class WasmDevice implements Device {
  readonly target: Target;
  private heap: Heap | undefined;
  private readonly threadPool: LazyThreadPool;
  private readonly buffers = new Set<WasmBuffer>();

  constructor(threads: Threads) {
    this.target = {
      backend: 'wasm',
      relaxedSimd: hasRelaxedSimd(),
      hoistsLoads: hoistsLoads(),
      threads: threads.count,
    };
    this.heap = new Heap(threads.memory);
    this.threadPool = new LazyThreadPool(threads);
  }

  get description(): string {
    return `WebAssembly ${this.target.relaxedSimd ? 'relaxed SIMD' : 'SIMD128'}, ${this.threadPool.description}`;
  }

  allocate(layout: BufferLayout, rows?: number): DeviceBuffer {
    return new WasmBuffer(this.liveHeap(), this.buffers, allocatedLayout(layout, rows));
  }

  async load(program: Program): Promise<Executable> {
    const imports = { env: { memory: this.liveHeap().memory } };
    const loaded = await WebAssembly.instantiate(program.module, imports).catch((cause: unknown) => {
      throw new HomegradError('internal', `the engine refused the generated kernels: ${String(cause)}`, { cause });
    });
    return new WasmExecutable(this.liveHeap(), this.buffers, program, loaded, this.threadPool);
  }

  /** A WebAssembly.Memory cannot shrink. It is given back as a whole, once nothing refers to it. */
  dispose(): void {
    this.buffers.clear();
    if (this.heap) this.threadPool.pool?.release(this.heap.memory);
    this.heap = undefined;
  }

  private liveHeap(): Heap {
    if (!this.heap) throw disposedError('device');
    return this.heap;
  }
}
