// What passes between a model on wasm and its copy in another thread, so that either can go on where the other was.

import type { Program } from '../backends/program.js';
import type { ModelSpec } from '../base/types/model.js';
import type { ModelContext } from './context.js';
import { canBeLost, restore, type Snapshot } from './snapshots.js';

/** The most values in the weights and the optimiser's state. Copying more would hold a page up. */
const MOST_VALUES = 1 << 21;

export interface Handover {
  spec: ModelSpec;
  snapshot: Omit<Snapshot, 'bestWeights'>;
  /** By their keys, so that the copy compiles nothing. */
  programs: Map<string, Program>;
}

/**
 * A copy that asks for the model's state lists the programs that it has in `known`, and gets the others too. It gets
 * nothing from a model that can have no copy, such as one whose record of privacy must stay in one place.
 */
export function exportState(model: ModelContext, spec: ModelSpec, known?: string[]): Promise<Handover | undefined> {
  return model.inTurn(async (engine) => {
    const { core, state, programs } = engine;
    const size = state.bindings().reduce((sum, [, { layout }]) => sum + layout.rows * layout.columns, 0);
    if (known && (canBeLost(engine) || model.privacy.guarantee || size > MOST_VALUES)) return undefined;
    const snapshot = { state: core.call('getState', {}), tensors: await state.read() };
    return { spec, snapshot, programs: known ? programs.without(known) : new Map() };
  });
}

export function importState(model: ModelContext, { snapshot, programs }: Handover): Promise<void> {
  return model.inTurn((engine) => {
    restore(engine, { ...snapshot, bestWeights: engine.bestWeights });
    for (const [key, program] of programs) engine.programs.given.set(key, program);
  });
}
