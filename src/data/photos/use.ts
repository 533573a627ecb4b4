// Gives photos to a trained model, resized by the rule that it was trained with.

import { sharedCore } from '../../base/core/shared.js';
import { checkOptions } from '../../base/options.js';
import { HomegradError, type Model } from '../../index.js';
import { skippedFile } from '../image/read.js';
import type { EncodedExamples } from '../kind.js';
import * as rules from '../option-rules.js';
import type { WorkOptions } from '../problem.js';
import { listEntries, skippedOf } from './entries.js';
import { run, stack } from './extractor.js';
import { type PhotoPreprocessing, scorePhotos, sketchOf } from './report.js';
import { batchesOf, pixelsOf, thumbnailOf } from './stream.js';
import type { ListPhotosOptions, PhotoInput, PhotoPrediction, PhotoPredictions, PhotoReport } from './types.js';

function storedIn(model: Model): PhotoPreprocessing & { labels: string[] } {
  if (model.preprocessing?.version !== 1) {
    throw new HomegradError('unsupportedVersion', 'the model reads photos as a later homegrad does; update homegrad');
  }
  const stored = model.preprocessing as PhotoPreprocessing;
  const { resize, baselines } = stored as Partial<PhotoPreprocessing>;
  if (!resize || !baselines || !model.labels) {
    throw new HomegradError('invalidFile', 'the model lacks its labels, resize rule or baselines; train it again');
  }
  if (model.spec.input.join() !== [resize.height, resize.width, 3].join()) {
    throw new HomegradError(
      'invalidData',
      "this model is only the top of a network; use what train or the problem's complete gives",
    );
  }
  return { ...stored, labels: [...model.labels] };
}

export async function predict(model: Model, input: PhotoInput, options: WorkOptions = {}): Promise<PhotoPredictions> {
  checkOptions('predict', options, rules.workOptions);
  const [{ resize, labels }, entries] = [storedIn(model), await listEntries(input)];
  const predictions: PhotoPrediction[] = [];
  for await (const batch of entries.length > 0 ? batchesOf(entries, resize, options) : []) {
    for (const [i, probabilities] of (await run(model, pixelsOf(batch))).entries()) {
      const confidence = Math.max(...probabilities);
      predictions.push({
        name: batch[i].entry.name,
        label: labels[probabilities.indexOf(confidence)],
        confidence,
        probabilities,
      });
    }
  }
  return { labels, predictions, skipped: skippedOf(entries) };
}

/** A photo of a class that the model lacks gets a reason. */
async function listLabelled(caller: string, known: string[], input: PhotoInput, options: ListPhotosOptions) {
  checkOptions(caller, options, rules.listPhotosOptions);
  const entries = await listEntries(input, { ...options, known });
  const classes = (await sharedCore('images')).call('findClasses', {
    known,
    given: entries.map(({ label }) => label),
  });
  const strangers = entries.filter(({ reason }, i) => !reason && classes[i] < 0);
  for (const entry of strangers) entry.reason = `the model has no class "${entry.label}"`;
  return { entries, strangers, classesRead: () => classes.filter((_, i) => !entries[i].reason) };
}

export async function evaluate(model: Model, input: PhotoInput, options: ListPhotosOptions = {}): Promise<PhotoReport> {
  const { resize, labels, baselines } = storedIn(model);
  const { entries, classesRead } = await listLabelled('evaluate', labels, input, options);
  const [rows, sketches]: [Float32Array[], Uint8Array[]] = [[], []];
  for await (const batch of batchesOf(entries, resize, options)) {
    rows.push(...(await run(model, pixelsOf(batch))));
    for (const { pixels } of batch) sketches.push(await sketchOf(await thumbnailOf(pixels, resize)));
  }
  const [actual, names] = [classesRead(), entries.flatMap(({ name, reason }) => (reason ? [] : name))];
  const probabilities = stack(rows, [labels.length]).data as Float32Array;
  const score = await scorePhotos({ actual, probabilities, sketches }, labels, baselines, options);
  return { ...score, heldOut: true, names, positions: actual.map((_, i) => i), skipped: skippedOf(entries) };
}

export async function encode(
  model: Model,
  input: PhotoInput,
  options: ListPhotosOptions = {},
): Promise<EncodedExamples> {
  const { resize, labels } = storedIn(model);
  const { entries, strangers, classesRead } = await listLabelled('learn', labels, input, options);
  for (const { name, reason = '' } of strangers) {
    throw new HomegradError('invalidData', `${name}: ${reason}; spell it as the model does, or train a new model`);
  }
  const images: Uint8Array[] = [];
  for await (const batch of batchesOf(entries, resize, options)) images.push(...pixelsOf(batch));
  const warnings = skippedOf(entries).map(({ name, reason }) => skippedFile(name, reason));
  return { x: stack(images, model.spec.input), y: { shape: [images.length], data: classesRead() }, warnings };
}
