// What `train` is to learn: DATA as a problem, with the network that the flags ask for.

import { requirePlainSpec } from '../base/plain-spec.js';
import { type KindCall, kindNamed, type KindProblem, modelFor, type NamedKind, type Problem } from '../data/index.js';
import type { Model, ModelOptions, ModelSpec, PrivacyOptions } from '../index.js';
import type { Flags } from './command.js';
import { findData, readData, settle, tell, worded } from './data.js';
import { at, Failure, usageError } from './failure.js';
import { readJsonFile } from './json-file.js';
import { KINDS, optionsFor } from './kind-flags.js';
import { readSchemaFile, type Schema } from './schema.js';
import { note, showing } from './terminal.js';

export const CALLS: readonly KindCall[] = ['prepare', 'read'];

/** The networks that `--model` may name. */
export const NETWORKS = [...new Set(KINDS.flatMap(({ networks = [] }) => networks))];

export interface TrainingJob {
  /** Its `data` is asked for once a model has accepted the spec. */
  problem: KindProblem;
  spec: ModelSpec;
  create(options: ModelOptions): Promise<Model>;
  /** The file to save. */
  save(model: Model): Promise<Uint8Array>;
  /** The split, the warnings and, for a model whose training has ended, its score. */
  summarize(model: Model | undefined): Promise<object>;
}

async function readSpec(path: string): Promise<ModelSpec> {
  if (!/[./\\]/.test(path)) {
    throw usageError(`--model expects ${NETWORKS.join(', ')} or a JSON file but got "${path}"`, 'train');
  }
  const spec = (await readJsonFile(path, 'a model spec')) as ModelSpec; // createModel checks it.
  await at(path, async () => requirePlainSpec(spec, 'the command line'));
  return spec;
}

function checkSchema({ declared, summary }: NamedKind, schema: Schema | undefined, hasSpec: boolean): void {
  if (!declared) throw usageError(`--schema and --epsilon do not apply to ${summary}`, 'train');
  if (!schema && !(declared.orSpec && hasSpec)) {
    const cause = 'whatever is fitted to the data would be saved with no noise';
    const cure = `Give it a JSON file such as\n  ${declared.example}`;
    throw usageError(`--epsilon needs --schema, since ${cause}. ${cure}`, 'train');
  }
  const other = Object.keys(schema ?? {}).find((name) => !declared.names.includes(name));
  if (other === undefined) return;
  throw new Failure(`--schema has ${other}, which does not apply to ${summary}; it takes ${declared.names.join(', ')}`);
}

function checkFolds(kind: NamedKind, flags: Flags, hasSpec: boolean): void {
  if (!kind.crossValidate) throw usageError(`--folds does not apply to ${kind.summary}`, 'train');
  if (flags['schema']) throw usageError('--folds cannot go with --schema', 'train');
  if (!hasSpec && !['epochs', 'batch-size', 'learning-rate'].some((name) => flags[name])) return;
  const cure = 'leave out --model, --epochs, --batch-size and --learning-rate';
  throw usageError(`--folds measures the defaults; ${cure}`, 'train');
}

function onFold({ done, total }: { done: number; total: number }): void {
  if (done < total) note(`Cross-validating: fold ${done + 1} of ${total}`);
}

export async function trainingJobFor(
  path: string,
  flags: Flags & Record<'model' | 'schema', string | undefined>,
  privacy: PrivacyOptions | undefined,
): Promise<TrainingJob> {
  const schema = flags.schema === undefined ? undefined : await readSchemaFile(flags.schema);
  const data = await findData(path, CALLS, flags);
  const network = NETWORKS.find((name) => name === flags.model);
  if (network && !data.kind.networks?.includes(network)) {
    throw usageError(
      `--model ${network} does not apply to ${data.kind.summary}; leave it out, or give a spec file`,
      'train',
    );
  }
  const own = flags.model === undefined || network ? undefined : await readSpec(flags.model);
  if (schema ?? privacy) checkSchema(data.kind, schema, own !== undefined);
  if (flags['folds']) checkFolds(data.kind, flags, own !== undefined);

  data.options = { ...schema, ...data.options, network, spec: own, privacy, folds: flags['folds'] };
  const read = await readData(data);
  const { kind, options } = settle(data, read);
  const problem = await showing('Preparing', (onProgress) =>
    at(path, () => kind.prepare(read, optionsFor(kind, 'prepare', { ...options, onProgress }))),
  );
  tell(problem.warnings);
  const folding = { ...options, onProgress: onFold, train: { model: data.options['device'] } };
  const crossValidation = flags['folds']
    ? await at(path, async () => kind.crossValidate?.(read, optionsFor(kind, 'crossValidate', folding)))
    : undefined;
  const spec = own === undefined ? problem.spec : own;
  return {
    problem,
    spec,
    create: (modelOptions) => at(flags.model ?? path, () => modelFor(problem as Problem, spec, modelOptions)),
    async save(model) {
      const whole = await problem.complete?.(model, { backend: 'wasm' });
      return whole ? whole.save().finally(() => whole.dispose()) : model.save();
    },
    async summarize(model) {
      const report = model && (await at(path, async () => problem.score?.(model)));
      const later = (report as Partial<Pick<Problem, 'warnings'>> | undefined)?.warnings ?? [];
      const unseen = later.filter(({ message }) => !problem.warnings.some((told) => told.message === message));
      tell(unseen);
      const score = report
        ? (await kindNamed(problem.preprocessing?.kind ?? kind.name)).summarize(report, problem.preprocessing)
        : {};
      const { split, splitReason } = problem;
      return { split, splitReason, ...score, crossValidation, warnings: [...problem.warnings, ...unseen].map(worded) };
    },
  };
}
