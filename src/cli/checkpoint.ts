// `train --checkpoint`: a model file that training keeps up to date, and goes on from when it is run again.

import { type BinaryLike, createHash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { checkpoint } from '../checkpoint/index.js';
import { previousOf } from '../checkpoint/store.js';
import { type Dataset, type FitOptions, HomegradError, type Model, type ModelOptions } from '../index.js';
import { unlessMissing } from '../storage/failure.js';
import { stateFolder } from '../storage/state-folder.js';
import { at, Failure, usageError } from './failure.js';
import type { Lesson } from './lesson.js';
import { metadataOf, prepareModelFile } from './model-file.js';
import { writeAtomically } from './output-file.js';
import { count, note } from './terminal.js';

const SUFFIX = '.safetensors';
const OTHER_DATA = 'other data, or with flags that read or split it differently';

/** The model to train, and the `fit` that trains it. */
interface Start {
  model: Model;
  trainer: Pick<Model, 'fit'>;
}

type Begin = (lesson: Lesson, modelOptions: ModelOptions, fitOptions: FitOptions) => Promise<Start>;

/** Checks now that the file can be written. A later failure is only reported, since training can go on. */
export async function prepareCheckpoint(path: string, everySeconds: number, out: string): Promise<Begin> {
  const [folder, name] = [dirname(path), basename(path, SUFFIX)];
  const file = join(folder, name + SUFFIX);
  if (resolve(file) === resolve(out)) {
    throw usageError('--checkpoint and --out are the same file; give each its own', 'train');
  }
  /** A private run's files may hold nothing of its data, so the digest stays in the user's own folder. */
  let digest: string | undefined;
  const digestFile = join(stateFolder(process), 'checkpoint-data', sha256(resolve(file)));
  const keepDigest = async (): Promise<void> => {
    if (!digest) return;
    await mkdir(dirname(digestFile), { recursive: true, mode: 0o700 });
    await writeAtomically(digestFile, digest, 0o600);
  };
  const onError = ({ message }: Error): void => note(`Warning: ${message}`);
  const onSave = (): void => void keepDigest().catch(onError);
  const kept = await at(path, async () => {
    const named = checkpoint(name, { folder, everySeconds, onSave, onError });
    await mkdir(folder, { recursive: true });
    await prepareModelFile(file, [], '--checkpoint');
    return named;
  });
  const saved = await at(file, () => savedRunIn(file));

  /** The checkpoint's model, or else why this run cannot go on from it. */
  const resume = async (run: SavedRun, ...[lesson, { seed, ...options }, fit]: Parameters<Begin>) => {
    if (run.seed !== seed) return 'with another --seed';
    if (!isDeepStrictEqual(run.spec, JSON.parse(JSON.stringify(lesson.spec)))) {
      return 'with another --model, or from data that needs another network';
    }
    const earlier = digest && (await readFile(digestFile, 'utf8').catch(() => undefined));
    if (earlier && earlier !== digest) return `from ${OTHER_DATA}`;
    // Equal tensors may come from other names or units, and the model must describe the present ones.
    const model = await kept.load({ ...options, ...lesson.metadata });
    if (!model || (await takes(model, lesson.data(), fit))) return model;
    await model.dispose();
    return `from ${OTHER_DATA}`;
  };

  return async (lesson, modelOptions, fit) => {
    if (fit.privacy) digest = sha256(lesson.data().x.data, lesson.data().y.data);
    const found = saved && (await at('--checkpoint', () => resume(saved, lesson, modelOptions, fit)));
    if (typeof found === 'string') {
      const cause = `checkpoint "${name}" was made ${found}`;
      if (!saved?.finished) throw new Failure(`${cause}, and is unfinished; give the same, or another --checkpoint`);
      note(`The ${cause}, so a new model starts. The old one moves to ${join(folder, previousOf(name) + SUFFIX)}`);
    } else if (found) {
      note(`Going on from checkpoint "${name}", after ${count(found.history.at(-1)?.epoch ?? 0, 'epoch')}`);
    }
    const model = typeof found === 'object' ? found : await lesson.create(modelOptions);
    return { model, trainer: { fit: kept.fit.bind(kept, model) } };
  };
}

interface SavedRun {
  spec: unknown;
  seed: number;
  finished: boolean;
}

async function savedRunIn(file: string): Promise<SavedRun | undefined> {
  const metadata = await metadataOf(file).catch(unlessMissing);
  if (!metadata) return undefined;
  const { spec = '', training = '', fit } = metadata;
  if (!fit) throw new Failure(`${file} is a model, not a checkpoint; give --checkpoint another name`);
  try {
    const [{ seed }, { finished }] = [JSON.parse(training), JSON.parse(fit)] as SavedRun[];
    return { spec: JSON.parse(spec), seed, finished };
  } catch {
    throw new Failure(`${file} is damaged; remove it, or give --checkpoint another name`);
  }
}

/** Whether the model's fit can go on with this data. A fit compares its data before it looks at its signal. */
async function takes(model: Model, data: Dataset, options: FitOptions): Promise<boolean> {
  const outcome = await model
    .fit(data, { ...options, resume: true, signal: AbortSignal.abort() })
    .catch((error: unknown) => error);
  return !(outcome instanceof HomegradError && outcome.code === 'invalidData');
}

const sha256 = (...parts: BinaryLike[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
