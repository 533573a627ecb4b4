// Splits a set of photos, and poses the problem of telling its classes apart.

import { checkOptions } from '../../base/options.js';
import * as rules from '../option-rules.js';
import type { Problem } from '../problem.js';
import { blankBaselines, fitBaselines } from '../score/baselines.js';
import { learnerFor } from './learners.js';
import { type PhotoPreprocessing, scorePhotos, stackSketches } from './report.js';
import { survey } from './survey.js';
import type { PhotoReport, PhotoSet, PreparePhotosOptions } from './types.js';

const pick = <T>(items: ArrayLike<T>, rows: Int32Array): T[] => Array.from(rows, (row) => items[row]);

export async function preparePhotos(
  set: PhotoSet,
  options: PreparePhotosOptions = {},
): Promise<Problem<PhotoReport, 'photos'>> {
  checkOptions('preparePhotos', options, rules.preparePhotosOptions);
  const { core, photos, sketches, summary } = await survey(set, 'preparePhotos', options);
  const isDeclared = options.labels !== undefined;
  const request = {
    labels: options.labels,
    test: options.test,
    seed: options.seed,
    stability: isDeclared ? 'independent' : 'none',
  } as const;
  const { labels, classes, train, test, groups, warnings, ...choice } = core.call('classifyPhotos', request);

  const [trained, y] = [pick(photos, train), { shape: [train.length], data: train.map((row) => classes[row]) }];
  const { inputs, ...learner } = await learnerFor(set, { trained, y, classes: labels.length }, options);
  const [x, heldOut] = [await inputs(trained), test.length > 0];
  const [scored, scoredInputs] = heldOut ? [test, await inputs(pick(photos, test))] : [train, x];
  const baselines = await fitBaselines(
    { x: stackSketches(pick(sketches, train)), y },
    { classes: labels.length, signal: options.signal },
  );
  const kept = isDeclared
    ? { baselines: blankBaselines('classes', labels.length), declared: true as const }
    : { baselines };
  const backbone = set.backbone?.name ?? null;
  return {
    kind: 'photos',
    ...learner,
    ...choice,
    data: { x, y },
    labels,
    preprocessing: { kind: 'photos', version: 1, resize: set.resize, backbone, ...kept } satisfies PhotoPreprocessing,
    warnings: [...summary.warnings, ...warnings],
    async score(model, work) {
      const answered = {
        actual: scored.map((row) => classes[row]),
        probabilities: (await model.predict(scoredInputs)).data,
        sketches: pick(sketches, scored),
        groups: groups && scored.map((row) => groups[row]),
      };
      const names = pick(photos, scored).map(({ name }) => name);
      return {
        ...(await scorePhotos(answered, labels, baselines, work)),
        heldOut,
        names,
        positions: scored.slice(),
        skipped: set.skipped,
      };
    },
  };
}
