// homegrad/checkpoints: named model files that outlive the tab or the process. It needs only the public interface.

import { publicCall } from '../../base/call-site.js';
import { HomegradError } from '../../base/errors.js';
import { checkOptions } from '../../base/options.js';
import type { Given } from '../../base/types/given.js';
import type { ModelData, DataStream, AnyModel } from '../../base/types/model.js';
import type { LoadedModel } from '../../base/types/predictions.js';
import type { FitResult } from '../../base/types/results.js';
import type { FitOptions, ModelOptions } from '../../base/types/training.js';
import { checkName, NAME } from '../../storage/arguments.js';
import { storageFailure } from '../../storage/failure.js';
import { loadModel } from '../model.js';
import * as rules from '../option-rules.js';
import { databaseStore } from './database.js';
import { digestKeeper, digestOf } from './digest.js';
import { folderStore } from './folder.js';
import { fitAndKeep } from './keeper.js';
import { type CheckpointInfo, previousOf, type Store } from './store.js';

export type { CheckpointInfo };

/** Where checkpoints are kept. @checked */
export interface CheckpointPlace {
  /** Under Node, the folder of their files. A browser uses IndexedDB and ignores it. Default: `'checkpoints'`. */
  folder?: string;
}

/** Options of `checkpoint`. @checked */
export interface CheckpointOptions extends CheckpointPlace {
  /** The time between two saves during `fit`. With 0 it saves as often as it can. Default: 10. @range [0, Infinity] */
  everySeconds?: number;
  /** Called whenever `fit` has stored the checkpoint. */
  onSave?: () => void;
  /** Called when `fit` could not store it, and training goes on. Without it, `fit` rejects with the error. */
  onError?: (error: HomegradError) => void;
}

/** Options of a checkpoint's `load` and `loadPrevious`: those of `loadModel`. @checked */
export type LoadOptions = ModelOptions;

/** A named model file. Replacing it is atomic: a failure or a crash leaves the previous one. */
export interface Checkpoint {
  readonly name: string;
  /** The saved model, on any back end, or nothing if there is none. */
  load<const Options>(options?: Given<ModelOptions, Options>): Promise<LoadedModel | undefined>;
  /** The model that was here before the latest `fit` of another model, or with `resume: false`, replaced it. */
  loadPrevious<const Options>(options?: Given<ModelOptions, Options>): Promise<LoadedModel | undefined>;
  /** `model.fit`, saved as it goes. A model that this checkpoint loaded or last fitted finishes the saved fit. */
  fit<const Options>(
    model: AnyModel,
    data: ModelData | DataStream<ModelData>,
    options?: Given<FitOptions, Options>,
  ): Promise<FitResult>;
  /** Stores the model now, with its latest fit. */
  save(model: AnyModel): Promise<void>;
  /** Removes it and the previous one, if they exist. */
  delete(): Promise<void>;
}

/** A tab that has just closed or reloaded may hold its lock a little longer. */
const LOCK_MILLISECONDS = 2000;

/** The checkpoint that each model's latest fit belongs to, and the digest of its data if it was private. */
const homes = new WeakMap<AnyModel, { place: string; digest: string | undefined }>();

/**
 * Names a checkpoint, which need not exist yet.
 *
 * @example
 * const run = checkpoint('digits');
 * const model = (await run.load()) ?? (await createModel(spec));
 * await run.fit(model, data, { epochs: 50 });
 *
 * @throws HomegradError if the name or an option is wrong.
 */
