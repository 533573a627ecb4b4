// Photos in a federation. The sites agree on the classes alone, since pixels and features need no scaling.

import { loadBackbone } from '../../../data/photos/backbone.js';
import { splitPhotos } from '../../../data/photos/hold-out.js';
import { completer, inputsOf, unmixedSpec } from '../../../data/photos/learners.js';
import { readPhotos } from '../../../data/photos/read.js';
import type { PhotoPreprocessing } from '../../../data/photos/report.js';
import { survey } from '../../../data/photos/survey.js';
import type { Backbone, BackboneName, PhotoInput, PhotoSet } from '../../../data/photos/types.js';
import type { DataWarning } from '../../../data/problem.js';
import { blankBaselines } from '../../../data/score/baselines.js';
import { take } from '../../../data/columns/columns.js';
import { foldLabel, labelFinder } from '../../../data/columns/names.js';
import { type Dataset, HomegradError, type Model, type ModelOptions } from '../../../index.js';
import { declaredLabels } from '../task-data.js';
import type { Outline, PhotosData, SiteData, SiteOptions } from '../types.js';
import {
  checkClasses,
  commonClasses,
  countClasses,
  type PlanDraft,
  knownRows,
  type LocalData,
  type TaskOf,
} from '../kind.js';

function resizeOf({ backbone, size = backbone ? 224 : 64, fit = 'cover' }: PhotosData): PhotoPreprocessing['resize'] {
  return { width: size, height: size, fit };
}

export function plan({ data, privacy }: TaskOf<PhotosData>, { labels = [] }: Outline): PlanDraft {
  const [resize, baselines] = [resizeOf(data), blankBaselines('classes', labels.length)];
  const preprocessing: PhotoPreprocessing = {
    kind: 'photos',
    version: 1,
    resize,
    backbone: data.backbone ?? null,
    baselines,
  };
  return {
    spec: unmixedSpec(data.backbone, resize.width, labels.length),
    fit: { epochs: 5, batchSize: privacy ? 128 : 16, optimizer: { type: 'adam', learningRate: 0.002 } },
    labels,
    preprocessing,
    warnings: [],
  };
}

async function backboneFor(name: BackboneName, { backbone, signal, onProgress }: SiteOptions): Promise<Backbone> {
  if (!backbone) return loadBackbone({ name, signal, onProgress });
  if (backbone.name === name) return backbone;
  throw new HomegradError('invalidOption', `the task's backbone is ${name}, but the one given is ${backbone.name}`);
}

/** The backbone and the trained head as one new model. */
export async function complete(
  { backbone: name, resize }: PhotoPreprocessing,
  head: Model,
  { backbone, ...options }: ModelOptions & Pick<SiteOptions, 'backbone'>,
): Promise<Model> {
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

export async function open(
  task: TaskOf<PhotosData>,
  data: SiteData,
  share: number | undefined,
  options: SiteOptions,
): Promise<LocalData> {
  const set = await read(task.data, data, options);
  const { classes, groups, warnings } = await survey(set, 'prepare');
  const photos = [...set.photos];
  const parts = await splitPhotos(photos, { test: share, groups, signal: options.signal });
  const declared = declaredLabels(task);
  const classNames = [...new Map(classes.map(({ label }) => [foldLabel(label), label])).values()];
  if (!declared) checkClasses(classNames, photos.length, 'the set of photos');

  const classify = (labels: string[]): { codes: Int32Array; known: Int32Array[]; notes: DataWarning[] } => {
    const codes = Int32Array.from(
      photos.map(({ label }) => label),
      labelFinder(labels),
    );
    const [known, notes] = knownRows(parts, codes, labels);
    return { codes, known, notes };
  };
  const own = classify(declared ?? classNames);
  const named = declared ?? commonClasses(classNames, countClasses(own.codes, own.known, classNames.length), own.notes);
  return {
    train: own.known[0].length,
    test: own.known[1].length,
    warnings: [...warnings, ...own.notes],
    description: { classNames: named },
    figures: new Map(),
    encode({ labels = [] }) {
      const { codes, known, notes } = classify(labels);
      const [train, test] = known.map((rows): Dataset | undefined =>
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
      return Promise.resolve({ train, test, warnings: notes });
    },
  };
}
