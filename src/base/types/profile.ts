// What `model.profile` reports. Every figure is for one training step, unless it says otherwise.

import type { Backend } from './backend.js';

/** The parts of a step. `upload` and `readBack` happen once for a run of steps, and each step has its share. */
export type ProfileStage = 'upload' | 'forward' | 'backward' | 'update' | 'readBack';

/** What some work costs in one step. */
export interface ProfileCost {
  milliseconds: number;
  /** Kernel calls, or for `upload` and `readBack` transfers. */
  calls: number;
  flops: number;
  /** Bytes read and written, counting each once however often the kernel comes back to it. */
  bytes: number;
}

/** The calls of one kernel in one stage. */
export interface KernelProfile extends ProfileCost {
  /** Its kind and sizes, for people to read. */
  name: string;
  /** The stage of its main loop. The compiler may have fused work from a neighbouring stage into it. */
  stage: ProfileStage;
  /** Whether it is a `backward` kernel that also updates the weights whose gradient it finds. */
  fusedUpdate: boolean;
  /** Which of its `schedules` it runs, from 0. */
  schedule: number;
  schedules: number;
  /** Its GLSL or WGSL. On wasm, a listing of the vector instructions that its function was made from. */
  source: string;
}

/** Where a training step spends its time and memory. */
export interface Profile {
  backend: Backend;
  device: string;
  /** Whole steps, timed as `fit` runs them. The stages are timed apart, so their sum differs a little. */
  msPerStep: number;
  /** The steps between one upload and its read-back. */
  stepsPerRun: number;
  /** How the kernels were timed: by the GPU's own clock, or by the host's with a forced wait for the device. */
  timing: 'timerQuery' | 'sync';
  /** What one wait for the device costs. It is in none of the kernels' times. */
  syncMs: number;
  /** Checking the data set and uploading it, which a `fit` does once. */
  dataMs: number;
  stages: Record<ProfileStage, ProfileCost>;
  /** The slowest first. */
  kernels: KernelProfile[];
  /** Bytes on the device. `tables` are a run's batches, coefficients and log. */
  memory: Record<'weights' | 'optimizer' | 'data' | 'temporaries' | 'tables', number>;
}
