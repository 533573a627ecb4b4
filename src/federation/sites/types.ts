// The types of a federation's data: what a task asks for, what a site tells, and what all agree on.

import type { VoteCounts } from '../../base/core/commands.js';
import type { GraphSpec } from '../../base/types/spec.js';
import type { Arrays, ArraysSource, ReadArraysOptions } from '../../data/arrays/types.js';
import type { DeclaredArrays, DeclaredColumn, DeclaredLabels } from '../../data/declared-types.js';
import type { ResizeRule } from '../../data/image/types.js';
import type { Backbone, BackboneDevice, BackboneName, PhotoInput, PhotoSet } from '../../data/photos/types.js';
import type { DataWarning, WorkOptions } from '../../data/problem.js';
import type { ReadTableOptions, Table, TableSource } from '../../data/columns/types.js';
import type { FitOptions, Model, ModelData, Preprocessing, PrivacyBudget } from '../../index.js';

interface DataBase {
  /** The share of its examples that each site holds out to score on, which may be 0. Default: 0.2. @range [0, 0.9] */
  test?: number;
}

interface Scaled {
  /** What the answers are. Default: to suit the answers. */
  task?: 'classification' | 'regression';
  /** Whether numbers are scaled by the sites' statistics or by their declared ranges. Default: pooled, unless private. */
  scaling?: 'pooled' | 'declared';
}

/** Each site has a table. */
export interface TableData extends DataBase, Scaled {
  kind: 'table';
  /** The column to predict. */
  target: string;
  /** Columns that no site uses or names. */
  ignore?: string[];
  /** A column, such as a patient's number, whose rows are held out together or not at all. It is not an input. */
  group?: string;
  /** The only columns to use, the target among them. Privacy needs them, each with its `range` or `levels`. @opaque */
  columns?: DeclaredColumn[];
}

/** Each site has inputs and answers as tensors, IDX files or NumPy files. */
export interface ArraysData extends DataBase, Scaled, DeclaredArrays {
  kind: 'arrays';
  /** Of one example. Default: the sites' own, or under privacy the `input` of the task's spec. */
  shape?: number[];
}

/** Each site has photos in a folder for each class. */
export interface PhotosData extends DataBase {
  kind: 'photos';
  /** The names of the classes, or how many there are. @opaque */
  labels?: DeclaredLabels;
  /** A published network that stays frozen, under a head that is trained. Default: a small network on pixels. */
  backbone?: BackboneName;
  /** The side of the square that the model sees. Default: 224 with a backbone, and otherwise 64. @integer [16, 512] */
  size?: number;
  /** How a photo is made square. Default: `'cover'`. */
  fit?: ResizeRule['fit'];
}

/** Each site has tensors, by name if need be, that the task's `spec` takes as they are. There is nothing to agree on. */
export interface TensorsData extends DataBase {
  kind: 'tensors';
}

/** The data that a task asks of each site. @checked */
export type TaskData = TableData | ArraysData | PhotosData | TensorsData;

/** The part of a task that bears on data. */
export interface DataTask {
  data: TaskData;
  spec?: GraphSpec;
  fit?: LocalFit;
  secure?: boolean;
  privacy?: { epsilon: number; delta: number };
}

export type LocalFit = Pick<FitOptions, 'epochs' | 'batchSize' | 'optimizer' | 'clipNorm'>;

/** The things that can leave a device. Later versions may add more. */
export type DisclosureCode =
  | 'connection'
  | 'columnNames'
  | 'categoryNames'
  | 'classNames'
  | 'shape'
  | 'magnitudes'
  | 'statistics'
  | 'rowCount'
  | 'updates'
  | 'scores'
  | 'passedOn'
  | 'backboneDownload';

/** One thing that leaves a participant's device. */
export interface Disclosure {
  code: DisclosureCode;
  message: string;
  /** The coordinator learns only its sum over three or more participants. */
  summed: boolean;
  /** Noise is added first, and charged to the privacy budget. */
  noisy: boolean;
  /** What rests on fewer rows than this is withheld. */
  fewestRows?: number;
}

/** The very names and figures that a site would send, by disclosure code. Under privacy it is empty: none is exact. */
export interface SitePreview {
  /** The target is among them. */
  columnNames?: { name: string; type: 'number' | 'date' | 'category' }[];
  categoryNames?: { column: string; names: string[] }[];
  classNames?: string[];
  /** Of one example. `outputs` counts the numbers in an answer. */
  shape?: { shape: number[]; pixels: boolean; outputs: number };
  /** The typical size and spread of each number, rounded to a power of the root of 2. */
  magnitudes?: { name: string; size: number; spread: number }[];
  /** A date's figures are milliseconds. Only the columns that the federation agrees on are sent. */
  statistics?: { name: string; count: number; mean: number; deviation: number }[];
  /** The rows to train on. */
  rowCount?: number;
}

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
  readonly warnings: readonly DataWarning[];
  readonly preview: SitePreview;
}

/** A model's score on held-out examples. */
export interface RoundScore {
  examples: number;
  loss: number;
  /** For classes. */
  accuracy?: number;
  /** For a regression. `rmse` is in the target's units, where there is one target. */
  r2?: number;
  rmse?: number;
}

/** Why a site is held back. It is the `units` of its error, and all that the organiser is told. */
export interface OddUnits {
  /** The first few of the columns that seem to be in other units. */
  columns: string[];
  /** Whether as many sites are like this one as unlike it. */
  disputed: boolean;
}

// What follows is not public.

/** By a measure's key. */
export type Votes = [key: string, tally: VoteCounts][];

/** The first exchange: all the names that a site sends. */
export type Description = Pick<SitePreview, 'columnNames' | 'categoryNames' | 'classNames' | 'shape'>;

/** What the descriptions come to. */
export interface Outline {
  /** 2 has the vote on units. */
  version: 1 | 2;
  /** None for a regression. */
  labels?: string[];
  /** A table's inputs. */
  columns?: DeclaredColumn[];
  shape?: SitePreview['shape'];
  /** Asks for a vote on these measures, by their keys, in place of statistics. */
  ballot?: string[];
  /** What a site judges its units by, before it sends statistics. */
  votes?: Votes;
  /** The measures that too few sites have for a secure sum. All send zeros for them. */
  withheld?: string[];
  warnings: DataWarning[];
}

/** `createModel(plan.spec, { labels, preprocessing })` makes the shared model. */
export interface TrainingPlan {
  version: 1;
  spec: GraphSpec;
  /** The defaults for this data, with the task's own `fit` laid over them. */
  fit: LocalFit & Required<Omit<LocalFit, 'clipNorm'>>;
  labels?: string[];
  preprocessing?: Preprocessing;
  /** What a site that comes later judges its units by. */
  votes?: Votes;
  /** For the organiser. */
  warnings: DataWarning[];
}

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
  /** Its ballots, if the outline asks for those. This and `adopt` reject with `HeldBack` for data in other units. */
  statistics(outline: Outline): Promise<Float64Array>;
  /** Rejects with `invalidData`, and the cause, if this site has nothing that the plan can use. */
  adopt(plan: TrainingPlan): Promise<Adopted>;
}
