// The public types of time series. All of them are plain data.

import type { SeriesEncoding, SeriesPlan, SeriesTimeline, SeriesTrace } from '../../base/core/commands.js';
import type { SeriesPlace } from '../../base/types/predictions.js';
import type { DataWarning, Problem, WorkOptions } from '../problem.js';
import type { Baselines, Score } from '../score.js';
import type { ReadTableOptions, Table, TableSource } from '../columns/types.js';

export type { SeriesPlan, SeriesTrace } from '../../base/core/commands.js';
export type { SeriesPlace, SeriesPredictions, SeriesTime } from '../../base/types/predictions.js';

/** The options that put a table's rows in order. @checked */
export interface TimelineOptions extends WorkOptions {
  /** The column or columns that tell the time, or `false` for the rows' own order. Default: found. */
  time?: string | readonly string[] | false;
  /** The column or columns that tell series apart, or `false` for none. No window holds two. Default: found. */
  group?: string | readonly string[] | false;
  /** Averages rows into steps this long: `'15min'` for dates, or a number. Default: the usual distance between rows. */
  step?: string | number;
  /** The most missing steps that are filled in. No window crosses a longer gap. Default: 3. @integer [0, 1024] */
  maxGap?: number;
}

/** Options of `prepareSeries`. @checked */
export interface PrepareSeriesOptions extends TimelineOptions {
  /** The column to predict. @opaque */
  target: string;
  /** `regression` forecasts the target, and `classification` labels each window. Default: to suit the target. */
  task?: 'classification' | 'regression';
  /** The steps that the model sees. Default: to suit the step and the length of the data. @integer [1, 4096] */
  window?: number;
  /** The steps to forecast. Default: 1. @integer [1, 1024] */
  horizon?: number;
  /** Columns that the model must not use. */
  ignore?: readonly string[];
  /** Holds out the latest times, whole groups, or the end of each run of one label. Default: to suit the data. */
  split?: 'time' | 'group' | 'runs';
  /** The share of the steps that decides when to stop. Default: 0.15. @range (0, 1) */
  validation?: number;
  /** The share of the steps to score on. Default: 0.2. @range (0, 1) */
  test?: number;
  /** The most windows from each part. Default: 20,000, or fewer if they are large. @integer [1, 16777216] */
  maxWindows?: number;
  /** Fixes the choice of windows and groups. Default: 0. @integer [0,) */
  seed?: number;
}

/** What `inspectSeries` gives. */
export type SeriesSummary = SeriesTimeline & { warnings: DataWarning[] };

/** What `traceSeries` gives. Times of day count from midnight, and run on past the next. */
export interface SeriesTraces {
  axis: 'number' | 'date' | 'timeOfDay';
  recordings: SeriesTrace[];
}

/** A problem, with how its series was cut up. */
export interface SeriesProblem extends Problem<SeriesReport, 'series'> {
  readonly plan: SeriesPlan;
}

/** A series model's `preprocessing`. */
export type SeriesPreprocessing = Pick<SeriesEncoding, keyof SeriesEncoding> & { baselines: Baselines };

/** A score on windows. A forecast's `trivial` baseline repeats the last value. */
export type SeriesReport = Score & {
  target: string;
  timeline: SeriesTimeline;
  /** Laid out as `predicted` is: each forecast's time, in milliseconds if it is a date, the same time on the
   * file's own clock, and the baselines' answers. */
  forecasts?: {
    times: Float64Array;
    localTimes: Float64Array;
    trivial: Float64Array;
    linear: Float64Array | undefined;
  };
  /** Where the target has a season: its length, and the mean absolute error of repeating the season before. */
  seasonal?: { steps: number; mae: number };
  /** Where each scored window ends. */
  places: SeriesPlace[];
  /** How many stretches of time, or groups, the intervals take to be independent. */
  blocks: number;
  warnings: DataWarning[];
};

/** Raw rows, or a table that has been read. */
export type SeriesInput = TableSource | Table;

/** Options of `predict` and `evaluate` with a series model. @checked */
export interface UseSeriesOptions extends WorkOptions {
  /** Which windows `predict` answers for. Default: each recording's `last` for a forecast, `all` for a classifier. */
  windows?: 'last' | 'all';
  /** Columns that `predict` carries beside its answers, as the last row of each window has them. */
  keep?: string[];
  /** How to read a file. */
  read?: Omit<ReadTableOptions, 'schema' | 'types'>;
}
