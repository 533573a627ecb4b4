// What a model that learned from raw data answers with. `homegrad/data` computes it.

import type { FileSource } from '../source.js';
import type { Model, TensorOrByName } from './model.js';
import type { Metrics } from './results.js';

/** The kinds of data that the library reads. A model's `preprocessing.kind` is one of these. */
export type DataKind = 'table' | 'photos' | 'series' | 'keypoints' | 'arrays' | 'anomalies';

/** Something in the data that its owner should know. */
export interface DataWarning {
  /** Stable, such as `constantColumn`. */
  code: string;
  /** The column, class or file that it is about. */
  subject?: string;
  message: string;
}

/** What `learn` gives for raw data: the model's figures on it afterwards. */
export type Learned = Metrics & { warnings: DataWarning[] };

/** One answer for each row, in its place, and in the target's labels or units. */
export type TablePredictions = {
  target: string;
  sourceRows: Int32Array;
  /** Whether each row is far outside what the model learned, so that its answer is a guess. */
  outside: boolean[];
  /** The columns that the option `keep` names. An empty cell is null. */
  kept?: Record<string, (string | null)[]>;
  warnings: DataWarning[];
} & (
  | {
      task: 'binary' | 'multiclass';
      predictions: string[];
      labels: string[];
      /** `[rows, labels]`. */
      probabilities: Float32Array;
    }
  | { task: 'regression'; predictions: Float64Array; labels?: undefined; probabilities?: undefined }
);

/** A date or a time in ISO 8601, in the file's own zone; the time column's number; or else the row's position from 1. */
export type SeriesTime = string | number;

/** The last step of a window. */
export interface SeriesPlace {
  time: SeriesTime;
  /** The value of the group column. With several, their values joined by commas, which `groups` has one by one. */
  group?: string;
  groups?: string[];
  /** From 1, where the time starts again within a file or a group. */
  recording?: number;
  /** As a spreadsheet numbers it. */
  row: number;
}

/** What `predict` gives for a series. `outside` marks each prediction that rests on a value far outside training. */
export type SeriesPredictions = Pick<TablePredictions, 'kept'> & {
  outside: boolean[];
  warnings: DataWarning[];
  probabilities?: undefined;
} & (
    | {
        task: 'regression';
        labels?: undefined;
        /** `time` is the time that is forecast, `ahead` steps after the window that ends at `row`. */
        predictions: (SeriesPlace & { prediction: number; ahead: number })[];
      }
    | {
        task: 'classification';
        labels: string[];
        /** `probabilities` has one for each of `labels`. */
        predictions: (SeriesPlace & { prediction: string; probabilities: number[] })[];
      }
  );

/** What `predict` gives for arrays. */
export type ArraysPredictions = {
  /** Whether each example is far outside what the model learned, so that its answer is a guess. */
  outside: boolean[];
  warnings: DataWarning[];
} & (
  | {
      task: 'regression';
      outputs: number;
      /** `[examples, outputs]`. */
      predictions: Float64Array;
      labels?: undefined;
      probabilities?: undefined;
    }
  | {
      task: 'classification';
      labels: string[];
      predictions: string[];
      /** `[examples, labels]`. */
      probabilities: Float32Array;
    }
);

/** What a model that was trained with no target gives: one score for each row, in its place. */
export interface AnomalyPredictions {
  task: 'anomaly';
  /** How odd each row is: about its distance from a usual row, in standard deviations. */
  predictions: Float64Array;
  /** For each row, up to three columns that made it odd, the chief one first. */
  columns: string[][];
  sourceRows: Int32Array;
  /** A series' times and groups, and the columns that the option `keep` names. An empty cell is null. */
  kept?: Record<string, (string | null)[]>;
  warnings: DataWarning[];
  labels?: undefined;
  probabilities?: undefined;
}

/** A file that gave no photo. */
export interface SkippedFile {
  name: string;
  reason: string;
}

/** A model's answer for one photo. */
export interface PhotoPrediction {
  name: string;
  label: string;
  /** The probability of `label`. */
  confidence: number;
  /** One for each of the model's labels. */
  probabilities: Float32Array;
}

/** What `predict` gives, for one photo or for many. */
export interface PhotoPredictions {
  labels: string[];
  predictions: PhotoPrediction[];
  skipped: SkippedFile[];
}

/** In pixels from the top left corner of the upright image. The first pixel's centre is at 0.5. */
export interface Point {
  x: number;
  y: number;
}

/** A joint that a model found. */
export interface Joint extends Point {
  name: string;
  /** From 0 to 1: how sharply the heat map peaks there. It is not a calibrated probability. */
  confidence: number;
}

/** What `predict` gives for one image. */
export interface Pose {
  /** The file's path, if it came with one. */
  name?: string;
  width: number;
  height: number;
  /** In the order of the model's labels. */
  joints: Joint[];
}

/**
 * A model from a file. If `homegrad/data` trained it, its `predict`, `evaluate` and `learn` take raw data as well as
 * tensors. The file says of which kind, so to have exact types name it, as in `model as DataModel<'photos'>`.
 */
export type LoadedModel = Model<TensorOrByName> & {
  /** Answers for rows of a table or a series, in the labels and units that the model was trained on. */
  predict<Row extends object>(
    rows: readonly NotAnImage<Row>[],
    options?: object,
  ): Promise<TablePredictions | SeriesPredictions>;
  /** Answers for a file, a folder's path, one row, images or arrays. */
  predict(
    input: object | string,
    options?: object,
  ): Promise<TablePredictions | SeriesPredictions | ArraysPredictions | PhotoPredictions | Pose[]>;
  /** Scores the model on raw data that holds the answers. */
  evaluate(input: RawData, options?: object): Promise<RawScore>;
  /** Learns from raw data that holds the answers, and keeps the rest of what the model knows. */
  learn(input: RawData, options?: object): Promise<Learned>;
};

/** Anything but `{ x, y }` with a tensor as `x`. */
type RawData =
  (object & { x?: string | number | null }) | readonly object[] | Record<string, string | number | null> | string;

/** What the reports of all kinds share. */
interface RawScore {
  examples: number;
  metrics: Record<string, Record<'model' | 'trivial', Record<'value' | 'low' | 'high', number>>>;
}

type NotAnImage<Item> = Item extends FileSource | CanvasImageSource | { data: FileSource } | { image: object }
  ? never
  : Item;
