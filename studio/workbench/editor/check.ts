// Has the library build a draft network, for each layer's shape or for the reason why it cannot be built.

import { createModel, type GraphSpec, HomegradError, type LayerSummary, type Summary } from 'homegrad';
import { countOf } from './tree.js';

/** Positions are depth first. */
export interface Verdict {
  /** After an error, those before the top-level layer that holds it. */
  layers: LayerSummary[];
  outputs?: Summary['outputs'];
  error?: unknown;
  /** The position of the layer that the error is about. */
  culprit?: number;
}

async function summarize(spec: GraphSpec): Promise<Summary> {
  const model = await createModel(spec, { backend: 'wasm', threads: 1, seed: 0 });
  return model.summary().finally(() => model.dispose());
}

export async function check(spec: GraphSpec): Promise<Verdict> {
  try {
    const { layers, outputs } = await summarize(spec);
    return { layers, outputs };
  } catch (error) {
    const place = Number(error instanceof HomegradError && /^layer (\d+)/.exec(error.message)?.[1]);
    const culprit = place > 0 && place <= countOf(spec.layers) ? place - 1 : undefined;
    const sound = spec.layers.filter((_, i, all) => countOf(all.slice(0, i + 1)) <= (culprit ?? Infinity));
    // This loss takes any output.
    const start = await summarize({ ...spec, layers: sound, loss: 'mse', outputs: undefined }).catch(() => undefined);
    return { error, culprit, layers: start?.layers ?? [] };
  }
}

export const formatShape = (shape: readonly number[]): string => shape.join(' × ');

const formatShapes = (shapes: Record<string, number[]>): string =>
  Object.entries(shapes)
    .map(([name, shape]) => `${name}: ${formatShape(shape)}`)
    .join(', ');

export const formatInputs = ({ input, inputs }: GraphSpec): string =>
  inputs ? formatShapes(inputs) : formatShape(input);

export const formatOutputs = ({ layers, outputs }: Verdict): string =>
  outputs ? formatShapes(outputs) : formatShape(layers.findLast(({ depth }) => depth === 0)?.output ?? []);
