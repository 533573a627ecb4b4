// A program on WebGPU: one dispatch per call, and a few steps of a run in each submit.

import { HomegradError } from '../../base/errors.js';
import type { DeviceBuffer, Executable, Timing } from '../device.js';
import { boundBuffer, disposedError, itemAt } from '../layout.js';
import type { Program, ProgramBuffer } from '../program.js';
import { type Resources, StorageBuffer } from './buffer.js';
import { USAGE } from './flags.js';
import { errorOf } from './ledger.js';
import { MAX_STEPS, type ParameterRow, parameterTable } from './parameters.js';
import { type Binding, bindingsOf, type Pipeline } from './pipelines.js';
import type { PassTimer, Submit } from './timer.js';

const WORKGROUP_SIZE = 64;
/** A dispatch has at most 65535 workgroups a side, so a longer one goes on in further lines. */
const LINE_WORKGROUPS = 32768;
/** The GPU starts on a submit while the host encodes the next, which on a real GPU takes about as long. */
const SUBMIT_DISPATCHES = 128;

interface Dispatch {
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
  bindings: Binding[];
  /** Made on the first run, and again only when one of its buffers is replaced. */
  group: GPUBindGroup | undefined;
  parameters: ParameterRow | undefined;
  width: number;
  lines: number;
  flushes: boolean;
}

export class WebGpuExecutable implements Executable {
  private readonly pipelines: Pipeline[] = [];
  private readonly temporaries: StorageBuffer[] = [];
  /** The program's buffers by index. The named ones are those of the latest run. */
  private readonly buffers: StorageBuffer[] = [];
  private readonly named: { index: number; slot: ProgramBuffer }[] = [];
  private parameters: { buffer: GPUBuffer; group: GPUBindGroup } | undefined;
  private dispatches: Dispatch[] = [];
  /** A step's dispatches, cut after each one that flushes. */
  private readonly submits: Dispatch[][] = [[]];
  private timer: PassTimer | undefined;

  private constructor(private readonly resources: Resources) {
    resources.executables.add(this);
  }

  static async load(resources: Resources, program: Program): Promise<Executable> {
    const executable = new WebGpuExecutable(resources);
    try {
      await executable.prepare(program);
      executable.requireLive();
      return executable;
    } catch (error) {
      executable.dispose();
      if (resources.disposed) throw disposedError('device');
      resources.gpu.requireAlive();
      throw error;
    }
  }

  run(buffers: ReadonlyMap<string, DeviceBuffer>, steps: number): void {
    if (steps > MAX_STEPS) throw new HomegradError('internal', `a run has at most ${MAX_STEPS} steps, not ${steps}`);
    if (this.submits.length === 1) {
      const each = Math.ceil(SUBMIT_DISPATCHES / this.dispatches.length);
      for (let step = 0; step < steps; step += each) {
        this.passOf(buffers, this.dispatches, step, Math.min(step + each, steps))();
      }
      return;
    }
    for (let step = 0; step < steps; step++) {
      for (const dispatches of this.submits) this.passOf(buffers, dispatches, step, step + 1)();
    }
  }

  async time(buffers: ReadonlyMap<string, DeviceBuffer>, call: number, times: number): Promise<Timing> {
    if (!this.timer) {
      const { PassTimer } = await import('./timer.js');
      this.requireLive();
      this.timer = new PassTimer(this.resources);
    }
    const dispatches = new Array<Dispatch>(times).fill(itemAt(this.dispatches, call));
    return this.timer.time(this.passOf(buffers, dispatches, 0, 1), times === 0);
  }

  dispose(): void {
    if (!this.resources.executables.delete(this)) return;
    for (const buffer of this.temporaries) buffer.dispose();
    for (const pipeline of this.pipelines) this.resources.gpu.pipelines.release(pipeline);
    this.parameters?.buffer.destroy();
    this.timer?.dispose();
  }

  private passOf(
    buffers: ReadonlyMap<string, DeviceBuffer>,
    dispatches: Dispatch[],
    first: number,
    end: number,
  ): Submit {
    this.requireLive();
    const { gpu, ledger } = this.resources;
    const needs = this.named.map(({ index, slot }) => {
      const buffer = boundBuffer(slot, buffers, this.resources.buffers);
      if (buffer !== this.buffers[index]) this.rebind(index, buffer);
      return buffer.allocation;
    });
    return (descriptor, after) => {
      ledger.queue(needs, () => {
        const encoder = gpu.device.createCommandEncoder();
        const pass = encoder.beginComputePass(descriptor ?? {});
        this.encode(pass, dispatches, first, end);
        pass.end();
        after?.(encoder);
        gpu.device.queue.submit([encoder.finish()]);
      });
    };
  }

