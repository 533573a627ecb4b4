// Photos, as a row of the registry.

import { coreFor } from '../image/label-files.js';
import { sizesOf } from '../image/pixels.js';
import { type KindDef, misuse } from '../kind.js';
import type { WorkOptions } from '../problem.js';
import { fileAt } from '../source.js';
import { probabilityColumns, rounded, summarizeScore } from '../summary.js';
import { inspectPhotos, loadBackbone, preparePhotos, readPhotos } from './index.js';
import type { Backbone, BackboneName, PhotoPredictions, PhotoReport, PhotoSet, PreparePhotosOptions } from './types.js';

const SHORT_NAMES = new Map<string, BackboneName>([
  ['mobilenet', 'timm/mobilenetv3_small_100.lamb_in1k'],
  ['mobilenet-large', 'timm/mobilenetv3_large_100.ra_in1k'],
  ['resnet18', 'timm/resnet18.a1_in1k'],
]);
const NAMES = [...SHORT_NAMES.keys()].join(', ');

async function backboneFor(choice: string, { onProgress }: WorkOptions): Promise<Backbone> {
  const name = SHORT_NAMES.get(choice) ?? [...SHORT_NAMES.values()].find((known) => known === choice);
  if (name) return loadBackbone({ name, onProgress });
  const file = await fileAt(choice);
  if (file) return loadBackbone({ file });
  throw misuse(`the option backbone expects ${NAMES} or a .safetensors file but got "${choice}"`);
}

export const kind = {
  summary: 'photos in a folder for each class, or a zip of such folders',
  options: {
    read: 'ReadPhotosOptions',
    prepare: 'PreparePhotosOptions',
    predict: 'WorkOptions',
    evaluate: 'ListPhotosOptions',
  },
  flags: { backbone: { help: `Starts from ${NAMES} (downloaded once) or a file.`, placeholder: 'NAME|FILE' } },
  networks: ['cnn'],
  declared: { names: ['labels'], example: '{ "labels": ["cat", "dog"] }' },

  async claims(source) {
    const listed = (await source.list()).map(({ path }) => path);
    const paths = listed.length > 0 ? listed : [source.name];
    return (await coreFor('data', paths)).call('holdsPhotos', { paths, isArchive: source.file !== undefined });
  },

  async open({ given }, options) {
    const { backbone, fineTune, network } = options as { backbone?: string; fineTune?: number; network?: string };
    if (fineTune && !backbone) throw misuse('the option fineTune needs the option backbone');
    if (backbone && network) throw misuse('the network cnn trains from scratch; leave out the option backbone');
    const loaded = backbone && (await backboneFor(backbone, options));
    return { input: given, options: { backbone: loaded, keepPixels: Boolean(fineTune) } };
  },

  read: readPhotos,

  inspect: async (set) => ({ ...(await inspectPhotos(set)), ...sizesOf(set.photos), skipped: set.skipped }),

  async prepare(set, options: PreparePhotosOptions) {
    const problem = await preparePhotos(set, options);
    const message =
      'Training from scratch. With few photos, the option backbone mobilenet does far better; it downloads 10 MB once.';
    return set.backbone ? problem : { ...problem, warnings: [...problem.warnings, { code: 'noBackbone', message }] };
  },

  summarize(report) {
    const { heldOut, skipped, names, labels, actual, predicted, confidence } = report;
    const mistakes = Array.from(report.mistakes, (i) => ({
      name: names[i],
      label: labels[actual[i]],
      prediction: labels[predicted[i]],
      confidence: confidence[i],
    }));
    const unscored = report.classes.filter(({ support }) => support === 0).map(({ label }) => label);
    return { ...summarizeScore(report), heldOut, unscored, mistakes, skipped };
  },

  tabulate: ({ labels, predictions }) => ({
    header: ['prediction', 'file', ...probabilityColumns(labels)],
    rows: predictions.length,
    cells(row) {
      const { label, name, probabilities } = predictions[row];
      return [label, name, ...Array.from(probabilities, (value) => rounded(value))];
    },
  }),

  use: () => import('./use.js'),
} satisfies KindDef<PhotoSet, PhotoPredictions, PhotoReport>;
