// The commands of the training module, typed. core/abi/training is the other side.

import type { Summary } from '../base/types/results.js';
import type { Backend, ModelSpec, WeightsReport } from '../base/types/model.js';
import type { Layout, Program, Target } from '../backends/program.js';
import type { Arguments, CommandName, CoreModule, Reply, ReplyOf } from '../base/core/module.js';

export type Task = 'fit' | 'learn' | 'evaluate' | 'predict' | 'getGradients' | 'getInputGradients';
export type Role = 'main' | 'validation';
/** What a job asks for: a run of its main or its validation step, a chunk of data, or nothing more. */
export type Next = 'run' | 'validate' | 'data' | 'done';

/** A named tensor that the host keeps on the device. */
export interface TensorPlan {
  name: string;
  shape: number[];
  layout: Layout;
}

/** A buffer that holds some of a tensor's rows. */
export interface Shard extends TensorPlan {
  firstRow: number;
  rows: number;
}

/** Where each tensor of a data set goes on the device, in the order in which the core checks them. */
export type DataPlan = { path: string[]; needsScan: boolean; shards: Shard[] }[];

/** The optimiser's state, and whether the tensors that are already there carry over. */
export interface SlotPlan {
  slots: TensorPlan[];
  keepsSlots: boolean;
}

/** One of a job's passes through data. */
export interface StepPlan {
  role: Role;
  isPrivate: boolean;
  /** The role of the data set that it reads. */
  holder: Role;
  /** Steps that give the same text here share a program. */
  program: string;
  /** The buffers to read after a run: see core/train/step.h. */
  results: { name: string; shape: number[]; path?: string[]; hasRows: boolean }[];
}

/** A private fit's steps, and whether the model has taken any before. */
export interface Sampling {
  rows: number;
  sampleRate: number;
  stepsPerEpoch: number;
  totalSteps: number;
  isTrained: boolean;
}

/** `tables` names the buffer for each blob. */
export interface RunPlan {
  steps: number;
  examples: number;
  tables: string[];
}

export interface JobPlan extends Partial<SlotPlan> {
  sampling?: Sampling;
  /** Whether it trains the weights without the optimiser's state: see core/train/correction.h. */
  corrects?: boolean;
  next: Next;
  rows: number;
  steps: StepPlan[];
}

/** What a model file's header says of the rest. A new model has none of it. */
export interface Contents {
  /** Where each of the tensors that `attach` lists begins, and then each of early stopping's best weights. */
  offsets?: number[];
  /** The CRC-32 of those tensors. */
  crc?: number | null;
  notes?: Record<string, string>;
}

export type { TrainState } from '../base/core/commands.js';

interface Replies {
  /** `outputs` is how many labels the model takes. */
  open: { backend: Backend | 'auto'; half: boolean; spec: ModelSpec; outputs: number; saved: Contents };
  /** The first `weights` tensors are weights, and the rest are the optimiser's. */
  attach: { tensors: TensorPlan[]; weights: number };
  initialize: null;
  matchWeights: WeightsReport;
  adoptWeights: null;
  checkValues: null;
  fileHeader: null;
  checksum: number;
  fingerprint: number;
  summary: Summary;
  setLearningRate: null;
  setTrainable: SlotPlan & { spec: ModelSpec };
  restartOptimizer: null;
  supply: DataPlan;
  scan: null;
  stage: JobPlan;
  compile: Omit<Program, 'module'>;
  planRun: RunPlan;
  /** A private run has this many steps. The device takes them in passes, which are drawn a few at a time. */
  planPrivately: number;
  drawPasses: RunPlan & { hasMore: boolean };
  setState: TensorPlan[];
  relocate: Record<Role, DataPlan> & { steps: StepPlan[] };
}

/** One model's instance of the module. */
export class TrainingCore {
  constructor(
    private readonly module: CoreModule<'training'>,
    private readonly view?: { target: Target; guard?: () => void },
    /** The target that the instance plans for at present. All its views share this. */
    private readonly attached: { target?: Target } = {},
  ) {}

  /** A view of the same instance that plans for one device, whatever other views do. `guard` may refuse any call. */
  on(target: Target, guard?: () => void): TrainingCore {
    return new TrainingCore(this.module, { target, guard }, this.attached);
  }

  call<Name extends CommandName<'training'>>(
    command: Name,
    ...request: Arguments<'training', Name>
  ): ReplyOf<'training', Name>;
  /** For a command that does not declare its types. */
  call<Name extends keyof Replies>(command: Name, request?: object, ...blobs: ArrayBufferView[]): Reply<Replies[Name]>;
  call(command: string, request: unknown = {}, ...blobs: ArrayBufferView[]): unknown {
    const { view, attached } = this;
    view?.guard?.();
    if (view && attached.target !== view.target) {
      // A refusal leaves the instance with neither target.
      attached.target = undefined;
      this.module.call('attach', { target: view.target }, []);
      attached.target = view.target;
    }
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