  private async prepare(program: Program): Promise<void> {
    const { gpu } = this.resources;
    this.allocate(program);
    const { words, rowBytes, rows } = parameterTable(program);
    // Every compile starts before any is waited for, so that the browser can run them side by side.
    const { value: dispatches, fault } = gpu.watch(() => {
      this.uploadParameters(words, rowBytes);
      return program.calls.map(async (call, index): Promise<Dispatch> => {
        const kernel = itemAt(program.kernels, call.kernel);
        const bindings = bindingsOf(call);
        const pipeline = gpu.pipelines.acquire(kernel, bindings);
        this.pipelines.push(pipeline);
        const workgroups = Math.ceil(kernel.workItems / WORKGROUP_SIZE);
        return {
          pipeline: await pipeline.compiled,
          layout: pipeline.layout,
          bindings,
          group: undefined,
          parameters: rows[index],
          width: Math.min(workgroups, LINE_WORKGROUPS),
          lines: Math.ceil(workgroups / LINE_WORKGROUPS),
          flushes: call.flushes ?? false,
        };
      });
    });
    this.dispatches = await Promise.all(dispatches);
    for (const dispatch of this.dispatches) {
      this.submits.at(-1)?.push(dispatch);
      if (dispatch.flushes) this.submits.push([]);
    }
    const shortage = (await Promise.all(this.temporaries.map(({ allocation }) => allocation))).find(Boolean);
    if (shortage) throw shortage;
    const found = await fault;
    if (found) throw errorOf(found);
  }

  private allocate({ buffers, calls }: Program): void {
    for (const index of new Set(calls.flatMap((call) => [...call.inputs, ...call.outputs]))) {
      const slot = itemAt(buffers, index);
      if (slot.name) this.named.push({ index, slot });
      else this.temporaries.push((this.buffers[index] = new StorageBuffer(this.resources, slot.layout)));
    }
  }

  private uploadParameters(words: Int32Array<ArrayBuffer>, size: number): void {
    const { device, pipelines } = this.resources.gpu;
    const buffer = device.createBuffer({ size: words.byteLength, usage: USAGE.uniform | USAGE.copyTarget });
    device.queue.writeBuffer(buffer, 0, words);
    const entries = [{ binding: 0, resource: { buffer, size } }];
    this.parameters = { buffer, group: device.createBindGroup({ layout: pipelines.parameterLayout, entries }) };
  }

  private rebind(index: number, buffer: StorageBuffer): void {
    this.buffers[index] = buffer;
    for (const dispatch of this.dispatches) {
      if (dispatch.group && dispatch.bindings.some((binding) => binding.buffer === index)) dispatch.group = undefined;
    }
  }

  private encode(pass: GPUComputePassEncoder, dispatches: Dispatch[], first: number, end: number): void {
    const table = this.parameters?.group ?? null;
    let pipeline: GPUComputePipeline | undefined;
    let offset = 0;
    pass.setBindGroup(1, table, [offset]);
    for (let step = first; step < end; step++) {
      for (const dispatch of dispatches) {
        if (dispatch.pipeline !== pipeline) pass.setPipeline((pipeline = dispatch.pipeline));
        pass.setBindGroup(0, (dispatch.group ??= this.bindGroup(dispatch)));
        const wanted = dispatch.parameters ? dispatch.parameters.offset + step * dispatch.parameters.stride : offset;
        if (wanted !== offset) pass.setBindGroup(1, table, [(offset = wanted)]);
        pass.dispatchWorkgroups(dispatch.width, dispatch.lines);
      }
    }
  }

  private bindGroup({ layout, bindings }: Dispatch): GPUBindGroup {
    const entries = bindings.map(({ binding, buffer }) => ({
      binding,
      resource: { buffer: itemAt(this.buffers, buffer).handle },
    }));
    return this.resources.gpu.device.createBindGroup({ layout, entries });
  }

  private requireLive(): void {
    if (!this.resources.executables.has(this)) throw disposedError('program');
    this.resources.gpu.requireAlive();
  }
}
