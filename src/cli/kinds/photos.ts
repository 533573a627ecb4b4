// Photos on the command line: a folder for each class, or a zip of them.

import { opendir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type Backbone,
  type BackboneDevice,
  type BackboneName,
  evaluate,
  inspectPhotos,
  loadBackbone,
  type PhotoPredictions,
  type PhotoReport,
  predict,
  preparePhotos,
  readPhotos,
  type ResizeRule,
  type SkippedFile,
  type WorkOptions,
  writeCsv,
} from '../../data/index.js';
import { at, usageError } from '../failure.js';
import { optionFlag, optional, textFlag } from '../flags.js';
import type { Schema } from '../schema.js';
import { columns, describeScore, summarizeScore } from '../score.js';
import { count, note, printable } from '../terminal.js';
import type { Flags, DataKind, Output } from './kind.js';
import { sizeFlag } from './shared-flags.js';

const IMAGE = /\.(png|jpe?g|jfif|webp|hei[cf])$/i;
const IDX = /(ubyte|\.idx\d?)(\.gz)?$/i;
const SEARCH_DEPTH = 3;
const SHORT_NAMES = new Map<string, BackboneName>([
  ['mobilenet', 'timm/mobilenetv3_small_100.lamb_in1k'],
  ['mobilenet-large', 'timm/mobilenetv3_large_100.ra_in1k'],
  ['resnet18', 'timm/resnet18.a1_in1k'],
]);

const fitFlag = optionFlag('ReadPhotosOptions.fit', 'photos: crop the middle (cover), add bars (contain) or stretch');

/** The names of a folder's files and folders, without the hidden ones. */
async function contentsOf(path: string): Promise<Record<'files' | 'folders', string[]>> {
  const contents = { files: [] as string[], folders: [] as string[] };
  for await (const entry of await opendir(path)) {
    if (entry.name.startsWith('.')) continue;
    if (!entry.isDirectory()) contents.files.push(entry.name);
    if (entry.isDirectory() || entry.isSymbolicLink()) contents.folders.push(entry.name);
  }
  return contents;
}

async function holdsPhotos(path: string, depth = 0): Promise<boolean> {
  const { files, folders } = await contentsOf(path);
  if (files.some((name) => IDX.test(name))) return false;
  if (files.some((name) => IMAGE.test(name))) return true;
  for (const name of depth < SEARCH_DEPTH ? folders : []) {
    if (await holdsPhotos(join(path, name), depth + 1).catch(() => false)) return true;
  }
  return false;
}

