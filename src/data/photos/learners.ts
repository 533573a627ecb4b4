// The three ways to learn from photos: from scratch, with a head on fixed features, and with the top blocks too.

import { checkOption } from '../../base/options.js';
import {
  createModel,
  type FitOptions,
  type FloatTensor,
  HomegradError,
  type Layer,
  type Model,
  type ModelOptions,
  type ModelSpec,
  type Tensor,
} from '../../index.js';
import { UNBOUNDED } from '../../engine/privacy/accountant.js';
import { bodyFor } from '../arrays/network.js';
import { declaredFit } from '../declared.js';
import type { Problem } from '../problem.js';
import { pause } from '../work.js';
import { BACKBONES, cut, head, jitter, smallCnn } from './architectures.js';
import { run, stack, withExtractor } from './extractor.js';
import { stackLayers } from './stacking.js';
import { MAX_KEPT_BYTES } from './read.js';
import { BATCH } from './stream.js';
import type { Backbone, BackboneDevice, BackboneName, Photo, PhotoSet, PreparePhotosOptions } from './types.js';

export interface Learner extends Pick<Problem, 'spec' | 'fit'> {
  initialize?: Problem['initialize'];
  complete?: Problem['complete'];
  /** The network's input for these photos. */
  inputs(photos: Photo[]): Tensor | Promise<Tensor>;
}

/** The training photos and their classes. */
export interface TrainingSet {
  photos: Photo[];
  y: Tensor;
  classes: number;
}

const specOf = (input: number[], layers: Layer[]): ModelSpec => ({ input, layers, loss: 'crossEntropy' });

/** Few photos leave none to validate on, so a fit has a fixed length: about `steps`, and at least `epochs`. */
function fitOptionsFor({ photos }: TrainingSet, learningRate: number, steps: number, epochs: number): FitOptions {
  const batchSize = Math.ceil(photos.length / Math.ceil(photos.length / 32));
  return {
    optimizer: { type: 'adam', learningRate },
    schedule: { type: 'cosine' },
    batchSize,
    epochs: Math.max(epochs, Math.ceil(steps / Math.max(Math.ceil(photos.length / batchSize), 2))),
  };
}

function kept<Part extends 'pixels' | 'features'>(photo: Photo, part: Part, length: number): NonNullable<Photo[Part]> {
  const values = photo[part];
  if (values?.length === length) return values;
  const cure = values || part === 'features' ? 'read it again with addTo' : 'read the photos with keepPixels: true';
  throw new HomegradError('invalidData', `${photo.name} lacks the ${part} that this set needs; ${cure}`);
}

/** The photos' features where there is a backbone, and otherwise their pixels. */
export function inputsOf({ backbone, resize: { width } }: PhotoSet, photos: Photo[]): Tensor {
  const shape = backbone ? [BACKBONES[backbone.name].features] : [width, width, 3];
  const length = shape.reduce((a, b) => a * b);
  return stack(
    photos.map((photo) => kept(photo, backbone ? 'features' : 'pixels', length)),
    shape,
  );
}

/** A network in which no example sways another's output: batch norm would spoil both privacy and averaging. */
export function unmixedSpec(backbone: BackboneName | undefined, side: number, classes: number): ModelSpec {
  if (backbone) return specOf([BACKBONES[backbone].features], head(classes));
  const input = [side, side, 3];
  return specOf(input, [
    ...jitter(side),
    ...bodyFor(input, 'cnn', false),
    { type: 'dense', name: 'head', units: classes },
  ]);
}

function fromScratch(set: PhotoSet, trainingSet: TrainingSet): Learner {
  const { width } = set.resize;
  return {
    spec: specOf([width, width, 3], smallCnn(width, trainingSet.classes)),
    fit: fitOptionsFor(trainingSet, 0.003, 400, 20),
    inputs: (photos) => inputsOf(set, photos),
  };
}

const layerOf = (weight: string): string => weight.slice(0, weight.lastIndexOf('.'));

/** The weights of the layers with these names. */
function weightsOf(names: string[], weights: Record<string, FloatTensor>): Record<string, FloatTensor> {
  return Object.fromEntries(Object.entries(weights).filter(([weight]) => names.includes(layerOf(weight))));
}

const namesOf = async (model: Model): Promise<string[]> => (await model.summary()).layers.map(({ name }) => name);

/** One model from pixels to classes: the frozen lower layers, and then the trained ones. */
async function join(lower: Layer[], extractor: Model, top: Model, options: ModelOptions = {}): Promise<Model> {
  const layers = stackLayers(lower, top.spec.layers, (await top.summary()).layers);
  const { labels, preprocessing } = top;
  // Without a record, a private fit would take a model with declared labels for a new one.
  const privacy = top.privacy ?? (preprocessing?.['declared'] ? UNBOUNDED : undefined);
  const whole = await createModel(
    { ...top.spec, input: extractor.spec.input, layers },
    { ...options, labels, preprocessing, privacy },
  );
  try {
    // A layer with no name of its own is numbered anew in the whole.
    const [names, topNames] = [await namesOf(whole), await namesOf(top)];
    const below = names.length - topNames.length;
    const weights = weightsOf(names.slice(0, below), await extractor.getWeights());
    for (const [weight, tensor] of Object.entries(await top.getWeights())) {
      weights[names[below + topNames.indexOf(layerOf(weight))] + weight.slice(layerOf(weight).length)] = tensor;
    }
    await whole.setWeights(weights);
    return whole;
  } catch (error) {
    await whole.dispose();
    throw error;
  }
}

