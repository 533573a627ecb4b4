// The calls that read, write, freeze and save a model's weights.

import { HomegradError } from '../base/errors.js';
import type { FloatTensor, ModelSpec, Tensor, WeightsReport } from '../base/types/model.js';
import { plain } from './arguments.js';
import type { ModelContext } from './context.js';
import { firstNonFinite } from './state.js';

export function getWeights(model: ModelContext): Promise<Record<string, FloatTensor>> {
  return model.read(({ state }) => state.getWeights());
}

export function setWeights(
  model: ModelContext,
  weights: Record<string, Tensor>,
  options: unknown = {},
): Promise<WeightsReport> {
  return model.change(({ state }) => state.setWeights(weights, plain(options, 'setWeights options', 'invalidOption')));
}

/** Gives the spec with the new flags. */
export async function setTrainable(model: ModelContext, layers: unknown): Promise<ModelSpec> {
  model.refuseDuringFit('setTrainable');
  const changes = plain(layers, 'setTrainable', 'invalidOption');
  return model.change(async (engine) => {
    const { core, state } = engine;
    // A rollback keeps the layers' flags, so the snapshot after this change must need nothing from the device.
    await model.recovery.secure(engine);
    const { slots, keepsSlots } = core.call('setTrainable', { changes, commit: false });
    state.replaceSlots(slots, keepsSlots);
    return core.call('setTrainable', { changes, commit: true }).spec;
  });
}

export async function save(model: ModelContext, options: unknown = {}): Promise<Uint8Array<ArrayBuffer>> {
  const request = { options: plain(options, 'save options', 'invalidOption') };
  return model.read(async (engine) => {
    const { core, state } = engine;
    const { resumable = false, optimizer = true } = core.call('readSaveOptions', request);
    const { snapshots } = model.recovery;
    const present = await state.read(optimizer ? 'all' : 'weights');
    const spoilt = firstNonFinite(present);
    // A fit that has yet to notice will go back to its snapshot.
    const snapshot = spoilt ? snapshots.ofFit : undefined;
    const tensors = spoilt ? snapshot?.tensors : present;
    if (!tensors) {
      throw new HomegradError('invalidWeights', `save: ${spoilt} holds a NaN or an infinity; load an earlier file`);
    }
    snapshots.spoilt ??= spoilt;
    const best = resumable ? (snapshot ?? engine).bestWeights : undefined;
    const metadata = { ...model.metadata.texts(), privacy: model.privacy.text() };
    return state.save({ tensors, best, metadata, state: snapshot?.state, resumable, hasOptimizer: optimizer });
  });
}
