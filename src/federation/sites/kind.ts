// What a federation needs of one kind of data.

import type { DataWarning } from '../../data/problem.js';
import { listNames } from '../../data/columns/names.js';
import { HomegradError, type ModelData } from '../../index.js';
import type { Figures, Pooled } from './measures.js';
import { FEWEST } from './task-data.js';
import type { DataTask, Description, Outline, TrainingPlan, SiteData, SiteOptions, TaskData } from './types.js';

export type TaskOf<Data extends TaskData> = DataTask & { data: Data };

/** The examples of one site, or the organiser's. */
export interface LocalData {
  /** How many there are to train on and to score on. */
  train: number;
  test: number;
  warnings: DataWarning[];
  /** All that could be described. The task decides what is. */
  description: Description;
  /** Of the training examples, by a measure's key. */
  figures: Map<string, Figures & { name: string }>;
  /** A measure's training values, for noisy statistics. */
  valuesOf?(key: string): Float64Array | undefined;
  /** The same or a sample of them, where they have a unit, as dates do not. */
  amountsOf?(key: string): Float64Array | undefined;
  /** A part with no examples is left out. */
  encode(plan: TrainingPlan): Promise<{ train?: ModelData; test?: ModelData; warnings: DataWarning[] }>;
}

export interface DataKind<Data extends TaskData = TaskData> {
  plan(task: TaskOf<Data>, outline: Outline, pooled: Pooled): PlanDraft | Promise<PlanDraft>;
  /** `share` is held out; undefined leaves it to the data's own parts, or else to `DEFAULT_SHARE`. */
  open(task: TaskOf<Data>, data: SiteData, share: number | undefined, options: SiteOptions): Promise<LocalData>;
}

/** A plan before the task's own `spec` and `fit` are laid over it. */
export type PlanDraft = Omit<TrainingPlan, 'version'>;

export const DEFAULT_SHARE = 0.2;

/** Answers that are really ids or amounts must not pass for classes. */
export function checkClasses(names: readonly string[], rows: number, subject: string): void {
  if (names.length <= Math.min(Math.max(0.75 * rows, 2), 1024)) return;
  const problem = `${subject} has ${names.length} different values in ${rows} examples, which is too many for classes`;
  throw new HomegradError('invalidData', `${problem}; add examples, or choose other answers`);
}

/** The classes that may be named. `counts` has the people or examples of each. */
export function commonClasses(names: readonly string[], counts: ArrayLike<number>, warnings: DataWarning[]): string[] {
  const rare = names.filter((_, i) => counts[i] > 0 && counts[i] < FEWEST.class);
  if (rare.length > 0) {
    const problem = `fewer than ${FEWEST.class} people or examples have the class ${listNames(rare)}, so it is not named`;
    const message = `${problem}; those examples are used only if another site names the class, or the task declares it`;
    warnings.push({ code: 'rareClass', message });
  }
  return names.filter((_, i) => counts[i] >= FEWEST.class);
}

/** How many of the rows have each of so many classes. */
export function countClasses(classes: ArrayLike<number>, parts: Int32Array[], length: number): Int32Array {
  const counts = new Int32Array(length);
  for (const rows of parts) for (const row of rows) if (classes[row] >= 0) counts[classes[row]]++;
  return counts;
}

/** Those of the rows whose class the model has. `classes` holds -1 for any other. */
export function knownRows(
  parts: Int32Array[],
  classes: Int32Array,
  labels: readonly string[],
): [Int32Array[], DataWarning[]] {
  const known = parts.map((rows) => rows.filter((row) => classes[row] >= 0));
  const lost = parts.reduce((sum, rows, i) => sum + rows.length - known[i].length, 0);
  const problem = `${lost} examples have a class other than ${listNames(labels)}`;
  if (lost > 0 && known.every(({ length }) => length === 0)) {
    throw new HomegradError('invalidData', `all ${problem}; name the classes alike`);
  }
  return [known, lost > 0 ? [{ code: 'unseenClass', message: `${problem}, and are left out` }] : []];
}