/** Runs `work` under a percentage, on a terminal. */
async function showing<T>(activity: string, work: (options: WorkOptions) => Promise<T>): Promise<T> {
  const show = (text: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[2K${text}`));
  try {
    return await work({
      onProgress: ({ done, total }) => show(`${activity}: ${Math.floor((100 * done) / (total || 1))}%`),
    });
  } finally {
    show('');
  }
}

export async function backboneFor(choice: string): Promise<Backbone> {
  if (/\.safetensors$/i.test(choice)) return at(choice, async () => loadBackbone({ file: await readFile(choice) }));
  const name = SHORT_NAMES.get(choice) ?? [...SHORT_NAMES.values()].find((known) => known === choice);
  if (name) return showing(`Downloading ${name}`, (work) => loadBackbone({ name, ...work }));
  throw usageError(
    `--backbone expects ${[...SHORT_NAMES.keys()].join(', ')} or a .safetensors file but got "${choice}"`,
    'train',
  );
}

function noteSkipped(skipped: SkippedFile[]): void {
  for (const { name, reason } of skipped) note(printable(`Warning: skipped ${name}: ${reason}`));
}

function describe(report: PhotoReport): Output {
  const { heldOut, skipped, names, labels, actual, predicted, confidence } = report;
  const mistakes = Array.from(report.mistakes, (i) => ({
    name: names[i],
    label: labels[actual[i]],
    prediction: labels[predicted[i]],
    confidence: confidence[i],
  }));
  const worst = mistakes
    .slice(0, 5)
    .map(({ name, prediction, confidence }) => [name, prediction, `${(100 * confidence).toFixed(0)}%`]);
  const list = worst.length > 0 ? `\n\n${columns([['surest mistakes', 'taken for', 'confidence'], ...worst])}` : '';
  const score = summarizeScore(report);
  const unscored = report.classes.filter(({ support }) => support === 0).map(({ label }) => label);
  const caveats = [
    ...(heldOut ? [] : ['The model was trained on these photos, so this says little of new ones.']),
    ...(unscored.length > 0 ? [printable(`Not scored, for lack of photos: ${unscored.join(', ')}`)] : []),
  ];
  const text = [describeScore(report) + list, ...caveats].join('\n\n');
  return { json: { ...score, heldOut, unscored, mistakes, skipped }, text };
}

async function prepare(path: string, flags: Flags): ReturnType<DataKind['prepare']> {
  const {
    backbone: choice,
    size,
    fit,
    seed,
    'fine-tune': fineTune,
    backend,
    threads,
  } = flags as BackboneDevice &
    Partial<Record<'size' | 'seed' | 'fine-tune', number>> & { backbone?: string; fit?: ResizeRule['fit'] };
  if (fineTune && !choice) throw usageError('--fine-tune needs --backbone', 'train');
  if (choice && flags['model'] === 'cnn')
    throw usageError('--model cnn trains from scratch; leave out --backbone', 'train');
  if (!choice)
    note('Training from scratch. With few photos, --backbone mobilenet does far better; it downloads 10 MB once.');
  const [backbone, device] = [choice ? await backboneFor(choice) : undefined, { backend, threads }];
  const options = { backbone, size, fit, keepPixels: Boolean(fineTune), device };
  const set = await showing('Reading photos', (work) => readPhotos(path, { ...options, ...work }));
  const labels = (flags['schema'] as Schema | undefined)?.labels;
  const problem = await showing('Preparing', (work) => preparePhotos(set, { seed, fineTune, labels, device, ...work }));
  return { problem, files: choice && /\.safetensors$/i.test(choice) ? [path, choice] : [path], describe };
}

export const photos: DataKind = {
  name: 'photos',
  summary: 'photos in a folder for each class, or a zip of such folders',
  presets: ['cnn'],
  schema: { names: ['labels'], example: '{ "labels": ["cat", "dog"] }' },
  flags: {
    train: {
      backbone: optional(
        textFlag(
          'NAME|FILE',
          `photos: start from ${[...SHORT_NAMES.keys()].join(', ')} (downloaded once) or a file`,
          '',
        ),
      ),
      'fine-tune': optionFlag(
        'PreparePhotosOptions.fineTune',
        "photos: how many of the backbone's top blocks train too",
      ),
      size: sizeFlag,
      fit: fitFlag,
    },
  },
  claims: (path, isFolder) => (isFolder ? holdsPhotos(path) : /\.zip$/i.test(path) || IMAGE.test(path)),
  prepare,

  async inspect(path) {
    const set = await showing('Reading photos', (work) => readPhotos(path, work));
    const summary = await inspectPhotos(set);
    const range = (side: 'width' | 'height'): number[] => {
      const sides = set.photos.map((photo) => photo[side]);
      return [Math.min(...sides), Math.max(...sides)];
    };
    const [width, height] = [range('width'), range('height')];
    const text = [
      `${count(summary.examples, 'photo')}, ${[...new Set(width)].join(' to ')} wide and ${[...new Set(height)].join(' to ')} high`,
      columns([['class', 'photos'], ...summary.classes.map((row) => [row.label, String(row.count)])]),
      ...summary.warnings.map(({ message }) => printable(`Warning: ${message}`)),
    ];
    return { json: { ...summary, width, height, skipped: set.skipped }, text: text.join('\n') };
  },

  async evaluate(model, path) {
    const report = (await showing('Reading photos', (work) => evaluate(model, path, work))) as PhotoReport;
    noteSkipped(report.skipped);
    return describe(report);
  },

  async *predict(model, path) {
    const answers = (await showing('Reading photos', (work) => predict(model, path, work))) as PhotoPredictions;
    noteSkipped(answers.skipped);
    const rows = answers.predictions.map(({ label, name, probabilities }) => [
      label,
      name,
      ...Array.from(probabilities, (probability) => Number(probability.toPrecision(7))),
    ]);
    yield writeCsv(['prediction', 'file', ...answers.labels.map((label) => `probability_${label}`)], rows).slice(0, -1);
  },
};
