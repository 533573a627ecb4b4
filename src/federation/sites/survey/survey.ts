// What a site needs of one kind of data, beyond its row of the registry.

import type { Surveyed } from '../../../base/core/commands.js';
import type { DataWarning } from '../../../data/problem.js';
import type { ModelData } from '../../../index.js';
import type { DataTask, SiteData, SiteOptions, TaskData, TrainingPlan } from '../types.js';

export const DEFAULT_SHARE = 0.2;

/** The examples of one site, or the organiser's. */
export interface LocalData extends Omit<Surveyed, 'train' | 'test'> {
  /** A part with no examples is left out. */
  encode(plan: TrainingPlan): Promise<{ train?: ModelData; test?: ModelData; warnings: DataWarning[] }>;
}

/** Reads and splits the data. `share` is held out; undefined leaves it to the data's own parts, or else to the default. */
export type Survey<Data = TaskData> = (
  task: DataTask<Data>,
  data: SiteData,
  share: number | undefined,
  options: SiteOptions,
) => Promise<LocalData>;

/** How the splitter holds examples out at a site. Under privacy no example may move another. */
export function holdingOut({ privacy }: DataTask, share: number | undefined, { signal }: SiteOptions) {
  return {
    stability: privacy ? 'independent' : 'stable',
    test: share ?? DEFAULT_SHARE,
    isOptional: true,
    signal,
  } as const;
}

/** The summary of examples that have no numbers to scale. */
export function summaryOf(
  { train, test }: Record<'train' | 'test', Int32Array>,
  description: Surveyed['summary']['description'] = {},
): Surveyed['summary'] {
  return { train: train.length, test: test.length, description, measures: [], figures: new Float64Array() };
}
