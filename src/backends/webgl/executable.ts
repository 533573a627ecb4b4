// A program on a WebGL context: one draw per call. A step only queues work; it asks the driver nothing.

import type { DeviceBuffer, Executable, Timing } from '../device.js';
import { boundBuffer, disposedError, itemAt } from '../layout.js';
import { type Block, blocksOf, findCall, type Performer, performStep } from '../loops.js';
import type { Call, Kernel, Program, ProgramBuffer } from '../program.js';
import { TextureBuffer } from './buffer.js';
import type { Context, Rectangle } from './context.js';
import type { Shader, ShaderCache, Uniform } from './shader.js';
import type { Texture } from './texture.js';
import type { DrawTimer } from './timer.js';

interface Draw {
  shader: Shader;
  call: Call;
  slices: number;
  region: Kernel['region'];
  /** For each output, whether it is also an input, and so goes to its buffer's spare texture. */
  inPlace: boolean[];
  stepIndex: Uniform | undefined;
  time: Uniform | undefined;
  left: Uniform | undefined;
  bottom: Uniform | undefined;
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

export class WebGlExecutable implements Executable, Performer<Draw> {
  private readonly sources: string[] = [];
  private readonly temporaries: TextureBuffer[] = [];
  /** The program's buffers by index. The named ones are those of the latest run. */
  private readonly buffers: TextureBuffer[] = [];
  private readonly named: { index: number; slot: ProgramBuffer; inPlace: boolean }[] = [];
  private blocks: Block<Draw>[] = [];
  /** Scratch, so that a step allocates nothing. */
  private readonly rectangle: Rectangle = { left: 0, bottom: 0, width: 0, height: 0 };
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
    for (let step = 0; step < steps; step++) performStep(this.blocks, step, this);
    this.flush();
  }

  async time(buffers: ReadonlyMap<string, DeviceBuffer>, index: number, times: number): Promise<Timing> {
    if (!this.timer) {
      const { DrawTimer } = await import('./timer.js');
      this.requireLive();
      this.timer = new DrawTimer(this.device.context);
    }
    this.bind(buffers);
    const { call, timeOf } = findCall(this.blocks, index);
    return this.timer.time((i) => this.perform(call, 0, timeOf(i)), times);
  }

  perform(draw: Draw, step: number, time: number): void {
    const { shader, call, inputs, targets } = draw;
    if (call.flushesFirst) this.flush();
    this.device.context.useProgram(shader.program);
    draw.stepIndex?.set(step);
    draw.time?.set(time);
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
    shader.draw(inputs, targets, draw.slices, this.placeRegion(draw, time));
  }

  flush(): void {
    this.device.context.gl.flush();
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

  private async compile(program: Program): Promise<void> {
    const { kernels, calls } = program;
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
    const draws = calls.map((call): Draw => {
      const shader = itemAt(shaders, call.kernel);
      const { slices, region } = itemAt(kernels, call.kernel);
      return {
        shader,
        call,
        slices,
        region,
        inPlace: call.outputs.map((index) => call.inputs.includes(index)),
        stepIndex: shader.uniforms.get('stepIndex'),
        time: shader.uniforms.get('time'),
        left: shader.uniforms.get('left'),
        bottom: shader.uniforms.get('bottom'),
        arguments: call.arguments.map((_, index) => shader.uniforms.get(`arg${index}`)),
        heights: call.inputs.map((_, index) => shader.uniforms.get(`in${index}Height`)),
        inputs: [],
        targets: [],
      };
    });
    this.blocks = blocksOf(program, draws);
  }

  /** The part of its targets that a draw fills at this time, if not all. Its shader is told where that is. */
  private placeRegion({ region, targets, left, bottom }: Draw, time: number): Rectangle | undefined {
    if (!region) return undefined;
    const { rectangle } = this;
    const place = time % region.period;
    const across = itemAt(targets, 0).width / region.width;
    rectangle.left = (place % across) * region.width;
    rectangle.bottom = Math.floor(place / across) * region.height;
    rectangle.width = region.width;
    rectangle.height = region.height;
    left?.set(rectangle.left);
    bottom?.set(rectangle.bottom);
    return rectangle;
  }

  private requireLive(): void {
    if (!this.device.executables.has(this)) throw disposedError('program');
    this.device.context.requireAlive();
  }
}
