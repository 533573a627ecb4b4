// The values of layers' options that have a form of their own.

/** How a layer's matrices start. Biases start at zero. */
export type Initializer =
  | 'heUniform'
  | 'heNormal'
  | 'glorotUniform'
  | 'glorotNormal'
  | 'lecunUniform'
  | 'lecunNormal'
  | 'orthogonal'
  | 'zeros'
  | { type: 'uniform'; limit: number }
  | { type: 'normal'; stddev: number }
  | { type: 'constant'; value: number };

/** One number for every spatial axis, or a list with one for each. */
export type PerAxis = number | number[];

/**
 * `'valid'` adds nothing. `'same'` gives `ceil(size / stride)` outputs, with the odd cell at the end, and `'causal'`
 * puts all of that at the start. A number pads both ends of every axis. A list has an entry for each axis: a number
 * or `[before, after]`.
 */
export type Padding = 'valid' | 'same' | 'causal' | number | (number | [number, number])[];
