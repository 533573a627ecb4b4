// A program on a WebGL context: one draw per call. A step only queues work; it asks the driver nothing.

import type { DeviceBuffer, Executable, Timing } from '../device.js';
import { boundBuffer, disposedError, itemAt } from '../layout.js';
import type { Call, Program, ProgramBuffer } from '../program.js';
import { TextureBuffer } from './buffer.js';
import type { Context } from './context.js';
import type { Shader, ShaderCache, Uniform } from './shader.js';
import type { Texture } from './texture.js';
import type { DrawTimer } from './timer.js';

interface Draw {
  shader: Shader;
  call: Call;
  slices: number;
  /** For each output, whether it is also an input, and so goes to its buffer's spare texture. */
  inPlace: boolean[];
  stepIndex: Uniform | undefined;
  arguments: (Uniform | undefined)[];
  heights: (Uniform | undefined)[];
  /** Scratch lists, so that a step allocates nothing. */
  inputs: Texture[];
  targets: Texture[];
}

/** What an executable uses of its device. */
export interface Resources {
  context: Context;
  shaders: ShaderCache;
  buffers: Set<TextureBuffer>;
  executables: Set<Executable>;
}

export class WebGlExecutable implements Executable {
  private readonly sources: string[] = [];
  private readonly temporaries: TextureBuffer[] = [];
  /** The program's buffers by index. The named ones are those of the latest run. */
  private readonly buffers: TextureBuffer[] = [];
  private readonly named: { index: number; slot: ProgramBuffer; inPlace: boolean }[] = [];
  private draws: Draw[] = [];
  private timer: DrawTimer | undefined;

  private constructor(private readonly device: Resources) {
    device.executables.add(this);
  }

  static async load(device: Resources, program: Program): Promise<Executable> {
    const executable = new WebGlExecutable(device);
    try {
      // Allocating stalls, so it comes first: afterwards it would wait for the compiler.
      executable.allocate(program);
      await executable.compile(program);
      return executable;
    } catch (error) {
      const interrupted = !device.executables.has(executable);
      executable.dispose();
      throw interrupted ? disposedError('device') : error;
    }
  }

  run(buffers: ReadonlyMap<string, DeviceBuffer>, steps: number): void {
    this.bind(buffers);
    for (let step = 0; step < steps; step++) for (const draw of this.draws) this.draw(draw, step);
    this.device.context.gl.flush();
  }

  async time(buffers: ReadonlyMap<string, DeviceBuffer>, call: number, times: number): Promise<Timing> {
    if (!this.timer) {
      const { DrawTimer } = await import('./timer.js');
      this.requireLive();
      this.timer = new DrawTimer(this.device.context);
    }
    this.bind(buffers);
    const draw = itemAt(this.draws, call);
    return this.timer.time(() => this.draw(draw, 0), times);
  }

  dispose(): void {
    if (!this.device.executables.delete(this)) return;
    for (const buffer of this.temporaries) buffer.dispose();
    for (const source of this.sources) this.device.shaders.release(source);
    this.timer?.dispose();
  }

  private bind(buffers: ReadonlyMap<string, DeviceBuffer>): void {
    this.requireLive();
    for (const { index, slot, inPlace } of this.named) {
      const buffer = boundBuffer(slot, buffers, this.device.buffers);
      // If there is no room for the spare, the run fails before it has changed anything.
      if (inPlace) buffer.spare();
      this.buffers[index] = buffer;
    }
  }

  private allocate({ buffers, calls }: Program): void {
    const used = new Set(calls.flatMap((call) => [...call.inputs, ...call.outputs]));
    const updated = new Set(calls.flatMap((call) => call.outputs.filter((index) => call.inputs.includes(index))));
    for (const index of used) {
      const slot = itemAt(buffers, index);
      if (slot.name) {
        this.named.push({ index, slot, inPlace: updated.has(index) });
        continue;
      }
      const buffer = new TextureBuffer(this.device.context, this.device.buffers, slot.layout);
      this.temporaries.push(buffer);
      this.buffers[index] = buffer;
      if (updated.has(index)) buffer.spare();
    }
  }

  private async compile({ kernels, calls }: Program): Promise<void> {
    // Every compile starts before any is waited for, so that the driver can run them side by side.
    const shaders = kernels.map(({ source }) => {
      const shader = this.device.shaders.acquire(source);
      this.sources.push(source);
      return shader;
    });
    for (const [index, shader] of shaders.entries()) {
      await shader.ready(itemAt(kernels, index).name);
      this.requireLive();
    }
    this.draws = calls.map((call) => {
      const shader = itemAt(shaders, call.kernel);
      return {
        shader,
        call,
        slices: itemAt(kernels, call.kernel).slices ?? 1,
        inPlace: call.outputs.map((index) => call.inputs.includes(index)),
        stepIndex: shader.uniforms.get('stepIndex'),
        arguments: call.arguments.map((_, index) => shader.uniforms.get(`arg${index}`)),
        heights: call.inputs.map((_, index) => shader.uniforms.get(`in${index}Height`)),
        inputs: [],
        targets: [],
      };
    });
  }

  private draw(draw: Draw, step: number): void {
    const { shader, call, inputs, targets } = draw;
    this.device.context.useProgram(shader.program);
    draw.stepIndex?.set(step);
    for (let i = 0; i < call.arguments.length; i++) draw.arguments[i]?.set(itemAt(call.arguments, i));
    for (let i = 0; i < call.inputs.length; i++) {
      const { front } = itemAt(this.buffers, itemAt(call.inputs, i));
      inputs[i] = front;
      draw.heights[i]?.set(front.height);
    }
    for (let i = 0; i < call.outputs.length; i++) {
      const buffer = itemAt(this.buffers, itemAt(call.outputs, i));
      if (draw.inPlace[i]) buffer.swap();
      targets[i] = buffer.front;
    }
    shader.draw(inputs, targets, draw.slices);
    if (call.flushes) this.device.context.gl.flush();
  }

  private requireLive(): void {
    if (!this.device.executables.has(this)) throw disposedError('program');
    this.device.context.requireAlive();
  }
}
