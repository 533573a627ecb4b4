// The types of a site and its data. Those of the messages are generated from core/federated/sites.

import type {
  Description,
  Disclosure,
  Outline,
  RoundScore,
  SitePreview,
  Surveyed,
  TrainingPlan,
} from '../../base/core/commands.js';
import type { Arrays, ArraysSource, ReadArraysOptions } from '../../data/arrays/types.js';
import type { ReadTableOptions, Table, TableSource } from '../../data/columns/types.js';
import type { Backbone, BackboneDevice, PhotoInput, PhotoSet } from '../../data/photos/types.js';
import type { DataWarning, WorkOptions } from '../../data/problem.js';
import type { Model, ModelData, PrivacyBudget } from '../../index.js';
import type { Task, TaskData } from '../task-types.js';

export type {
  Description,
  Disclosure,
  OddUnits,
  Outline,
  RoundScore,
  SitePreview,
  TrainingPlan,
} from '../../base/core/commands.js';
export type { ArraysData, PhotosData, TableData, TaskData, TensorsData } from '../task-types.js';

/** The things that can leave a device. Later versions may add more. */
export type DisclosureCode = Disclosure['code'];

/** A site's data: what `readTable`, `readArrays` or `readPhotos` takes or gives, tensors, or IDX files. */
export type SiteData = Table | TableSource | ModelData | Arrays | ArraysSource | Iterable<File> | PhotoInput | PhotoSet;

/** How to read a site's data. Each kind takes the options of its own reader. @checked */
export interface SiteOptions
  extends
    Omit<ReadTableOptions, 'schema' | keyof WorkOptions>,
    Omit<ReadArraysOptions, keyof WorkOptions>,
    WorkOptions {
  /** Columns of this site's table to keep out, beside those that the task ignores. */
  ignore?: string[];
  /** Says that this site's numbers are in the federation's units, however unlike the others' they look. */
  unitsChecked?: boolean;
  /** The task's backbone, where it is at hand. Default: from the cache, or else downloaded. */
  backbone?: Backbone;
  /** Where the backbone runs. */
  device?: BackboneDevice;
  /** What a private task's noisy figures are charged to. */
  budget?: PrivacyBudget;
}

/** Data that has been read and checked. Nothing of it has been sent. */
export interface Site {
  /** The examples that can be used, and how many of them are held out to score on. */
  readonly rows: number;
  readonly heldOut: number;
  /** How the held-out examples were chosen, and why in a sentence. Neither is sent. */
  readonly split: Surveyed['split'];
  readonly splitReason: string;
  readonly warnings: readonly DataWarning[];
  readonly preview: SitePreview;
}

// What follows is not public.

/** The part of a task that bears on data. */
export type DataTask<Data = TaskData> = Pick<Task, 'spec' | 'fit' | 'secure' | 'privacy'> & { data: Data };

export type Votes = NonNullable<Outline['votes']>;

/** A site's rows, encoded as a plan says. */
export interface Adopted {
  train: ModelData;
  /** The training rows. Under privacy it is a noisy count from 1 up, which is also `fit`'s `privacy.examples`. */
  weight: number;
  warnings: DataWarning[];
  /** `own` stays on the device. `sums` may be sent: it is zeros under privacy, and for too few held-out rows. */
  score(model: Model): Promise<{ own: RoundScore | undefined; sums: Float64Array }>;
}

/** A private site charges each figure once, however often it is asked. */
export interface OpenSite extends Site {
  describe(): Description;
  /** How many numbers answer the outline. This and the calls below check the coordinator's message first. */
  sumsLength(outline: Outline): number;
  /** Its ballots, if the outline asks for those. This and `adopt` reject with `HeldBack` for data in other units. */
  statistics(outline: Outline): Promise<Float64Array>;
  /** Rejects with `invalidData`, and the cause, if this site has nothing that the plan can use. */
  adopt(plan: TrainingPlan): Promise<Adopted>;
}
