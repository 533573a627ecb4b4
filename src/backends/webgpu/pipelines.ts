// Compute pipelines and their explicit layouts. Equal kernels are compiled once, whichever models use them.

import { HomegradError } from '../../base/errors.js';
import type { Call, Kernel } from '../program.js';
import { COMPUTE_STAGE } from './flags.js';

export interface Binding {
  binding: number;
  /** The buffer's index in the program. */
  buffer: number;
  type: GPUBufferBindingType;
}

/** A call's entries in group 0. An input that is updated in place is read through its output's binding. */
export function bindingsOf({ inputs, outputs }: Call): Binding[] {
  const written = outputs.map((buffer, binding): Binding => ({ binding, buffer, type: 'storage' }));
  const read = inputs.map((buffer, i): Binding => ({ binding: outputs.length + i, buffer, type: 'read-only-storage' }));
  return [...written, ...read.filter(({ buffer }) => !outputs.includes(buffer))];
}

export interface Pipeline {
  key: string;
  layout: GPUBindGroupLayout;
  compiled: Promise<GPUComputePipeline>;
  users: number;
}

export class Pipelines {
  /** Group 1 of every pipeline, whether or not its kernel reads it. */
  readonly parameterLayout: GPUBindGroupLayout;
  /** Group 2 of the pipelines in a loop. */
  readonly timeLayout: GPUBindGroupLayout;
  private readonly pipelines = new Map<string, Pipeline>();

  constructor(private readonly device: GPUDevice) {
    const buffer = { type: 'uniform', hasDynamicOffset: true } as const;
    const layoutOf = (bindings: number[]): GPUBindGroupLayout =>
      device.createBindGroupLayout({
        entries: bindings.map((binding) => ({ binding, visibility: COMPUTE_STAGE, buffer })),
      });
    this.parameterLayout = layoutOf([0]);
    this.timeLayout = layoutOf([0, 1]);
  }

  /** Starts compiling, and does not wait. */
  acquire(kernel: Kernel, bindings: Binding[], usesTime: boolean): Pipeline {
    const key = `${bindings.map(({ binding, type }) => `${binding} ${type}`).join()} ${usesTime}\n${kernel.source}`;
    let pipeline = this.pipelines.get(key);
    if (!pipeline) {
      const layout = this.device.createBindGroupLayout({
        entries: bindings.map(({ binding, type }) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } })),
      });
      pipeline = {
        key,
        layout,
        compiled: this.compile(kernel, [layout, this.parameterLayout, ...(usesTime ? [this.timeLayout] : [])]),
        users: 0,
      };
      this.pipelines.set(key, pipeline);
    }
    pipeline.users++;
    return pipeline;
  }

  release(pipeline: Pipeline): void {
    if (--pipeline.users === 0) this.pipelines.delete(pipeline.key);
  }

  private async compile({ name, source }: Kernel, bindGroupLayouts: GPUBindGroupLayout[]): Promise<GPUComputePipeline> {
    const module = this.device.createShaderModule({ label: name, code: source });
    const layout = this.device.createPipelineLayout({ bindGroupLayouts });
    try {
      return await this.device.createComputePipelineAsync({ layout, compute: { module, entryPoint: 'main' } });
    } catch (cause) {
      const first = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
      const why = first
        ? `${first.message} in "${source.split('\n')[first.lineNum - 1]?.trim() ?? ''}"`
        : String(cause);
      throw new HomegradError(
        'internal',
        `webgpu refused the kernel ${name}: ${why.trim().replace(/\s+/g, ' ')}; use backend 'wasm'`,
        { cause },
      );
    }
  }
}
