// The commands of the training module, typed. core/abi/training_module.cpp is the other side.

import type { Backend, ModelSpec } from '../api/types.js';
import type { Layout, Program } from '../backends/program.js';
import type { CoreModule, Reply } from '../core/module.js';

export type Task = 'fit' | 'evaluate' | 'predict';

/** A named tensor that the host keeps on the device. */
export interface TensorPlan {
  name: string;
  shape: number[];
  layout: Layout;
}

/** A buffer that holds some of a data set's rows. */
export interface Page extends TensorPlan {
  firstRow: number;
  rows: number;
}

export interface JobPlan {
  /** Jobs that give the same text here share a program. */
  program: string;
  totalSteps: number;
  /** The shape of one prediction. */
  output: number[];
  x: Page[];
  y: Page[];
  /** The optimiser's state, and whether the tensors that are already there carry over. */
  slots: TensorPlan[];
  keepsSlots: boolean;
}

export interface CoreMetrics {
  /** As text, since it may be NaN or infinite. */
  loss: string;
  accuracy?: number;
}

interface Replies {
  /** `offsets` says where a file holds each of the tensors that `attach` lists. */
  open: { backend: Backend | 'auto'; spec: ModelSpec; offsets: number[] };
  /** The first `weights` tensors are weights, and the rest are the optimiser's. */
  attach: { tensors: TensorPlan[]; weights: number };
  initialize: null;
  checkWeights: null;
  checkValues: null;
  fileHeader: null;
  beginJob: JobPlan;
  scan: null;
  compile: Omit<Program, 'module'>;
  adoptOptimizer: null;
  /** `tables` names the buffer for each blob, and `result` the one to read afterwards. */
  planRun: { steps: number; examples: number; tables: string[]; result: string };
  finishRun: { epoch: number; step: number; run: CoreMetrics; wholeEpoch?: CoreMetrics };
  endJob: null;
}

/** One model's instance of the module. */
export class TrainingCore {
  constructor(private readonly module: CoreModule) {}

  call<Name extends keyof Replies>(command: Name, request = {}, ...blobs: ArrayBufferView[]): Reply<Replies[Name]> {
    return this.module.call(command, request, blobs);
  }
}

/** A blob of a reply, as floats. */
export function floatsOf(blob: Uint8Array<ArrayBuffer> | undefined): Float32Array<ArrayBuffer> {
  return new Float32Array(blob?.buffer ?? new ArrayBuffer(0));
}
