// `train --checkpoint`: a model file that training keeps up to date, and goes on from when it is run again.

import { mkdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Checkpoint, checkpoint } from '../api/checkpoints/index.js';
import { previousOf } from '../api/checkpoints/store.js';
import { type Dataset, type FitOptions, HomegradError, type Model, type ModelOptions } from '../index.js';
import { unlessMissing } from '../storage/failure.js';
import { at, Failure, usageError } from './failure.js';
import type { TrainingJob } from './training-job.js';
import { metadataOf, prepareModelFile } from './model-file.js';
import { count, note } from './terminal.js';

const SUFFIX = '.safetensors';
const OUTDATED = 'by homegrad 0.1.0, which read or split this data differently, or else by another command';

/** The model to train, and the `fit` that trains it. */
interface Start {
  model: Model;
  trainer: Pick<Model, 'fit'>;
}

type Begin = (job: TrainingJob, modelOptions: ModelOptions, fitOptions: FitOptions) => Promise<Start>;

/** Checks now that the file can be written. A later failure is only reported, since training can go on. */
export async function prepareCheckpoint(path: string, everySeconds: number, out: string): Promise<Begin> {
  const [folder, name] = [dirname(path), basename(path, SUFFIX)];
  const file = join(folder, name + SUFFIX);
  if (resolve(file) === resolve(out)) {
    throw usageError('--checkpoint and --out are the same file; give each its own', 'train');
  }
  const onError = ({ message }: Error): void => note(`Warning: ${message}`);
  const kept = await at(path, async () => {
    const named = checkpoint(name, { folder, everySeconds, onError });
    await mkdir(folder, { recursive: true });
    await prepareModelFile(file, [], '--checkpoint');
    return named;
  });
  const saved = await at(file, () => savedRunIn(file));

  /** The checkpoint's model, or else why this run cannot go on from it. */
  const resume = async (run: SavedRun, ...[job, { seed, ...options }, fit]: Parameters<Begin>) => {
    if (run.seed !== seed) return 'with another --seed';
    if (!isDeepStrictEqual(run.spec, JSON.parse(JSON.stringify(job.spec)))) {
      return 'with another --model, or from data that needs another network';
    }
    // Equal tensors may come from other names or units, and the model must describe the present ones.
    const { labels, preprocessing } = job.problem;
    const model = await kept.load({ ...options, labels, preprocessing });
    if (!model || (await takes(kept, model, job.problem.data, fit))) return model;
    await model.dispose();
    return 'from other data, or with flags that read or split it differently';
  };

  return async (job, modelOptions, fit) => {
    const found = saved && (await at('--checkpoint', () => resume(saved, job, modelOptions, fit)));
    if (typeof found === 'string') {
      // No flag brings back all that version 0.1.0 did, so a refusal would leave no way to go on.
      const version = job.problem.preprocessing?.version ?? 0;
      const mayBeOutdated = saved?.seed === modelOptions.seed && version > (saved?.version ?? Infinity);
      const cause = `checkpoint "${name}" was made ${mayBeOutdated ? OUTDATED : found}`;
      if (!saved?.finished && !mayBeOutdated)
        throw new Failure(`${cause}, and is unfinished; give the same, or another --checkpoint`);
      note(`The ${cause}, so a new model starts. The old one moves to ${join(folder, previousOf(name) + SUFFIX)}`);
    } else if (found) {
      note(`Going on from checkpoint "${name}", after ${count(found.history.at(-1)?.epoch ?? 0, 'epoch')}`);
    }
    const model = typeof found === 'object' ? found : await job.create(modelOptions);
    return { model, trainer: { fit: kept.fit.bind(kept, model) } };
  };
}

interface SavedRun {
  spec: unknown;
  seed: number;
  finished: boolean;
  /** Of its preprocessing. It is 0 where a fit has no fingerprint, as from the release that learned from identifiers. */
  version: number;
}

async function savedRunIn(file: string): Promise<SavedRun | undefined> {
  const metadata = await metadataOf(file).catch(unlessMissing);
  if (!metadata) return undefined;
  const { spec = '', training = '', preprocessing = '{}', fit } = metadata;
  if (!fit) throw new Failure(`${file} is a model, not a checkpoint; give --checkpoint another name`);
  try {
    const { seed } = JSON.parse(training) as SavedRun;
    const { finished, fingerprint } = JSON.parse(fit) as SavedRun & { fingerprint?: number };
    const { version = 0 } = fingerprint === undefined ? {} : (JSON.parse(preprocessing) as Partial<SavedRun>);
    return { spec: JSON.parse(spec), seed, finished, version };
  } catch {
    throw new Failure(`${file} is damaged; remove it, or give --checkpoint another name`);
  }
}

/** Whether the model's fit can go on with this data. A fit compares its data before it looks at its signal. */
async function takes(kept: Checkpoint, model: Model, data: Dataset, options: FitOptions): Promise<boolean> {
  const outcome = await kept
    .fit(model, data, { ...options, resume: true, signal: AbortSignal.abort() })
    .catch((error: unknown) => error);
  return !(outcome instanceof HomegradError && outcome.code === 'invalidData');
}
