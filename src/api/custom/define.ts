// Traces a user's function, once, into a layer or a loss that is plain JSON.

import type { Initializer } from '../../base/types/spec.js';
import type { CustomLayer, CustomLoss, CustomLossOptions } from '../../base/types/custom.js';
import { Recorder } from './recorder.js';
import { type Size, Traced } from './traced.js';

/** Makes tensors that are the same for every example. */
export interface TraceTools {
  /** A number as a tensor with no axes, or a list of up to 64 numbers as a tensor with one. */
  constant: (values: number | number[]) => Traced;
  /** `[0, 1, ..., size - 1]`. */
  range: (size: Size) => Traced;
}

/** What a layer's function gets beside its input. */
export interface LayerTools extends TraceTools {
  /**
   * Declares the trainable weight `<layer name>.<name>`. By default one of two or more axes starts as a dense layer's
   * does, and any other at zero.
   */
  weight: (name: string, shape: Size[], initializer?: Initializer) => Traced;
}

/**
 * Makes a layer from a function of one example. The function runs once, now, and is not kept.
 *
 * @example
 * const prelu = defineLayer((x, { weight }) => {
 *   const slope = weight('slope', [x.size(-1)], { type: 'constant', value: 0.25 });
 *   return x.greater(0).select(x, x.mul(slope));
 * });
 *
 * @throws HomegradError if the function cannot be traced. Its shapes are checked by `createModel`.
 */
export function defineLayer(forward: (x: Traced, tools: LayerTools) => Traced): CustomLayer {
  const recorder = startTracing('defineLayer', forward);
  const weight: LayerTools['weight'] = (name, sizes, initializer) => {
    const shape = recorder.referAll(sizes, 'the sizes of a weight');
    return new Traced(recorder, recorder.record('weight', [], { name, shape, initializer }));
  };
  const result = forward(new Traced(recorder, 'x'), { ...toolsOf(recorder), weight });
  return { type: 'custom', function: recorder.finish(result) };
}

/**
 * Makes a loss from a function of one example's output and target. The example's loss is the mean of what it returns.
 *
 * @example
 * const logCosh = defineLoss((output, target) => {
 *   const error = output.sub(target);
 *   return error.mul(-2).softplus().add(error).sub(Math.LN2);
 * });
 *
 * @throws HomegradError if the function cannot be traced. Its shapes are checked by `createModel`.
 */
export function defineLoss(
  measure: (output: Traced, target: Traced, tools: TraceTools) => Traced,
  options?: CustomLossOptions,
): CustomLoss {
  const recorder = startTracing('defineLoss', measure);
  const result = measure(new Traced(recorder, 'output'), new Traced(recorder, 'target'), toolsOf(recorder));
  return { ...options, type: 'custom', function: recorder.finish(result) };
}

function startTracing(place: string, traced: unknown): Recorder {
  const recorder = new Recorder(place);
  if (typeof traced !== 'function') recorder.refuse(`expects a function over tensors, but got ${typeof traced}`);
  return recorder;
}

function toolsOf(recorder: Recorder): TraceTools {
  return {
    constant: (values) =>
      new Traced(
        recorder,
        Array.isArray(values)
          ? recorder.record('constant', [], { values: [...values] })
          : recorder.refer(values, 'a constant'),
      ),
    range: (size) => new Traced(recorder, recorder.record('range', [], { size: recorder.refer(size, 'a range') })),
  };
}
