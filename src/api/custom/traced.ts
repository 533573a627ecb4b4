// The tensor that a user's function works on. Each method records an operation and computes nothing.

import type { TracedReference } from '../../base/types/custom.js';
import type { Recorder } from './recorder.js';

/** A tensor, or a number that stands for one. Operands broadcast as in NumPy. */
export type Operand = Traced | number;

/** A whole number, or one worked out from `size()` with `add`, `sub`, `mul`, `div` and `floor`. */
export type Size = Traced | number;

/** Options of a reduction. */
export interface ReduceOptions {
  /** Whether the reduced axes stay, with size 1. Default: false. */
  keepAxes?: boolean;
}

/** A tensor of one example, while a function is traced. It has no batch axis, and an axis of -1 is the last. */
export class Traced {
  readonly #recorder: Recorder;

  /** Only tracing makes these. */
  constructor(recorder: Recorder, reference: TracedReference) {
    this.#recorder = recorder;
    recorder.bind(this, reference);
  }

  /** `this + other`. */
  add(other: Operand): Traced {
    return this.#apply('add', {}, other);
  }
  /** `this - other`. */
  sub(other: Operand): Traced {
    return this.#apply('sub', {}, other);
  }
  /** `this * other`, element by element. */
  mul(other: Operand): Traced {
    return this.#apply('mul', {}, other);
  }
  /** `this / other`. */
  div(other: Operand): Traced {
    return this.#apply('div', {}, other);
  }
  /** The larger of each pair. On a tie the gradient goes to `other`. */
  maximum(other: Operand): Traced {
    return this.#apply('maximum', {}, other);
  }
  /** The smaller of each pair. On a tie the gradient goes to `other`. */
  minimum(other: Operand): Traced {
    return this.#apply('minimum', {}, other);
  }
  /** 1 where `this < other`, else 0. */
  less(other: Operand): Traced {
    return this.#apply('less', {}, other);
  }
  /** 1 where `this > other`, else 0. */
  greater(other: Operand): Traced {
    return new Traced(this.#recorder, this.#recorder.record('less', [other, this], {}));
  }
  /** 1 where the two are equal, else 0. */
  equal(other: Operand): Traced {
    return this.#apply('equal', {}, other);
  }
  /** `this ? whenTrue : whenFalse`, element by element. */
  select(whenTrue: Operand, whenFalse: Operand): Traced {
    return this.#apply('select', {}, whenTrue, whenFalse);
  }

  /** `-this`. */
  neg(): Traced {
    return this.mul(-1);
  }
  /** The magnitude, whose gradient at zero is zero. */
  abs(): Traced {
    return this.#apply('abs');
  }
  /** `this * this`. */
  square(): Traced {
    return this.mul(this);
  }
  /** The square root, whose gradient at zero is infinite. */
  sqrt(): Traced {
    return this.#apply('sqrt');
  }
  /** A fixed power from -64 to 64. Only a whole one suits negative values. */
  pow(exponent: number): Traced {
    return this.#apply('pow', { exponent });
  }
  /** `e ** this`. */
  exp(): Traced {
    return this.#apply('exp');
  }
  /** The natural logarithm. */
  log(): Traced {
    return this.#apply('log');
  }
  /** Rounds down, and passes no gradient. */
  floor(): Traced {
    return this.#apply('floor');
  }
  /** The hyperbolic tangent. */
  tanh(): Traced {
    return this.#apply('tanh');
  }
  /** `1 / (1 + exp(-this))`. */
  sigmoid(): Traced {
    return this.#apply('sigmoid');
  }
  /** `log(1 + exp(this))`, without overflow. */
  softplus(): Traced {
    return this.#apply('softplus');
  }
  /** `max(this, 0)`. */
  relu(): Traced {
    return this.maximum(0);
  }
  /** The nearest value from `low` to `high`. */
  clamp(low: Operand, high: Operand): Traced {
    return this.maximum(low).minimum(high);
  }
  /** The same values, through which no gradient flows. */
  stopGradient(): Traced {
    return this.#apply('stopGradient');
  }

  /** The sum over some axes; by default over all. */
  sum(axes?: number | number[], options?: ReduceOptions): Traced {
    return this.#reduce('sum', axes, options);
  }
  /** The mean over some axes; by default over all. */
  mean(axes?: number | number[], options?: ReduceOptions): Traced {
    return this.#reduce('mean', axes, options);
  }
  /** The largest value over some axes; by default over all. The first of a tie gets the gradient. */
  max(axes?: number | number[], options?: ReduceOptions): Traced {
    return this.#reduce('max', axes, options);
  }
  /** The smallest value over some axes; by default over all. The first of a tie gets the gradient. */
  min(axes?: number | number[], options?: ReduceOptions): Traced {
    return this.#reduce('min', axes, options);
  }
  /** Probabilities from the logits along an axis. */
  softmax(axis = -1): Traced {
    return this.#apply('softmax', { axis });
  }
  /** The logarithm of `softmax`, without underflow. */
  logSoftmax(axis = -1): Traced {
    return this.#apply('logSoftmax', { axis });
  }
  /** `[..., k]` times `[k]` or `[k, n]`; or `[..., m, k]` times `[..., k, n]` with the same leading axes. */
  matmul(other: Traced): Traced {
    return this.#apply('matmul', {}, other);
  }
  /** A product over labelled axes, such as `'qd,kd->qk'`. Labels that the result lacks are summed over. */
  einsum(formula: string, other: Traced): Traced {
    return this.#apply('einsum', { formula }, other);
  }

  /** The size of an axis, for use in a shape or in arithmetic. */
  size(axis: number): Traced {
    return this.#apply('size', { axis });
  }
  /** The same values in another shape. One size may be -1, for whatever is left. */
  reshape(shape: Size[]): Traced {
    return this.#apply('reshape', { shape: this.#recorder.referAll(shape, 'the sizes of reshape') });
  }
  /** Adds an axis of size 1, which is the result's axis `axis`. */
  expandDims(axis: number): Traced {
    return this.#apply('expandDims', { axis });
  }
  /** Axis `i` of the result is axis `axes[i]` of this. By default the axes are reversed. */
  transpose(axes?: number[]): Traced {
    return this.#apply('transpose', { axes });
  }
  /** The positions from `start` up to `end` along an axis. Negative ones count from its end. */
  slice(axis: number, start: Size, end?: Size): Traced {
    const last = end === undefined ? end : this.#recorder.refer(end, 'the end of slice');
    return this.#apply('slice', { axis, start: this.#recorder.refer(start, 'the start of slice'), end: last });
  }
  /** Adds zeros at both ends of an axis. */
  pad(axis: number, before: Size, after: Size): Traced {
    const sizes = this.#recorder.referAll([before, after], 'the sizes of pad');
    return this.#apply('pad', { axis, before: sizes[0], after: sizes[1] });
  }
  /** Joins this and the others along an axis. */
  concat(others: Traced | Traced[], axis = -1): Traced {
    return this.#apply('concat', { axis }, ...[others].flat());
  }
  /** Turns whole numbers into rows along a new last axis, with a 1 at each number's position. */
  oneHot(size: Size): Traced {
    return this.#apply('oneHot', { size: this.#recorder.refer(size, 'the size of oneHot') });
  }

  /** Throws: a function is traced before its shapes are known. Use `size(axis)`. */
  get shape(): never {
    return this.#recorder.refuse('a function is traced before its shapes are known; use size(axis)');
  }
  /** Throws: one tensor is not an array of inputs. */
  [Symbol.iterator](): never {
    return this.#recorder.refuse('a traced tensor is not an array; for several inputs, give defineLayer { inputs: 2 }');
  }
  /** Throws, so that `x + 1` and `x > 0` are not silently wrong. */
  [Symbol.toPrimitive](): never {
    return this.#recorder.refuse(
      "a traced tensor has no values yet, so JavaScript's operators, Math and loop bounds cannot use it; " +
        'use its methods, such as x.add(1) and x.greater(0).select(a, b)',
    );
  }

  #apply(op: string, attributes: Record<string, unknown> = {}, ...others: Operand[]): Traced {
    return new Traced(this.#recorder, this.#recorder.record(op, [this, ...others], attributes));
  }

  #reduce(op: string, axes?: number | number[], options: ReduceOptions = {}): Traced {
    // TensorFlow.js takes `true` here, and spreading that would drop it unseen.
    if (typeof options !== 'object') this.#recorder.refuse(`${op} takes options such as { keepAxes: true }`);
    return this.#apply(op, { axes: axes === undefined ? axes : [axes].flat(), ...options });
  }
}
