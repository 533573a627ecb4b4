// Has the library build a draft network, for each layer's shape or for the reason why it cannot be built.

import { createModel, HomegradError, type Layer, type ModelSpec, type Summary } from 'homegrad';

/** A top-level layer, with the parameters of any inside it. */
export interface LayerShape {
  output: number[];
  parameters: number;
}

export interface Verdict {
  /** Of the layers up to any that fails. */
  shapes: LayerShape[];
  error?: unknown;
  /** The position of the top-level layer that the error is about. */
  culprit?: number;
}

async function shapesOf(spec: ModelSpec): Promise<LayerShape[]> {
  const model = await createModel(spec, { backend: 'wasm', threads: 1, seed: 0 });
  const { layers }: Summary = await model.summary().finally(() => model.dispose());
  const shapes: LayerShape[] = [];
  for (const { depth, output, parameters } of layers) {
    if (depth === 0) shapes.push({ output, parameters });
    else shapes[shapes.length - 1].parameters += parameters;
  }
  return shapes;
}

/** A layer and all those inside it, which is how error messages count. The draft may hold any JSON. */
function sizeOf(layer: unknown): number {
  const { layers, shortcut, branches } = (layer ?? {}) as Record<string, unknown>;
  const inner = [layers, shortcut, branches].filter(Array.isArray).flat(2);
  return inner.reduce((sum: number, each) => sum + sizeOf(each), 1);
}

function culpritOf(error: unknown, layers: Layer[]): number | undefined {
  let place = Number(error instanceof HomegradError && /^layer (\d+)/.exec(error.message)?.[1]);
  const index = place > 0 ? layers.findIndex((layer) => (place -= sizeOf(layer)) <= 0) : -1;
  return index < 0 ? undefined : index;
}

export async function check(spec: ModelSpec): Promise<Verdict> {
  try {
    return { shapes: await shapesOf(spec) };
  } catch (error) {
    const culprit = culpritOf(error, spec.layers);
    // This loss takes any output.
    const before: ModelSpec = { ...spec, layers: spec.layers.slice(0, culprit), loss: 'mse' };
    return { error, culprit, shapes: await shapesOf(before).catch(() => []) };
  }
}
