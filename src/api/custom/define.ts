// Traces a user's function, once, into a layer or a loss that is plain JSON.

import { nearestName } from '../../base/options.js';
import type { CustomLoss, CustomLossOptions } from '../../base/types/losses.js';
import type { Initializer } from '../../base/types/layer-values.js';
import type { CustomLayer } from '../../base/types/layers.js';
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
  /** In training, standard normal numbers, drawn anew for each example at each step. Outside training, zeros. */
  randomNormal: (shape: Size[]) => Traced;
  /** In training, numbers from 0 up to 1, drawn anew for each example at each step. Outside training, 0.5. */
  randomUniform: (shape: Size[]) => Traced;
  /** Adds the mean of `terms` to the example's loss, in training, validation and `evaluate`. */
  addLoss: (terms: Traced) => void;
}

/** Options of `defineLayer`. */
export interface CustomLayerOptions {
  /** How many values the layer reads, which its `from` names. The function gets them as an array. */
  inputs: number;
}

/** The core's limit on what one layer reads. */
const MAX_INPUTS = 64;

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
export function defineLayer(forward: (x: Traced, tools: LayerTools) => Traced): CustomLayer;
/**
 * Makes a layer that reads several values.
 *
 * @example
 * const dot = defineLayer(([a, b]) => a.mul(b).sum(), { inputs: 2 });
 * const layer = { ...dot, from: ['user', 'item'] };
 */
export function defineLayer(
  forward: (inputs: Traced[], tools: LayerTools) => Traced,
  options: CustomLayerOptions,
): CustomLayer;
export function defineLayer(
  forward: (x: never, tools: LayerTools) => Traced,
  options?: CustomLayerOptions,
): CustomLayer {
  const recorder = startTracing('defineLayer', forward);
  const inputs = options === undefined ? undefined : countInputs(recorder, options);
  const x = inputs
    ? Array.from({ length: inputs }, (_, i) => new Traced(recorder, `x${i}`))
    : new Traced(recorder, 'x');
  const result = forward(x as never, layerToolsOf(recorder));
  return { type: 'custom', function: { ...recorder.finish(result), ...(inputs && { inputs }) } };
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

function layerToolsOf(recorder: Recorder): LayerTools {
  const draw = (op: string) => (sizes: Size[]) =>
    new Traced(recorder, recorder.record(op, [], { shape: recorder.referAll(sizes, `the sizes of ${op}`) }));
  return {
    ...toolsOf(recorder),
    weight: (name, sizes, initializer) => {
      const shape = recorder.referAll(sizes, 'the sizes of a weight');
      return new Traced(recorder, recorder.record('weight', [], { name, shape, initializer }));
    },
    randomNormal: draw('randomNormal'),
    randomUniform: draw('randomUniform'),
    addLoss: (terms) => void recorder.record('addLoss', [terms], {}),
  };
}

function countInputs(recorder: Recorder, options: CustomLayerOptions): number {
  const { inputs, ...others } = { ...options };
  for (const key of Object.keys(others)) {
    const spread = 'it takes only inputs, so spread the layer to give it any other';
    recorder.refuse(`unknown option "${key}"; ${nearestName(key, ['inputs']) ? 'did you mean "inputs"?' : spread}`);
  }
  if (Number.isInteger(inputs) && inputs >= 1 && inputs <= MAX_INPUTS) return inputs;
  return recorder.refuse(`inputs must be a whole number from 1 to ${MAX_INPUTS}, but got ${String(inputs)}`);
}
