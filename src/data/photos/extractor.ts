// Runs a backbone. Its model is kept for a while, so that adding a frame at a time does not build it each time.

import { sharedCore } from '../../base/core/shared.js';
import { timed } from '../../base/stages.js';
import { createModel, HomegradError, importPyTorch, type Model, type Tensor } from '../../index.js';
import type { Backbone, BackboneDevice } from './types.js';

const IDLE_MILLISECONDS = 30_000;
const CLASSIFIER = /(^|\.)(fc|classifier)\.(weight|bias)$/;

interface Extractor {
  weights: Blob;
  settings: string;
  model: Promise<Model>;
  users: number;
  timer?: ReturnType<typeof setTimeout>;
}

const extractors = new Set<Extractor>();

async function build({ name, weights }: Backbone, size: number, device: BackboneDevice): Promise<Model> {
  const { layers } = (await sharedCore('images')).call('backboneLayers', { backbone: name, side: size });
  const model = await createModel({ input: [size, size, 3], layers, loss: 'mse' }, device);
  try {
    const { unused } = await importPyTorch(model, weights, { ignoreUnused: true });
    const extra = unused.find((tensor) => !CLASSIFIER.test(tensor));
    if (extra) throw new HomegradError('invalidWeights', `the backbone has ${extra}, so it is not built like ${name}`);
    return model;
  } catch (error) {
    await model.dispose();
    throw error;
  }
}

function discard(extractor: Extractor): void {
  extractors.delete(extractor);
  extractor.model.then((model) => model.dispose()).catch(() => undefined);
}

/** Lends the model that turns pixels into features. */
export async function withExtractor<T>(
  backbone: Backbone,
  size: number,
  { backend, threads, worker }: BackboneDevice = {},
  work: (model: Model) => Promise<T>,
): Promise<T> {
  const device = { backend, threads, worker };
  const [{ weights }, settings] = [backbone, JSON.stringify([size, device])];
  const found = [...extractors].find((kept) => kept.weights === weights && kept.settings === settings);
  const extractor = found ?? { weights, settings, model: build(backbone, size, device), users: 0 };
  extractors.add(extractor);
  clearTimeout(extractor.timer);
  extractor.users++;
  try {
    return await timed('backbone', async () => work(await extractor.model));
  } catch (error) {
    // The model may be what failed.
    if (!(error instanceof HomegradError && error.code === 'aborted')) extractors.delete(extractor);
    throw error;
  } finally {
    if (--extractor.users === 0) {
      extractor.timer = setTimeout(() => discard(extractor), extractors.has(extractor) ? IDLE_MILLISECONDS : 0);
      (extractor.timer as { unref?(): void }).unref?.();
    }
  }
}

/** Examples of one shape and type, as a tensor. */
export function stack(examples: readonly (Uint8Array | Float32Array)[], shape: number[]): Tensor {
  const size = shape.reduce((a, b) => a * b);
  const data = new (examples[0] instanceof Uint8Array ? Uint8Array : Float32Array)(examples.length * size);
  examples.forEach((example, i) => data.set(example, i * size));
  return { shape: [examples.length, ...shape], data };
}

/** The model's output, or a layer's, as an array of its own for each image. */
export async function run(model: Model, images: readonly Uint8Array[], layer?: string): Promise<Float32Array[]> {
  const { data } = await model.predict(stack(images, model.spec.input), { layer });
  const size = data.length / images.length;
  return images.map((_, i) => data.slice(i * size, (i + 1) * size));
}
