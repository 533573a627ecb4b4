// A site's photos. The sites agree on the classes alone, since pixels and features need no scaling.

import { sharedCore } from '../../../base/core/shared.js';
import { loadBackbone } from '../../../data/photos/backbone.js';
import { completer, inputsOf } from '../../../data/photos/learners.js';
import { readPhotos } from '../../../data/photos/read.js';
import type { PhotoPreprocessing } from '../../../data/photos/report.js';
import { survey as surveyPhotos } from '../../../data/photos/survey.js';
import type { Backbone, BackboneName, PhotoInput, PhotoSet } from '../../../data/photos/types.js';
import { HomegradError, type Model, type ModelOptions, type Preprocessing } from '../../../index.js';
import type { PhotosData, SiteData, SiteOptions } from '../types.js';
import { holdingOut, summaryOf, type Survey } from './survey.js';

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
  const reading = { photos: 0, hasBackbone: Boolean(data.backbone), size: data.size, fit: data.fit };
  const { width: size, fit } = (await sharedCore('data')).call('planReading', reading).resize;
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
  const set = await read(task.data, data, options);
  const { core, photos, summary } = await surveyPhotos(set, 'prepare', options);
  const pipeline = await sharedCore('pipeline');
  const { stability } = holdingOut(task, share, options);
  const split = core.call('splitPhotos', { test: share, stability });

  function classify(labels: string[], subject?: string) {
    const classes = core.call('findClasses', { known: labels, given: photos.map(({ label }) => label) });
    return {
      codes: classes,
      ...pipeline.call('keepKnownClasses', { labels, classes, train: split.train, test: split.test, subject }),
    };
  }
  const declared = pipeline.call('answersOfTask', { task }).labels;
  const own = declared
    ? classify(declared)
    : classify(
        summary.classes.map(({ label }) => label),
        'the set of photos',
      );
  return {
    ...split,
    summary: summaryOf(own, { classNames: own.classNames }),
    warnings: [...summary.warnings, ...split.warnings, ...own.warnings],
    async encode({ labels = [] }) {
      const { codes, ...known } = classify(labels);
      const examplesOf = async (rows: Int32Array) => ({
        x: await inputsOf(
          set,
          Array.from(rows, (row) => photos[row]),
        ),
        y: { shape: [rows.length], data: rows.map((row) => codes[row]) },
      });
      const [train, test] = await Promise.all(
        [known.train, known.test].map(async (rows) => (rows.length > 0 ? examplesOf(rows) : undefined)),
      );
      return { train, test, warnings: known.warnings };
    },
  };
};
