// Encodes dispatches into compute passes, setting only the state that changes, and submits each pass.

import type { Performer } from '../loops.js';
import { type ParameterRow, timeOffsets } from './parameters.js';

export interface Dispatch {
  pipeline: GPUComputePipeline;
  /** Group 0. */
  buffers(): GPUBindGroup;
  parameters: ParameterRow | undefined;
  usesTime: boolean;
  width: number;
  lines: number;
  flushesFirst: boolean;
}

/** Groups 1 and 2, whose dynamic offsets pick a row of a table. */
export interface Tables {
  parameters: GPUBindGroup;
  time: GPUBindGroup | undefined;
}

interface OpenPass {
  encoder: GPUCommandEncoder;
  pass: GPUComputePassEncoder;
  pipeline?: GPUComputePipeline;
  offset: number;
  time?: number;
}

export class PassWriter implements Performer<Dispatch> {
  /** The dispatches since the last submit. */
  queued = 0;
  private open: OpenPass | undefined;

  constructor(
    private readonly device: GPUDevice,
    private readonly tables: Tables,
  ) {}

  begin(descriptor: GPUComputePassDescriptor = {}): OpenPass {
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginComputePass(descriptor);
    pass.setBindGroup(1, this.tables.parameters, [0]);
    return (this.open = { encoder, pass, offset: 0 });
  }

  perform(dispatch: Dispatch, step: number, time: number): void {
    if (dispatch.flushesFirst) this.flush();
    this.dispatch(dispatch, step, time);
  }

  dispatch(dispatch: Dispatch, step: number, time: number): void {
    const open = this.open ?? this.begin();
    const { pass } = open;
    if (dispatch.pipeline !== open.pipeline) pass.setPipeline((open.pipeline = dispatch.pipeline));
    pass.setBindGroup(0, dispatch.buffers());
    const offset = dispatch.parameters ? dispatch.parameters.offset + step * dispatch.parameters.stride : open.offset;
    if (offset !== open.offset) pass.setBindGroup(1, this.tables.parameters, [(open.offset = offset)]);
    if (dispatch.usesTime && time !== open.time)
      pass.setBindGroup(2, this.tables.time ?? null, timeOffsets((open.time = time)));
    pass.dispatchWorkgroups(dispatch.width, dispatch.lines);
    this.queued++;
  }

  /** Submits the open pass, and then whatever `after` encodes. */
  flush(after?: (encoder: GPUCommandEncoder) => void): void {
    if (!this.open) return;
    const { encoder, pass } = this.open;
    pass.end();
    after?.(encoder);
    this.device.queue.submit([encoder.finish()]);
    this.open = undefined;
    this.queued = 0;
  }
}
