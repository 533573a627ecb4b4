// The commands of the training module, typed. core/abi/training_module.cpp is the other side.

import type { DetailedMetrics, Progress, Summary } from '../api/results.js';
import type { Backend, ModelSpec } from '../api/types.js';
import type { Layout, Program } from '../backends/program.js';
import type { CoreModule, Reply } from '../core/module.js';

export type Task = 'fit' | 'learn' | 'evaluate' | 'predict' | 'getGradients';
export type Role = 'main' | 'validation';
/** What a job asks for: a run of its main or its validation sweep, a chunk of data, or nothing more. */
export type Next = 'run' | 'validate' | 'data' | 'done';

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

/** The optimiser's state, and whether the tensors that are already there carry over. */
export interface SlotPlan {
  slots: TensorPlan[];
  keepsSlots: boolean;
}

/** One of a job's passes through data. */
export interface SweepPlan {
  role: Role;
  /** The role of the data set that it reads. */
  holder: Role;
  /** Sweeps that give the same text here share a program. */
  program: string;
  /** The buffers to read after a run, of which the core wants to see the first `reported`. */
  results: { name: string; shape: number[] }[];
  reported: number;
}

export interface JobPlan extends Partial<SlotPlan> {
  next: Next;
  rows: number;
  sweeps: SweepPlan[];
}

/** What follows from a run. Its figures are text where they are NaN or infinite: see `withNumbers`. */
export interface Report {
  next: Next;
  progress?: Omit<Progress, 'examplesPerSecond' | 'msPerStep'>;
  /** An epoch that has ended. `best` is zero without early stopping. */
  epoch?: { number: number; metrics: DetailedMetrics; best: number; keepWeights: boolean; restoreWeights: boolean };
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
  summary: Summary;
  setLearningRate: null;
  setTrainable: SlotPlan & { spec: ModelSpec };
  restartOptimizer: null;
  beginJob: null;
  supply: { x: Page[]; y: Page[]; scansInputs: boolean };
  scan: null;
  stage: JobPlan;
  compile: Omit<Program, 'module'>;
  adoptOptimizer: null;
  /** `tables` names the buffer for each blob. */
  planRun: { steps: number; examples: number; tables: string[] };
  finishRun: Report;
  endStream: Report;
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

/** Turns the figures that JSON could only carry as text back into numbers, in place. */
export function withNumbers<T extends object>(figures: T): T {
  for (const [key, value] of Object.entries(figures) as [string, unknown][]) {
    if (typeof value === 'string') Reflect.set(figures, key, Number(value));
    else if (typeof value === 'object' && value) withNumbers(value);
  }
  return figures;
}
