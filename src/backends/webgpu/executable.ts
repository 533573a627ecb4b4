// A program on WebGPU: one dispatch per call, and a few steps of a run in each submit.

import { HomegradError } from '../../base/errors.js';
import type { DeviceBuffer, Executable, Timing } from '../device.js';
import { boundBuffer, disposedError, itemAt } from '../layout.js';
import { type Block, blocksOf, findCall, performStep } from '../loops.js';
import type { Call, Kernel, Program, ProgramBuffer } from '../program.js';
import { type Resources, StorageBuffer } from './buffer.js';
import { USAGE } from './flags.js';
import { errorOf } from './error-tracker.js';
import { MAX_STEPS, type ParameterRow, parameterTable, TIME_ROW_BYTES, timeTable } from './parameters.js';
import { type Dispatch, PassWriter, type Tables } from './passes.js';
import { type Binding, bindingsOf, type Pipeline } from './pipelines.js';
import type { PassTimer, Submit } from './timer.js';

const WORKGROUP_SIZE = 64;
/** A dispatch has at most 65535 workgroups a side, so a longer one goes on in further lines. */
const LINE_WORKGROUPS = 32768;
/** The GPU starts on a submit while the host encodes the next, which on a real GPU takes about as long. */
const SUBMIT_DISPATCHES = 128;

interface BoundDispatch extends Dispatch {
  bindings: Binding[];
  /** Made on the first run, and again only when one of its buffers is replaced. */
  group: GPUBindGroup | undefined;
}

export class WebGpuExecutable implements Executable {
  private readonly pipelines: Pipeline[] = [];
  private readonly temporaries: StorageBuffer[] = [];
  /** The program's buffers by index. The named ones are those of the latest run. */
  private readonly buffers: StorageBuffer[] = [];
  private readonly named: { index: number; slot: ProgramBuffer }[] = [];
  private readonly uniforms: GPUBuffer[] = [];
  private tables: Tables | undefined;
  private blocks: Block<BoundDispatch>[] = [];
  /** Whether one step is as much as the GPU should be handed at once. */
  private isHeavy = false;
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
    this.queue(buffers, (writer) => {
      for (let step = 0; step < steps; step++) {
        performStep(this.blocks, step, writer);
        if (this.isHeavy || writer.queued >= SUBMIT_DISPATCHES) writer.flush();
      }
      writer.flush();
    });
  }

  async time(buffers: ReadonlyMap<string, DeviceBuffer>, index: number, times: number): Promise<Timing> {
    if (!this.timer) {
      const { PassTimer } = await import('./timer.js');
      this.requireLive();
      this.timer = new PassTimer(this.resources);
    }
    const { call, timeOf } = findCall(this.blocks, index);
    const submit: Submit = (descriptor, after) => {
      this.queue(buffers, (writer) => {
        writer.begin(descriptor);
        for (let i = 0; i < times; i++) writer.dispatch(call, 0, timeOf(i));
        writer.flush(after);
      });
    };
    return this.timer.time(submit, times === 0);
  }

  dispose(): void {
    if (!this.resources.executables.delete(this)) return;
    for (const buffer of this.temporaries) buffer.dispose();
    for (const pipeline of this.pipelines) this.resources.gpu.pipelines.release(pipeline);
    for (const buffer of this.uniforms) buffer.destroy();
    this.timer?.dispose();
  }

  private queue(buffers: ReadonlyMap<string, DeviceBuffer>, write: (writer: PassWriter) => void): void {
    const { gpu, errorTracker } = this.resources;
    const { tables } = this;
    this.requireLive();
    if (!tables) throw disposedError('program');
    const needs = this.named.map(({ index, slot }) => {
      const buffer = boundBuffer(slot, buffers, this.resources.buffers);
      if (buffer !== this.buffers[index]) this.rebind(index, buffer);
      return buffer.allocation;
    });
    errorTracker.queue(needs, () => {
      write(new PassWriter(gpu.device, tables));
    });
  }

  private async prepare(program: Program): Promise<void> {
    const { gpu } = this.resources;
    const { calls, loops } = program;
    this.allocate(program);
    const { words, rowBytes, rows } = parameterTable(program);
    const times = timeTable(program);
    // Every compile starts before any is waited for, so that the browser can run them side by side.
    const { value: dispatches, fault } = gpu.watch(() => {
      this.tables = {
        parameters: this.upload(words, gpu.pipelines.parameterLayout, [rowBytes]),
        time: times && this.upload(times, gpu.pipelines.timeLayout, [TIME_ROW_BYTES, TIME_ROW_BYTES]),
      };
      return calls.map((call, index) => {
        const usesTime = loops.some(({ firstCall, endCall }) => index >= firstCall && index < endCall);
        return this.dispatchOf(call, itemAt(program.kernels, call.kernel), rows[index], usesTime);
      });
    });
    this.blocks = blocksOf(program, await Promise.all(dispatches));
    this.isHeavy =
      [...calls, ...loops].some(({ flushesFirst }) => flushesFirst) ||
      loops.some(({ trips, tripsPerFlush }) => tripsPerFlush <= trips);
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

  private async dispatchOf(
    call: Call,
    kernel: Kernel,
    parameters: ParameterRow | undefined,
    usesTime: boolean,
  ): Promise<BoundDispatch> {
    const bindings = bindingsOf(call);
    const pipeline = this.resources.gpu.pipelines.acquire(kernel, bindings, usesTime);
    this.pipelines.push(pipeline);
    const workgroups = Math.ceil(kernel.workItems / WORKGROUP_SIZE);
    const dispatch: BoundDispatch = {
      pipeline: await pipeline.compiled,
      bindings,
      group: undefined,
      buffers: () => (dispatch.group ??= this.bindGroup(pipeline.layout, bindings)),
      parameters,
      usesTime,
      width: Math.min(workgroups, LINE_WORKGROUPS),
      lines: Math.ceil(workgroups / LINE_WORKGROUPS),
      flushesFirst: call.flushesFirst,
    };
    return dispatch;
  }

  /** A group that has a binding of each size on the same table. */
  private upload(words: Int32Array<ArrayBuffer>, layout: GPUBindGroupLayout, sizes: number[]): GPUBindGroup {
    const { device } = this.resources.gpu;
    const buffer = device.createBuffer({ size: words.byteLength, usage: USAGE.uniform | USAGE.copyTarget });
    this.uniforms.push(buffer);
    device.queue.writeBuffer(buffer, 0, words);
    return device.createBindGroup({
      layout,
      entries: sizes.map((size, binding) => ({ binding, resource: { buffer, size } })),
    });
  }

  private rebind(index: number, buffer: StorageBuffer): void {
    this.buffers[index] = buffer;
    for (const dispatch of this.blocks.flatMap(({ calls }) => calls)) {
      if (dispatch.group && dispatch.bindings.some((binding) => binding.buffer === index)) dispatch.group = undefined;
    }
  }

  private bindGroup(layout: GPUBindGroupLayout, bindings: Binding[]): GPUBindGroup {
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
