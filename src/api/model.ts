// Creates and loads models: in the worker where a page has one, and otherwise in the calling thread. Inspects both.

import { publicMethods } from '../base/call-site.js';
import { prepareCore } from '../base/core/load.js';
import { HomegradError } from '../base/errors.js';
import { type FileSource, toBytes } from '../base/source.js';
import type { LoadedModel } from '../base/types/predictions.js';
import { membersOf } from '../worker/members.js';
import { createRemoteModel } from '../worker/remote.js';
import type { DeviceReport } from '../base/types/device.js';
import { withRawInput } from './raw.js';
import type { AnyModel, Backend, Model, ModelFor, ModelSpec } from '../base/types/model.js';
import type { Given } from '../base/types/given.js';
import type { GraphSpec } from '../base/types/spec.js';
import type { ModelOptions } from '../base/types/training.js';

type Engine = typeof import('../engine/entry.js');
type Factory = keyof typeof import('../engine/open.js');

const SMALLEST: ModelSpec = { input: [1], layers: [{ type: 'dense', units: 1 }], loss: 'mse' };

/**
 * Builds a network with new, seeded weights.
 *
 * @example
 * const model = await createModel({ input: [4], layers: [{ type: 'dense', units: 3 }], loss: 'crossEntropy' });
 *
 * @throws HomegradError if the spec or an option is wrong, or if a named back end is not available.
 */
export function createModel<const Spec, const Options>(
  spec: Given<GraphSpec, Spec>,
  options?: Given<ModelOptions, Options>,
): Promise<ModelFor<Spec>>;
export async function createModel(spec: unknown, given?: unknown): Promise<AnyModel> {
  const options = given as ModelOptions | undefined;
  const model = await inWorker('createLocalModel', spec, options);
  return publish(model ?? (await (await loadEngine()).createLocalModel(spec as ModelSpec, options)));
}

/**
 * Loads what `model.save()` gave, on any back end.
 *
 * @example
 * const model = await loadModel(await fetch('model.safetensors'));
 *
 * @throws HomegradError if the file is damaged or from a later version, or if a named back end is not available.
 */
export async function loadModel(file: FileSource, options?: ModelOptions): Promise<LoadedModel> {
  const bytes = await toBytes(file, 'loadModel', 'invalidFile');
  const model = await inWorker('loadLocalModel', bytes, options);
  return publish(model ?? (await (await loadEngine()).loadLocalModel(bytes, options)));
}

/**
 * Finds out what each back end offers here, by running kernels and reading their results back. It disturbs no model.
 *
 * @example
 * for (const { backend, usable, obstacle } of (await inspectDevice()).backends) console.log(backend, usable, obstacle);
 *
 * @throws HomegradError if the library's files cannot be fetched. A back end that fails is reported, not thrown.
 */
export async function inspectDevice(): Promise<DeviceReport> {
  const report = await (await loadEngine()).inspectLocalDevice();
  if (report.host !== 'page') return report;
  for (const entry of report.backends) entry.inWorker = entry.usable && (await worksInWorker(entry.backend));
  return report;
}

function publish(model: Model): LoadedModel {
  return publicMethods(withRawInput(model), membersOf('method'));
}

async function worksInWorker(backend: Backend): Promise<boolean> {
  const model = await inWorker('createLocalModel', SMALLEST, { backend, threads: 1 }).catch(() => undefined);
  await model?.dispose();
  return model !== undefined;
}

/** Resolves with nothing when the model belongs in the calling thread. */
async function inWorker(factory: Factory, source: unknown, options?: ModelOptions): Promise<Model | undefined> {
  // Only a page has frames to protect. Elsewhere a worker would cost a copy of the data, and keep the process alive.
  const isPage = typeof document !== 'undefined' && typeof Worker !== 'undefined';
  if (!isPage || options?.worker === false) return undefined;
  const alike: ModelOptions = { backend: 'wasm', threads: options?.threads, experimental: options?.experimental };
  const openHere = async (spec: ModelSpec): Promise<Model> => (await loadEngine()).createLocalModel(spec, alike);
  try {
    return await createRemoteModel(factory, [source, options], openHere);
  } catch (error) {
    // A page may have a GPU that its workers lack, as Safari 16 has WebGL.
    const unavailable = error instanceof HomegradError && error.code === 'backendUnavailable';
    if (unavailable && options?.backend !== 'wasm') return undefined;
    throw error;
  }
}

async function loadEngine(): Promise<Engine> {
  try {
    const [engine, core] = await Promise.all([import('../engine/entry.js'), prepareCore('training')]);
    if (core) engine.adoptCore('training', core);
    return engine;
  } catch (cause) {
    const message = `could not load the library's scripts (${String(cause)}); serve all of homegrad's dist folder`;
    throw new HomegradError('backendUnavailable', message, { cause });
  }
}