export const checkpoint = publicCall(function checkpoint(name: string, options: CheckpointOptions = {}): Checkpoint {
  checkName('checkpoint', name);
  checkOptions('checkpoint options', options, rules.checkpointOptions);
  const { everySeconds = 10, onSave, onError } = options;
  const store = storeAt(options);
  const place = `checkpoint "${name}" in ${store.description}`;
  /** A replacement that fails leaves no copy to take up room. */
  const replace = async (bytes: Uint8Array): Promise<void> => {
    const old = await store.read(name);
    if (old) await store.write(previousOf(name), old);
    await store.write(name, bytes).catch(async (error: unknown) => {
      if (old) await store.delete(previousOf(name));
      throw error;
    });
  };
  const digests = digestKeeper(store.description, name);
  // A checkpoint that is not private must not depend on the state folder.
  const readDigest = (): Promise<string | undefined> => digests.read().catch(() => undefined);
  const keepDigest = async (digest: string | undefined): Promise<void> => {
    const kept = await readDigest();
    if (digest ? digest === kept : !kept) return;
    const keeping = digest ? digests.write(digest) : digests.delete();
    await keeping.catch(storageFailure(`could not note which data ${place} belongs to`));
  };
  const save = async (model: AnyModel, digest: string | undefined, keepsPrevious = false): Promise<void> => {
    const bytes = await model.save({ resumable: true });
    const writing = keepsPrevious ? replace(bytes) : store.write(name, bytes);
    await writing.catch(storageFailure(`could not write ${place}, so any earlier one stays`));
    await keepDigest(digest);
  };
  const read = async (key: string, modelOptions?: ModelOptions): Promise<LoadedModel | undefined> => {
    // A misspelling should show on the first run, when there is nothing to load.
    checkOptions('model options', modelOptions, rules.loadOptions);
    const bytes = await store.read(key).catch(storageFailure(`could not read ${place}`));
    if (bytes === undefined) return undefined;
    return loadModel(bytes, modelOptions).catch((cause: unknown) => {
      throw cause instanceof HomegradError ? new HomegradError(cause.code, `${place}: ${cause.message}`) : cause;
    });
  };

  return {
    name,
    save: (model) => save(model, homes.get(model)?.digest),
    loadPrevious: (modelOptions?: ModelOptions) => read(previousOf(name), modelOptions),

    async delete() {
      for (const key of [previousOf(name), name]) {
        await store.delete(key).catch(storageFailure(`could not delete ${place}`));
      }
      await keepDigest(undefined);
    },

    async load(modelOptions?: ModelOptions) {
      const model = await read(name, modelOptions);
      if (model) homes.set(model, { place, digest: await readDigest() });
      return model;
    },

    fit: (model: AnyModel, data: ModelData | DataStream<ModelData>, fitOptions?: FitOptions) =>
      alone(place, async () => {
        if (typeof (model as Partial<AnyModel> | undefined)?.fit !== 'function') {
          const cure = 'where load() gives none, create one';
          throw new HomegradError('invalidOption', `${place}: fit expects a model first; ${cure}`);
        }
        const home = homes.get(model);
        const resume = fitOptions?.resume ?? home?.place === place;
        const digest = fitOptions?.privacy && (await digestOf(data as ModelData));
        if (resume && digest && home?.digest && digest !== home.digest) {
          const cure = 'give it the same, or give fit a new model or resume: false';
          throw new HomegradError('invalidData', `${place}: the saved private fit had other examples; ${cure}`);
        }
        const onProgress: FitOptions['onProgress'] = (progress) => {
          homes.set(model, { place, digest });
          fitOptions?.onProgress?.(progress);
        };
        let isReplacing = !resume;
        const keep = async (): Promise<void> => {
          await save(model, digest, isReplacing);
          isReplacing = false;
        };
        const keeping = { save: keep, everySeconds, onSave, onError };
        return fitAndKeep(model, data, { ...fitOptions, resume, onProgress }, keeping);
      }),
  };
});

/** The checkpoints that exist, by name. */
export const listCheckpoints = publicCall(async function listCheckpoints(
  place: CheckpointPlace = {},
): Promise<CheckpointInfo[]> {
  checkOptions('listCheckpoints', place, rules.checkpointPlace);
  const store = storeAt(place);
  const found = await store.list().catch(storageFailure(`could not list the checkpoints in ${store.description}`));
  return found.filter(({ name }) => NAME.test(name)).sort((a, b) => (a.name < b.name ? -1 : 1));
});

const storeAt = ({ folder = 'checkpoints' }: CheckpointPlace): Store => folderStore(folder) ?? databaseStore;

/** Keeps two tabs from taking turns to overwrite each other's progress. Only secure contexts have locks. */
async function alone<T>(place: string, work: () => Promise<T>): Promise<T> {
  const locks = (globalThis as { navigator?: Partial<Navigator> }).navigator?.locks;
  if (!locks) return work();
  const signal = AbortSignal.timeout(LOCK_MILLISECONDS);
  let working: Promise<T> | undefined;
  await locks.request(`homegrad ${place}`, { signal }, () => (working = work())).catch(() => undefined);
  if (working) return working;
  if (signal.aborted) throw new HomegradError('busy', `${place} is in use by another fit or tab; stop that first`);
  // A sandboxed frame is refused all locks.
  return work();
}
