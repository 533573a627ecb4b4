// A model's compiled steps, kept so that the next call of the same kind compiles nothing.

import { timed } from '../base/stages.js';
import type { Device, DeviceBuffer, Executable } from '../backends/device.js';
import type { Program } from '../backends/program.js';

/** Enough for training, evaluating and predicting at every size, while a sweep of batch sizes stays bounded. */
const MAX_PROGRAMS = 16;

/** The number of a schedule, by the kernel's key. */
export type Schedules = Record<string, number>;

/** What this thread has learnt of each device, for all its models. */
const knownSchedules = new Map<string, Schedules>();

export interface LoadedStep {
  program: Program;
  executable: Executable;
  /** The buffers that belong to this program alone: its tables and its results. */
  buffers: Map<string, DeviceBuffer>;
  /** The pace of its latest run, or zero before the first. */
  msPerStep: number;
  /** The time in the compiler, and from the start of that to the end of the first run. */
  compileMs: number;
  setupMs: number;
  /** Whether the tuner is done with it. */
  isTuned: boolean;
  /** The jobs that are using it. */
  users: number;
  isLoaded: boolean;
}

export class Programs {
  /** From the least to the most recently used. */
  private readonly steps = new Map<string, LoadedStep>();

  /** Programs that another thread has compiled for this model, by their keys. */
  readonly given = new Map<string, Program>();
  readonly deviceKey: string;
  /** The fastest schedules on this device, as far as they are known. */
  readonly known: Schedules;

  constructor(private readonly device: Device) {
    this.deviceKey = `${device.description}; ${JSON.stringify(device.target)}`;
    this.known = knownSchedules.get(this.deviceKey) ?? {};
    knownSchedules.set(this.deviceKey, this.known);
  }

  /** The step for `key`, which stays loaded until its `users` falls again. The caller binds the `shared` buffers. */
  async acquire(key: string, shared: Pick<Set<string>, 'has'>, compile: () => Program): Promise<LoadedStep> {
    const load = (): Promise<LoadedStep> => this.load(() => this.given.get(key) ?? compile(), shared);
    const step = this.steps.get(key) ?? (await timed('compiling', load));
    step.users++;
    this.steps.delete(key);
    this.steps.set(key, step);
    for (const [oldKey, old] of this.steps) {
      if (this.steps.size <= MAX_PROGRAMS || old.users > 0) continue;
      this.steps.delete(oldKey);
      unload(old);
    }
    return step;
  }

  /** The loaded programs, but for those with these keys. */
  without(keys: readonly string[]): Map<string, Program> {
    return new Map([...this.steps].flatMap(([key, { program }]) => (keys.includes(key) ? [] : [[key, program]])));
  }

  private async load(compile: () => Program, shared: Pick<Set<string>, 'has'>): Promise<LoadedStep> {
    const start = performance.now();
    const program = compile();
    const compileMs = performance.now() - start;
    const step: LoadedStep = {
      program,
      executable: await this.device.load(program),
      buffers: new Map(),
      msPerStep: 0,
      compileMs,
      setupMs: performance.now() - start,
      isTuned: false,
      users: 0,
      isLoaded: true,
    };
    try {
      for (const { name, layout, shard } of program.buffers) {
        if (name && !shard && !shared.has(name)) step.buffers.set(name, this.device.allocate(layout));
      }
      return step;
    } catch (error) {
      unload(step);
      throw error;
    }
  }
}

function unload(step: LoadedStep): void {
  step.isLoaded = false;
  step.executable.dispose();
  for (const buffer of step.buffers.values()) buffer.dispose();
}
