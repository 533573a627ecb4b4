// What `inspectDevice` reports.

import type { Backend } from './backend.js';

/** The functions that each back end is tested on. */
export type MathFunction = 'exp' | 'log' | 'tanh';

/** How one function fared, in the form that kernels take on this device. */
export interface MathCheck {
  /** Whether `error` is at most 1e-4. */
  passed: boolean;
  /** The largest relative error over 64 samples. It is at most 1, which also stands for NaN. */
  error: number;
  /** What the function is made from. A form in base two is taken where the plain one fails. */
  form: 'exp' | 'exp2' | 'log' | 'log2';
}

/** The self-test of each function. */
export type MathReport = Record<MathFunction, MathCheck>;

/** What a WebGL context did when it was drawn to and read back. */
export interface WebGlFeatures {
  /** Whether a shader reads a float32 texture exactly. */
  floatSampling: boolean;
  /** Whether a float32 texture keeps what is drawn to it exactly. */
  floatTargets: boolean;
  /** The same for half floats. */
  halfFloatTargets: boolean;
  /** The bits of mantissa that a fragment shader's best floats really have: 23 for float32, and 10 for mediump. */
  highpBits: number;
  /** The float32 targets that one draw fills, up to 8; zero if none can be read back exactly. */
  renderTargets: number;
}

/** The limits that the compiler keeps to on a back end. */
export interface BackendLimits {
  /** A GPU: the buffers that one kernel may read. */
  inputs?: number;
  /** A GPU: the buffers that one kernel may write. */
  outputs?: number;
  /** WebGL: the side of the largest texture. A line of this length was drawn and read back. */
  textureSize?: number;
  /** WebGPU: the size of the largest buffer. */
  bufferBytes?: number;
}

/** What one back end offers. A member is missing where the back end did not get far enough to show it. */
export interface BackendReport {
  backend: Backend;
  /** Whether a model that names it can train. */
  usable: boolean;
  /** Why not, for people to read. */
  obstacle?: string;
  /** The driver or engine, for people to read. */
  device?: string;
  /** Whether a GPU's API is served by the CPU. `'auto'` passes over such a back end. */
  software?: boolean;
  /** On a page: whether a model can use it in the worker too. If not, one that names it trains on the page's thread. */
  inWorker?: boolean;
  /** Whether `precision: 'float16'` stores half floats. */
  float16?: boolean;
  features?: WebGlFeatures;
  limits?: BackendLimits;
  math?: MathReport;
}

/** What `inspectDevice` found. It is plain JSON. */
export interface DeviceReport {
  /** The kind of thread that was inspected, which is the caller's. */
  host: 'page' | 'worker' | 'node';
  /** WebGPU, WebGL 2, WebGL 1 and wasm, in that order. */
  backends: BackendReport[];
}
