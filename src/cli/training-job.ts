// What `train` is to learn, whether from IDX files or from one of the kinds of data.

import { declaredFit } from '../data/declared.js';
import { modelFor } from '../data/index.js';
import { createModel, type Dataset, type FitOptions, type Model, type ModelOptions, type ModelSpec } from '../index.js';
import { loadDataset, shapedFor } from './data.js';
import { at, usageError } from './failure.js';
import { kindOfPath } from './kinds/index.js';
import type { Flags, DataKind, Output } from './kinds/kind.js';
import { tell } from './kinds/output.js';
import { schemaFor } from './schema.js';
import { chooseSpec, PRESET_NAMES } from './specs.js';
import { withFlagNames } from './table-input.js';

export interface TrainingJob {
  /** The network's name, for people to read. */
  title: string;
  spec: ModelSpec;
  /** The labels and the preprocessing that a model of this data carries. */
  metadata?: Pick<ModelOptions, 'labels' | 'preprocessing'>;
  /** The defaults that flags may replace. */
  fit: FitOptions;
  /** The files that were read. */
  files: string[];
  /** It is asked for once a model has accepted the spec. */
  data(): Dataset;
  create(options: ModelOptions): Promise<Model>;
  /** The file to save. */
  save(model: Model): Promise<Uint8Array>;
  score?(model: Model): Promise<Output>;
}

const isFile = (choice: string | undefined): choice is string => choice !== undefined && !PRESET_NAMES.includes(choice);

function needsSchema(example: string): Error {
  const cause = 'whatever is fitted to the data would be saved with no noise';
  return usageError(`--epsilon needs --schema, since ${cause}. Give it a JSON file such as\n  ${example}`, 'train');
}

async function fromIdx(path: string, choice = 'mlp', flags: Flags): Promise<TrainingJob> {
  const { labels } = schemaFor(flags['schema'], 'IDX files', ['labels']) as { labels?: string[] };
  const isPrivate = flags['epsilon'] !== undefined;
  if (isPrivate && !labels && !isFile(choice)) throw needsSchema('{ "labels": 10 }');
  const specFor = await chooseSpec(choice);
  const data = await loadDataset(path, 'train');
  const spec = specFor(data, labels?.length);
  return {
    title: choice,
    spec,
    fit: isPrivate
      ? { ...declaredFit(0.003), epochs: 10 }
      : { optimizer: { type: 'adam', learningRate: 0.001 }, epochs: 10, batchSize: 64 },
    files: PRESET_NAMES.includes(choice) ? data.files : [choice, ...data.files],
    data: () => ({ x: shapedFor(spec, data.x), y: data.y }),
    create: (options) => at(choice, () => createModel(spec, options)),
    save: (model) => model.save(),
  };
}

/** A kind reads `mlp` and `cnn` itself, from the flag `model`. */
async function fromKind(kind: DataKind, path: string, choice: string | undefined, flags: Flags): Promise<TrainingJob> {
  const specFor = isFile(choice) ? await chooseSpec(choice) : undefined;
  if (choice !== undefined && !specFor && !kind.presets?.includes(choice)) {
    throw usageError(`--model ${choice} does not apply to ${kind.summary}; leave it out, or give a spec file`, 'train');
  }
  if ((flags['schema'] ?? flags['epsilon']) !== undefined) {
    if (!kind.schema) throw usageError(`--schema and --epsilon do not apply to ${kind.summary}`, 'train');
    if (!flags['schema']) throw needsSchema(kind.schema.example);
    schemaFor(flags['schema'], kind.summary, kind.schema.names);
  }
  const prepared = await at(path, () => kind.prepare(path, { ...flags, model: choice }));
  const { problem } = prepared;
  tell(problem.warnings.map(({ message }) => ({ message: withFlagNames(message) })));
  const spec = specFor ? specFor(problem.data) : problem.spec;
  return {
    title: choice ?? 'a model',
    spec,
    metadata: { labels: problem.labels, preprocessing: problem.preprocessing },
    fit: problem.fit,
    files: isFile(choice) ? [choice, ...prepared.files] : prepared.files,
    data: () => problem.data,
    create: (options) => at(choice ?? path, () => modelFor(problem, spec, options)),
    async save(model) {
      const whole = await problem.complete?.(model, { backend: 'wasm' });
      return whole ? whole.save().finally(() => whole.dispose()) : model.save();
    },
    score: (model) => at(path, async () => prepared.describe(await problem.score(model))),
  };
}

/** `choice` is the value of `--model`. The flag `schema` holds the file's contents. */
export async function trainingJobFor(path: string, choice: string | undefined, flags: Flags): Promise<TrainingJob> {
  const kind = await kindOfPath(path, flags);
  return kind ? fromKind(kind, path, choice, flags) : fromIdx(path, choice, flags);
}
