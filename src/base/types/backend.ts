// Where a model runs, and how precisely.

/** Where a model runs. */
export type Backend = 'wasm' | 'webgl1' | 'webgl2' | 'webgpu';

/** How a GPU stores the activations and gradients that feed products. Weights and all arithmetic are float32. */
export type Precision = 'float32' | 'float16';

/** What `'auto'` saw of one back end. It has `msPerStep` if it was timed, and otherwise `obstacle`. */
export interface BackendTiming {
  backend: Backend;
  /** The driver or engine, if it was opened. */
  device?: string;
  /** The best pace of this model's training step. */
  msPerStep?: number;
  /** Why it was not timed, for people to read. */
  obstacle?: string;
}