/** Puts the whole of a frozen backbone under a trained head. */
export function completer(backbone: Backbone, side: number, device?: BackboneDevice): NonNullable<Problem['complete']> {
  return (top, options) =>
    withExtractor(backbone, side, device, (model) => join(cut(backbone.name, 0).lower, model, top, options));
}

function onFeatures(
  set: PhotoSet,
  backbone: Backbone,
  trainingSet: TrainingSet,
  { device }: PreparePhotosOptions,
): Learner {
  return {
    spec: unmixedSpec(backbone.name, set.resize.width, trainingSet.classes),
    fit: fitOptionsFor(trainingSet, 0.002, 200, 10),
    inputs: (photos) => inputsOf(set, photos),
    complete: completer(backbone, set.resize.width, device),
  };
}

/** A new head's large gradients would spoil the blocks below it, so it is fitted first. */
async function fitHead(
  probe: Learner,
  { photos, y }: TrainingSet,
  { device, seed = 0, signal }: PreparePhotosOptions,
): Promise<Record<string, FloatTensor>> {
  const model = await createModel(probe.spec, { ...device, seed });
  try {
    await model.fit({ x: await probe.inputs(photos), y }, { ...probe.fit, signal });
    return await model.getWeights();
  } finally {
    await model.dispose();
  }
}

async function onTopBlocks(
  set: PhotoSet,
  backbone: Backbone,
  trainingSet: TrainingSet,
  options: PreparePhotosOptions,
): Promise<Learner> {
  const { fineTune = 0, device, signal, onProgress } = options;
  const blocks = BACKBONES[backbone.name].build().blocks.length;
  checkOption('preparePhotos', 'fineTune', fineTune, { form: 'number', whole: true, min: 0, max: blocks });
  const side = set.resize.width;
  const pixelsOf = (photo: Photo): Uint8Array => kept(photo, 'pixels', side * side * 3);
  set.photos.forEach(pixelsOf);
  const lend = <T>(work: (model: Model) => Promise<T>): Promise<T> => withExtractor(backbone, side, device, work);
  const { lower, upper } = cut(backbone.name, fineTune);
  const layer = lower.at(-1)?.name;
  const input = (await lend((model) => model.summary())).layers.find(({ name }) => name === layer)?.output ?? [];
  const size = input.reduce((a, b) => a * b);
  if (set.photos.length * size * 4 > MAX_KEPT_BYTES) {
    const problem = `fine-tuning ${fineTune} blocks has room for ${Math.floor(MAX_KEPT_BYTES / size / 4)} photos`;
    throw new HomegradError('tooLarge', `${problem}, but there are ${set.photos.length}; use fewer blocks or photos`);
  }
  const headWeights = await fitHead(onFeatures(set, backbone, trainingSet, options), trainingSet, options);
  let done = 0;
  return {
    spec: specOf(input, [...upper, ...head(trainingSet.classes)]),
    fit: fitOptionsFor(trainingSet, 1e-4, 60, 5),
    async inputs(photos) {
      const data = new Float32Array(photos.length * size);
      for (let first = 0; first < photos.length; first += BATCH) {
        await pause(signal);
        const rows = await lend((model) => run(model, photos.slice(first, first + BATCH).map(pixelsOf), layer));
        rows.forEach((row, i) => data.set(row, (first + i) * size));
        onProgress?.({ done: (done += rows.length), total: set.photos.length });
      }
      return { shape: [photos.length, ...input], data };
    },
    async initialize(top) {
      const weights = { ...(await lend((model) => model.getWeights())), ...headWeights };
      await top.setWeights(weightsOf(await namesOf(top), weights));
    },
    complete: (top, modelOptions) => lend((model) => join(lower, model, top, modelOptions)),
  };
}

function declared(set: PhotoSet, { classes }: TrainingSet, { fineTune, device }: PreparePhotosOptions): Learner {
  if (fineTune) {
    const cause = 'fine-tuning starts from a head that is fitted with no noise';
    throw new HomegradError('invalidOption', `${cause}, so it cannot go with declared labels; leave one of them out`);
  }
  const { backbone, resize } = set;
  return {
    spec: unmixedSpec(backbone?.name, resize.width, classes),
    fit: declaredFit(0.003),
    inputs: (photos) => inputsOf(set, photos),
    complete: backbone && completer(backbone, resize.width, device),
  };
}

export async function learnerFor(
  set: PhotoSet,
  trainingSet: TrainingSet,
  options: PreparePhotosOptions,
): Promise<Learner> {
  if (options.labels !== undefined) return declared(set, trainingSet, options);
  if (set.backbone) return (options.fineTune ? onTopBlocks : onFeatures)(set, set.backbone, trainingSet, options);
  if (options.fineTune)
    throw new HomegradError('invalidOption', 'fine-tuning needs a backbone; read the photos with one');
  return fromScratch(set, trainingSet);
}
