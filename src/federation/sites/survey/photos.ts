// A site's photos. The sites agree on the classes alone, since pixels and features need no scaling.

import { sharedCore } from '../../../base/core/shared.js';
import { take } from '../../../data/columns/columns.js';
import { labelFinder } from '../../../data/columns/names.js';
import { loadBackbone } from '../../../data/photos/backbone.js';
import { completer, inputsOf, unmixedSpec } from '../../../data/photos/learners.js';
import { readPhotos } from '../../../data/photos/read.js';
import type { PhotoPreprocessing } from '../../../data/photos/report.js';
import { survey as surveyPhotos } from '../../../data/photos/survey.js';
import type { Backbone, BackboneName, PhotoInput, PhotoSet } from '../../../data/photos/types.js';
import { blankBaselines } from '../../../data/score/baselines.js';
import { hashRows, PARTS, splitExamples } from '../../../data/split.js';
import { HomegradError, type Model, type ModelOptions, type Preprocessing } from '../../../index.js';
import type { Outline, PhotosData, SiteData, SiteOptions } from '../types.js';
import { holdingOut, summaryOf, type Survey } from './survey.js';

function resizeOf({ backbone, size = backbone ? 224 : 64, fit = 'cover' }: PhotosData): PhotoPreprocessing['resize'] {
  return { width: size, height: size, fit };
}

/** The default network, and what it keeps. */
export function modelFor(
  data: PhotosData,
  { labels = [] }: Outline,
): { spec: object; preprocessing: PhotoPreprocessing } {
  const [resize, baselines] = [resizeOf(data), blankBaselines('classes', labels.length)];
  return {
    spec: unmixedSpec(data.backbone, resize.width, labels.length),
    preprocessing: { kind: 'photos', version: 1, resize, backbone: data.backbone ?? null, baselines },
  };
}

async function backboneFor(name: BackboneName, { backbone, signal, onProgress }: SiteOptions): Promise<Backbone> {
  if (!backbone) return loadBackbone({ name, signal, onProgress });
  if (backbone.name === name) return backbone;
  throw new HomegradError('invalidOption', `the task's backbone is ${name}, but the one given is ${backbone.name}`);
}

/** The backbone and the trained head as one new model. */
export async function complete(
  preprocessing: Preprocessing,
  head: Model,
  { backbone, ...options }: ModelOptions & Pick<SiteOptions, 'backbone'>,
): Promise<Model> {
  const { backbone: name, resize } = preprocessing as PhotoPreprocessing;
  if (!name) return head;
  const { backend, threads, worker } = options;
  return completer(await backboneFor(name, { backbone }), resize.width, { backend, threads, worker })(head, options);
}

async function read(data: PhotosData, given: SiteData, options: SiteOptions): Promise<PhotoSet> {
  const { width: size, fit } = resizeOf(data);
  if (!Array.isArray((given as Partial<PhotoSet> | undefined)?.photos)) {
    const { device, signal, onProgress } = options;
    const backbone = data.backbone && (await backboneFor(data.backbone, options));
    return readPhotos(given as PhotoInput, { backbone, size, fit, keepPixels: false, device, signal, onProgress });
  }
  const set = given as PhotoSet;
  if (set.backbone?.name === data.backbone && set.resize.width === size && set.resize.fit === fit) return set;
  const wanted = `the size ${size}, the fit ${fit} and ${data.backbone ?? 'no backbone'}`;
  throw new HomegradError(
    'invalidData',
    `the task needs photos that were read with ${wanted}; give the files themselves`,
  );
}

export const survey: Survey<PhotosData> = async (task, data, share, options) => {
  const [core, set] = [await sharedCore('pipeline'), await read(task.data, data, options)];
  const { classes, groups, warnings } = await surveyPhotos(set, 'prepare');
  const { photos } = set;
  const partOf = (heldOut?: boolean): number =>
    PARTS.indexOf(share !== undefined || heldOut === undefined ? 'none' : heldOut ? 'test' : 'train');
  const examples = {
    count: photos.length,
    noun: 'photos',
    hashes: await hashRows(photos.length, [photos.map(({ group, thumbnail }) => group ?? thumbnail.data)], options),
    originals: groups,
    given: Uint8Array.from(photos, ({ heldOut }) => partOf(heldOut)),
  };
  const split = await splitExamples(examples, holdingOut(task, share, options));

  function classify(labels: string[], subject?: string) {
    const codes = Int32Array.from(
      photos.map(({ label }) => label),
      labelFinder(labels),
    );
    return {
      codes,
      ...core.call('keepKnownClasses', { labels, classes: codes, train: split.train, test: split.test, subject }),
    };
  }
  const declared = core.call('answersOfTask', { task }).labels;
  const own = declared
    ? classify(declared)
    : classify(
        classes.map(({ label }) => label),
        'the set of photos',
      );
  return {
    ...split,
    summary: summaryOf(own, { classNames: own.classNames }),
    warnings: [...warnings, ...split.warnings, ...own.warnings],
    async encode({ labels = [] }) {
      const { codes, ...known } = classify(labels);
      const [train, test] = [known.train, known.test].map((rows) =>
        rows.length > 0
          ? {
              x: inputsOf(
                set,
                Array.from(rows, (row) => photos[row]),
              ),
              y: { shape: [rows.length], data: take(codes, rows) },
            }
          : undefined,
      );
      return { train, test, warnings: known.warnings };
    },
  };
};
