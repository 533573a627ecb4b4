// Gives photos to a trained model, resized by the rule that it was trained with.

import { checkOptions } from '../../base/options.js';
import { HomegradError, type Model } from '../../index.js';
import * as rules from '../option-rules.js';
import type { WorkOptions } from '../problem.js';
import { listEntries, unlabelled, without } from './entries.js';
import { run } from './extractor.js';
import { type PhotoPreprocessing, scorePhotos, sketchOf } from './report.js';
import { batchesOf, thumbnailOf } from './stream.js';
import type { PhotoInput, PhotoPrediction, PhotoPredictions, PhotoReport } from './types.js';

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
  const { resize, labels } = storedIn(model);
  const listing = await listEntries(input);
  const predictions: PhotoPrediction[] = [];
  for await (const batch of batchesOf(listing, resize, options)) {
    for (const [i, probabilities] of (
      await run(
        model,
        batch.map(({ pixels }) => pixels),
      )
    ).entries()) {
      const confidence = Math.max(...probabilities);
      predictions.push({
        name: batch[i].entry.name,
        label: labels[probabilities.indexOf(confidence)],
        confidence,
        probabilities,
      });
    }
  }
  return { labels, predictions, skipped: listing.skipped };
}

/** A photo of a class that the model lacks is skipped and named. */
export async function evaluate(model: Model, input: PhotoInput, options: WorkOptions = {}): Promise<PhotoReport> {
  checkOptions('evaluate', options, rules.workOptions);
  const { resize, labels, baselines } = storedIn(model);
  const classOf = (label = ''): number =>
    labels.includes(label)
      ? labels.indexOf(label)
      : labels.findIndex((known) => known.toLowerCase() === label.toLowerCase());
  const listing = without(
    await listEntries(input),
    (entry) => unlabelled(entry) ?? (classOf(entry.label) < 0 ? `the model has no class "${entry.label}"` : undefined),
  );
  const probabilities = new Float32Array(listing.entries.length * labels.length);
  const [names, actual, sketches]: [string[], number[], Uint8Array[]] = [[], [], []];
  for await (const batch of batchesOf(listing, resize, options)) {
    const rows = await run(
      model,
      batch.map(({ pixels }) => pixels),
    );
    for (const [i, { entry, pixels }] of batch.entries()) {
      probabilities.set(rows[i], names.length * labels.length);
      names.push(entry.name);
      actual.push(classOf(entry.label));
      sketches.push(await sketchOf(await thumbnailOf(pixels, resize)));
    }
  }
  const answered = {
    actual: Int32Array.from(actual),
    probabilities: probabilities.subarray(0, names.length * labels.length),
    sketches,
  };
  const score = await scorePhotos(answered, labels, baselines, options);
  return { ...score, heldOut: true, names, positions: Int32Array.from(names.keys()), skipped: listing.skipped };
}
