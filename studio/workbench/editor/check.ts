// Has the library build a draft network, for each layer's shape or for the reason why it cannot be built.

import { createModel, HomegradError, type LayerSummary, type ModelSpec } from 'homegrad';
import { countOf } from './tree.js';

/** Positions are depth first. */
export interface Verdict {
  /** After an error, those before the top-level layer that holds it. */
  layers: LayerSummary[];
  error?: unknown;
  /** The position of the layer that the error is about. */
  culprit?: number;
}

async function summarize(spec: ModelSpec): Promise<LayerSummary[]> {
  const model = await createModel(spec, { backend: 'wasm', threads: 1, seed: 0 });
  return (await model.summary().finally(() => model.dispose())).layers;
}

export async function check(spec: ModelSpec): Promise<Verdict> {
  try {
    return { layers: await summarize(spec) };
  } catch (error) {
    const place = Number(error instanceof HomegradError && /^layer (\d+)/.exec(error.message)?.[1]);
    const culprit = place > 0 && place <= countOf(spec.layers) ? place - 1 : undefined;
    const sound = spec.layers.filter((_, i, all) => countOf(all.slice(0, i + 1)) <= (culprit ?? Infinity));
    // This loss takes any output.
    return { error, culprit, layers: await summarize({ ...spec, layers: sound, loss: 'mse' }).catch(() => []) };
  }
}

export const outputOf = ({ layers }: Verdict): number[] => layers.findLast(({ depth }) => depth === 0)?.output ?? [];
