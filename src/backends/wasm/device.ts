// The wasm back end: generated SIMD kernels that work in a memory of their own, like a device.

import { HomegradError } from '../../errors.js';
import type { Device, DeviceBuffer, Executable } from '../device.js';
import { allocatedLayout, disposedError } from '../layout.js';
import type { Layout, Program, Target } from '../program.js';
import { WasmBuffer } from './buffer.js';
import { WasmExecutable } from './executable.js';
import { hasRelaxedSimd, hasSimd } from './features.js';
import { Heap } from './heap.js';

export function openWasm(): Device {
  if (!hasSimd()) {
    throw new HomegradError(
      'backendUnavailable',
      'wasm needs WebAssembly SIMD, which this engine lacks; use Chrome 91, Firefox 89, Safari 16.4 or later',
    );
  }
  return new WasmDevice();
}

class WasmDevice implements Device {
  readonly target: Target = { backend: 'wasm', relaxedSimd: hasRelaxedSimd() };
  readonly description = `WebAssembly ${this.target.relaxedSimd ? 'relaxed SIMD' : 'SIMD128'}`;
  private heap: Heap | undefined = new Heap();
  private readonly buffers = new Set<WasmBuffer>();

  allocate(layout: Layout, rows?: number): DeviceBuffer {
    return new WasmBuffer(this.liveHeap(), this.buffers, allocatedLayout(layout, rows));
  }

  async load(program: Program): Promise<Executable> {
    const imports = { env: { memory: this.liveHeap().memory } };
    const { instance } = await WebAssembly.instantiate(program.module, imports).catch((cause: unknown) => {
      throw new HomegradError('internal', `the engine refused the generated kernels: ${String(cause)}`, { cause });
    });
    return new WasmExecutable(this.liveHeap(), this.buffers, program, instance);
  }

  /** A WebAssembly.Memory cannot shrink. It is given back as a whole, once nothing refers to it. */
  dispose(): void {
    this.buffers.clear();
    this.heap = undefined;
  }

  private liveHeap(): Heap {
    if (!this.heap) throw disposedError('device');
    return this.heap;
  }
}
