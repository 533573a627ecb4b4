// Splits a set of photos, and poses the problem of telling its classes apart.

import { checkOptions } from '../../base/options.js';
import { HomegradError } from '../../index.js';
import { readLabels } from '../declared.js';
import { findBursts } from '../image/copies.js';
import * as rules from '../option-rules.js';
import { pause } from '../work.js';
import type { DataWarning, Problem } from '../problem.js';
import { fitBaselines } from '../score.js';
import { blankBaselines } from '../score/baselines.js';
import { labelFinder } from '../columns/names.js';
import { splitPhotos } from './hold-out.js';
import { learnerFor } from './learners.js';
import { type PhotoPreprocessing, scorePhotos, sketchOf, stackSketches } from './report.js';
import { splitByClass } from './split.js';
import { joinGroups, survey } from './survey.js';
import type { PhotoReport, PhotoSet, PreparePhotosOptions } from './types.js';

const MAX_CLASSES = 1024;

/** What a score on these classes leaves out. */
function caveatsOf(labels: readonly string[], classes: Int32Array, test: Int32Array): DataWarning[] {
  if (test.length === 0) {
    const message = 'no photo is held out, so the score is of photos that the model has seen';
    return [{ code: 'nothingHeldOut', message }];
  }
  const scored = new Set(test.map((row) => classes[row]));
  const cure = 'give it more photos, which are neither copies nor of one recording or group';
  return labels
    .filter((_, i) => !scored.has(i))
    .map((subject) => ({
      code: 'unscoredClass',
      subject,
      message: `no photo of "${subject}" is held out, so the score says nothing of that class; ${cure}`,
    }));
}

export async function preparePhotos(
  set: PhotoSet,
  options: PreparePhotosOptions = {},
): Promise<Problem<PhotoReport, 'photos'>> {
  checkOptions('preparePhotos', options, rules.preparePhotosOptions);
  const { signal } = options;
  const { classes: counts, warnings, groups: known, originals } = await survey(set, 'preparePhotos');
  const declared = options.labels === undefined ? undefined : readLabels(options.labels, 'preparePhotos');
  const [photos, labels] = [[...set.photos], declared ?? counts.map(({ label }) => label)];
  if (labels.length < 2 || labels.length > MAX_CLASSES) {
    const found = labels.length === 1 ? `all the photos are "${labels[0]}"` : `there are ${labels.length} classes`;
    throw new HomegradError(
      'invalidData',
      `${found}; give from 2 to ${MAX_CLASSES} classes, each in a folder of its own`,
    );
  }
  const classOf = labelFinder(labels);
  const classes = Int32Array.from(photos, ({ label }) => classOf(label));
  const unknown = photos.find((_, i) => classes[i] < 0);
  if (unknown) {
    const problem = `${unknown.name} has the class "${unknown.label}", which is not declared`;
    throw new HomegradError('invalidData', `${problem}; add it to the labels, or remove its photos`);
  }
  const sketches: Uint8Array[] = [];
  for (const { thumbnail } of photos) {
    await pause(signal);
    sketches.push(await sketchOf(thumbnail));
  }
  // Where the user has said what belongs together, or what is held out, that stands.
  const open = classes.map((code, i) => (declared || photos[i].heldOut || photos[i].group !== undefined ? -1 : code));
  const groups = joinGroups(known, await findBursts(stackSketches(sketches).data, open));
  const [train, test] = await (declared
    ? splitPhotos(photos, { ...options, groups })
    : splitByClass(photos, classes, { groups, originals }, options));
  if (train.length === 0) throw new HomegradError('invalidData', 'every photo is held out; give some to train on');
  const pick = <T>(items: ArrayLike<T>, rows: Int32Array): T[] => Array.from(rows, (row) => items[row]);
  const y = { shape: [train.length], data: Int32Array.from(pick(classes, train)) };
  const unseen = labels.find((_, i) => !y.data.includes(i));
  if (unseen && !declared)
    throw new HomegradError('invalidData', `every photo of "${unseen}" is held out; give it some to train on`);
  const heldOut = test.length > 0;
  warnings.push(...caveatsOf(labels, classes, test));

  const trainingSet = { photos: pick(photos, train), y, classes: labels.length };
  const learner = await learnerFor(set, trainingSet, options);
  const x = await learner.inputs(trainingSet.photos);
  const [scored, scoredInputs] = heldOut ? [test, await learner.inputs(pick(photos, test))] : [train, x];
  const baselines = await fitBaselines(
    { x: stackSketches(pick(sketches, train)), y },
    { classes: labels.length, signal },
  );
  const backbone = set.backbone?.name ?? null;
  const kept = declared
    ? { baselines: blankBaselines('classes', labels.length), declared: true as const }
    : { baselines };
  const preprocessing: PhotoPreprocessing = { kind: 'photos', version: 1, resize: set.resize, backbone, ...kept };

  return {
    kind: 'photos',
    spec: learner.spec,
    fit: learner.fit,
    initialize: learner.initialize,
    complete: learner.complete,
    data: { x, y },
    labels,
    preprocessing,
    warnings,
    async score(model, work) {
      const answered = {
        actual: Int32Array.from(pick(classes, scored)),
        probabilities: (await model.predict(scoredInputs)).data,
        sketches: pick(sketches, scored),
        groups: new Set(groups).size < groups.length ? Int32Array.from(pick(groups, scored)) : undefined,
      };
      const names = pick(photos, scored).map(({ name }) => name);
      const score = await scorePhotos(answered, labels, baselines, work);
      return { ...score, heldOut, names, positions: scored.slice(), skipped: set.skipped };
    },
  };
}
