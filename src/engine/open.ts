// Makes a model from a spec or from a file, on a device in this thread.

import { openDevice } from '../backends/open.js';
import { loadCore } from '../base/core/load.js';
import { HomegradError } from '../base/errors.js';
import type { Model, ModelSpec } from '../base/types/model.js';
import type { ModelOptions } from '../base/types/training.js';
import { classOf, memberOf, plain } from './arguments.js';
import { ModelContext } from './context.js';
import { TrainingCore } from './core.js';
import { engineOn } from './engine.js';
import { LocalModel } from './model.js';
import { ModelMetadata } from './metadata.js';
import { PrivacyRecord } from './privacy/record.js';
import { Recovery } from './recovery.js';
import { BackendSelector } from './selection/selector.js';
import { requireSoundMath } from './self-test.js';

/** The longest header of a file: see core/formats/safetensors.h. */
const HEADER_BYTES = 1 << 25;

/** `createModel`, in the calling thread. */
export async function createLocalModel(spec: ModelSpec, options?: ModelOptions): Promise<Model> {
  return open({ spec: plain(spec, 'spec', 'invalidSpec'), entropy: Math.floor(Math.random() * 2 ** 32) }, options);
}

/** `loadModel`, in the calling thread. */
export async function loadLocalModel(bytes: Uint8Array, options?: ModelOptions): Promise<Model> {
  return open({}, options, bytes);
}

async function open(
  source: { spec?: unknown; entropy?: number },
  options: unknown = {},
  file?: Uint8Array,
): Promise<Model> {
  // The core never reads these, and two may be large.
  const kept = { labels: undefined, preprocessing: undefined, privacy: undefined };
  const rest = classOf(options) === 'Object' ? { ...(options as object), ...kept } : options;
  const request = { ...source, options: plain(rest, 'model options', 'invalidOption') };
  const core = new TrainingCore(await loadCore('training'));
  const start = file && { header: headerOf(file), size: file.length };
  const { backend, half, spec, outputs, saved } = core.call('open', { ...request, file: start });
  const metadata = new ModelMetadata(saved.metadata, options, outputs);
  const privacy = new PrivacyRecord(saved.metadata.privacy);
  const cost = memberOf(options, 'privacy');
  if (cost !== undefined) {
    if (file) throw new HomegradError('invalidOption', 'loadModel: a file keeps its own privacy; leave the option out');
    privacy.carryOver(cost);
  }
  const deviceOptions = {
    threads: (options as ModelOptions | null)?.threads ?? ('default' as const),
    half,
    check: requireSoundMath,
  };
  const { device, reason } = await openDevice(backend, deviceOptions);
  try {
    const engine = engineOn(device, core);
    if (file) engine.bestWeights = engine.state.load(file, saved);
    else engine.state.initialize();
    const selector = new BackendSelector(reason, backend === 'auto' ? deviceOptions : undefined);
    const recovery = new Recovery(selector, deviceOptions);
    recovery.snapshots.isOff = (options as ModelOptions | null)?.experimental?.snapshots === false;
    await recovery.secure(engine);
    return new LocalModel(spec, new ModelContext(engine, selector, recovery, metadata, privacy));
  } catch (error) {
    device.dispose();
    throw error;
  }
}

/** As much of a file's start as the core needs, going by the length that it begins with. */
function headerOf(file: Uint8Array): Uint8Array {
  const length = file.length < 4 ? 0 : new DataView(file.buffer, file.byteOffset).getUint32(0, true);
  const end = 8 + (length > HEADER_BYTES ? 1 : length + 1);
  return file.length > end ? file.subarray(0, end) : file;
}
