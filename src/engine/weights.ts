// The calls that read, write, freeze and save a model's weights.

import { HomegradError } from '../base/errors.js';
import type { FloatTensor, ModelSpec, Tensor } from '../base/types/model.js';
import { plain, readSaveOptions } from './arguments.js';
import type { ModelContext } from './context.js';
import { firstNonFinite } from './state.js';

export function getWeights(model: ModelContext): Promise<Record<string, FloatTensor>> {
  return model.read(({ state }) => state.getWeights());
}

export function setWeights(model: ModelContext, weights: Record<string, Tensor>): Promise<void> {
  return model.change(({ state }) => state.setWeights(weights));
}

/** Gives the spec with the new flags. */
export async function setTrainable(model: ModelContext, layers: unknown): Promise<ModelSpec> {
  model.refuseDuringFit('setTrainable');
  const changes = plain(layers, 'setTrainable', 'invalidOption');
  return model.change(({ core, state }) => {
    const { slots, keepsSlots } = core.call('setTrainable', { changes }).value;
    state.replaceSlots(slots, keepsSlots);
    return core.call('setTrainable', { changes, commit: true }).value.spec;
  });
}

export async function save(model: ModelContext, options: unknown = {}): Promise<Uint8Array<ArrayBuffer>> {
  const isResumable = readSaveOptions(options);
  return model.read(async ({ state }) => {
    const { snapshots } = model.recovery;
    const present = await state.read();
    const spoilt = firstNonFinite(present);
    // A fit that has yet to notice will go back to its snapshot.
    const tensors = spoilt ? snapshots.ofFit : present;
    if (!tensors) {
      throw new HomegradError('invalidWeights', `save: ${spoilt} holds a NaN or an infinity; load an earlier file`);
    }
    snapshots.spoilt ??= spoilt;
    const atSnapshot = tensors !== present;
    const { fit, best } = isResumable ? model.plan.capture(atSnapshot) : {};
    const notes = { ...model.plan.notes.texts(), fit, privacy: model.plan.privacy.text() };
    return state.save(tensors, notes, best, atSnapshot);
  });
}
