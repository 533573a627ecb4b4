// Makes a network's inputs from photos, and joins a trained top to its backbone. core/data/photos has the networks.

import { sharedCore } from '../../base/core/shared.js';
import { UNBOUNDED } from '../../engine/privacy/accountant.js';
import {
  createModel,
  type FloatTensor,
  HomegradError,
  type Model,
  type ModelOptions,
  type Tensor,
} from '../../index.js';
import type { Problem } from '../problem.js';
import { pause } from '../work.js';
import { run, stack, withExtractor } from './extractor.js';
import { BATCH } from './stream.js';
import type { Backbone, BackboneDevice, Photo, PhotoSet, PreparePhotosOptions } from './types.js';

type Weights = Record<string, FloatTensor>;

interface Learner extends Pick<Problem, 'spec' | 'fit'> {
  initialize?: Problem['initialize'];
  complete?: Problem['complete'];
  /** The network's input for these photos. */
  inputs: (photos: Photo[]) => Promise<Tensor>;
}

function kept<Part extends 'pixels' | 'features'>(photo: Photo, part: Part, length: number): NonNullable<Photo[Part]> {
  const values = photo[part];
  if (values?.length === length) return values;
  const cure = values || part === 'features' ? 'read it again with addTo' : 'read the photos with keepPixels: true';
  throw new HomegradError('invalidData', `${photo.name} lacks the ${part} that this set needs; ${cure}`);
}

/** The photos' features where there is a backbone, and otherwise their pixels. */
export async function inputsOf({ backbone, resize: { width } }: PhotoSet, photos: Photo[]): Promise<Tensor> {
  const features = backbone && (await sharedCore('data')).call('findBackbone', { name: backbone.name }).features;
  const examples = photos.map((photo) =>
    features ? kept(photo, 'features', features) : kept(photo, 'pixels', 3 * width * width),
  );
  return stack(examples, features ? [features] : [width, width, 3]);
}

const layerOf = (weight: string): string => weight.slice(0, weight.lastIndexOf('.'));
const namesOf = async (model: Model): Promise<string[]> => (await model.summary()).layers.map(({ name }) => name);

/** The weights of the layers with these names. */
const weightsOf = (names: string[], weights: Weights): Weights =>
  Object.fromEntries(Object.entries(weights).filter(([weight]) => names.includes(layerOf(weight))));

/** Makes one model from pixels to classes: the frozen layers below the top `fineTune` blocks, and then the trained ones. */
export function completer(backbone: Backbone, side: number, device?: BackboneDevice, fineTune = 0) {
  return async (top: Model, options: ModelOptions = {}): Promise<Model> => {
    const [{ labels, preprocessing, spec }, { layers: rows }] = [top, await top.summary()];
    const request = { backbone: backbone.name, side, fineTune, upper: spec.layers, rows };
    const { layers } = (await sharedCore('images')).call('backboneLayers', request);
    // Without a record, a private fit would take a model with declared labels for a new one.
    const privacy = top.privacy ?? (preprocessing?.['declared'] ? UNBOUNDED : undefined);
    const whole = await createModel(
      { ...spec, input: [side, side, 3], layers },
      { ...options, labels, preprocessing, privacy },
    );
    try {
      // A layer with no name of its own is numbered anew in the whole.
      const names = await namesOf(whole);
      const below = names.length - rows.length;
      const weights = weightsOf(
        names.slice(0, below),
        await withExtractor(backbone, side, device, (model) => model.getWeights()),
      );
      for (const [weight, tensor] of Object.entries(await top.getWeights())) {
        const layer = layerOf(weight);
        weights[names[below + rows.findIndex(({ name }) => name === layer)] + weight.slice(layer.length)] = tensor;
      }
      await whole.setWeights(weights);
      return whole;
    } catch (error) {
      await whole.dispose();
      throw error;
    }
  };
}

/** `trained` are the training photos, and `y` their classes. */
export async function learnerFor(
  set: PhotoSet,
  { trained, y, classes }: { trained: Photo[]; y: Tensor; classes: number },
  { fineTune, device, labels, seed = 0, signal, onProgress }: PreparePhotosOptions,
): Promise<Learner> {
  const [core, { backbone, photos }, side] = [await sharedCore('images'), set, set.resize.width];
  const sizes = { side, classes, trained: trained.length, photos: photos.length };
  const learning = { ...sizes, backbone: backbone?.name, isDeclared: labels !== undefined };
  const own = {
    ...core.call('photoTraining', { ...learning, fineTune }),
    complete: backbone && completer(backbone, side, device, fineTune),
  };
  if (!backbone || !fineTune) return { ...own, inputs: (some) => inputsOf(set, some) };

  const pixelsOf = (photo: Photo): Uint8Array => kept(photo, 'pixels', side * side * 3);
  photos.forEach(pixelsOf);
  // A new head's large gradients would spoil the blocks below it, so it is fitted first.
  const probe = core.call('photoTraining', learning);
  const [x, model] = [await inputsOf(set, trained), await createModel(probe.spec, { ...device, seed })];
  const head = await model
    .fit({ x, y }, { ...probe.fit, signal })
    .then(() => model.getWeights())
    .finally(() => model.dispose());
  const lend = <T>(work: (model: Model) => Promise<T>): Promise<T> => withExtractor(backbone, side, device, work);
  const layer = core.call('backboneLayers', { backbone: backbone.name, side, fineTune }).layers.at(-1)?.name;
  let done = 0;
  return {
    ...own,
    async inputs(some) {
      const size = own.spec.input.reduce((a, b) => a * b);
      const data = new Float32Array(some.length * size);
      for (let first = 0; first < some.length; first += BATCH) {
        await pause(signal);
        const rows = await lend((extractor) => run(extractor, some.slice(first, first + BATCH).map(pixelsOf), layer));
        rows.forEach((row, i) => data.set(row, (first + i) * size));
        onProgress?.({ done: (done += rows.length), total: photos.length });
      }
      return { shape: [some.length, ...own.spec.input], data };
    },
    async initialize(top) {
      await top.setWeights(
        weightsOf(await namesOf(top), { ...(await lend((extractor) => extractor.getWeights())), ...head }),
      );
    },
  };
}
