// What training keeps in a project's state, and the files that this names.

import type { Run } from './run.js';
import type { Settings } from './settings.js';

export const CHECKPOINT = 'workbench-checkpoint';
/** The one model of a project that has no `modelInUse`, as version 1 of the database and the project file hold it. */
export const SOLE_MODEL = 'workbench-result';

export interface Stored {
  version: 1;
  settings: Settings;
  runs: Run[];
  /** What a run on the project's present data has as its `source`. */
  source?: string;
}

export interface ModelInUse {
  file: string;
  /** The number of the run that trained it. */
  run?: number;
}

export interface TrainingState {
  workbench?: Stored;
  /** Apart from the runs, so that undoing a change of model forgets no run. */
  modelInUse?: ModelInUse;
}

export function modelInUseOf({ workbench, modelInUse }: TrainingState): ModelInUse {
  const isItsRun = ({ outcome, model = SOLE_MODEL }: Run): boolean => outcome !== 'diverged' && model === SOLE_MODEL;
  return modelInUse ?? { file: SOLE_MODEL, run: workbench?.runs.findLast(isItsRun)?.number };
}

export function modelFilesOf(state: TrainingState): string[] {
  return [CHECKPOINT, modelInUseOf(state).file, ...(state.workbench?.runs.flatMap(({ model }) => model ?? []) ?? [])];
}

export const hasOtherRuns = (state: TrainingState): boolean =>
  state.workbench?.runs.some(({ number }) => number !== modelInUseOf(state).run) ?? false;

/** With only the model in use, and its run. */
export function withoutOtherRuns(state: TrainingState): TrainingState {
  if (!state.workbench) return state;
  const modelInUse = modelInUseOf(state);
  const runs = state.workbench.runs.flatMap((run) =>
    run.number === modelInUse.run ? { ...run, model: modelInUse.file } : [],
  );
  return { ...state, modelInUse, workbench: { ...state.workbench, runs } };
}

/** For a file that may be shared. A model tells of the data that it learned from, which the user may have removed. */
export function withoutRunsOnOtherData(state: TrainingState): TrainingState {
  const { workbench } = state;
  if (typeof workbench?.source !== 'string' || !Array.isArray(workbench.runs)) return state;
  const modelInUse = modelInUseOf(state);
  const runs = workbench.runs.filter(({ number, source }) => number === modelInUse.run || source === workbench.source);
  return { ...state, modelInUse, workbench: { ...workbench, runs } };
}
