// `homegrad/data`: learning from tables, photos, series, keypoints and arrays. Each reader loads on demand.

import { publicCall } from '../base/call-site.js';
import { checking } from '../base/options.js';
import * as arrays from './arrays/index.js';
import * as csv from './csv.js';
import * as words from './describe.js';
import * as keypoints from './keypoints/index.js';
import * as rules from './option-rules.js';
import * as photos from './photos/index.js';
import * as problem from './problem.js';
import * as registry from './registry.js';
import * as score from './score.js';
import * as series from './series/index.js';
import * as source from './source.js';
import * as tableLearning from './table/learn.js';
import * as tableReport from './table/read-report.js';
import * as tableSchemas from './columns/names.js';
import * as tableReading from './table/read.js';
import * as training from './train.js';
import * as use from './use.js';

export const readNpy = publicCall(arrays.readNpy);
export const readNpz = publicCall(arrays.readNpz);
export const readArrays = publicCall(arrays.readArrays);
export const prepareArrays = publicCall(arrays.prepareArrays);
export const csvLine = publicCall(csv.csvLine);
export const writeCsv = publicCall(csv.writeCsv);
export const readKeypoints = publicCall(keypoints.readKeypoints);
export const prepareKeypoints = publicCall(keypoints.prepareKeypoints);
export const findAnnotations = publicCall(keypoints.findAnnotations);
export const loadBackbone = publicCall(photos.loadBackbone);
export const readPhotos = publicCall(photos.readPhotos);
export const listFiles = publicCall(photos.listFiles);
export const listPhotos = publicCall(photos.listPhotos);
export const inspectPhotos = publicCall(photos.inspectPhotos);
export const preparePhotos = publicCall(photos.preparePhotos);
export const readImage = publicCall(photos.readImage);
export const modelFor = publicCall(problem.modelFor);
export const train = publicCall(training.train);
export const fitBaselines = publicCall(checking('fitBaselines', score.fitBaselines, { 1: rules.baselineOptions }));
export const predictBaselines = publicCall(
  checking('predictBaselines', score.predictBaselines, { 2: rules.workOptions }),
);
export const scoreClasses = publicCall(
  checking('scoreClasses', score.scoreClasses, { 2: rules.answers, 3: rules.workOptions }),
);
export const scoreValues = publicCall(
  checking('scoreValues', score.scoreValues, { 2: rules.answers, 3: rules.workOptions }),
);
export const splitFolds = publicCall(checking('splitFolds', score.splitFolds, { 0: rules.splitPlan }));
export const splitRows = publicCall(
  checking('splitRows', score.splitRows, { 0: rules.splitPlan, 1: rules.splitShares }),
);
export const inspectSeries = publicCall(series.inspectSeries);
export const traceSeries = publicCall(series.traceSeries);
export const prepareSeries = publicCall(series.prepareSeries);
export const prepareTable = publicCall(tableLearning.prepareTable);
export const crossValidate = publicCall(tableLearning.crossValidate);
export const inspectTable = publicCall(tableReport.inspectTable);
export const tableSchema = publicCall(tableSchemas.tableSchema);
export const readTable = publicCall(tableReading.readTable);
export const predict = publicCall(use.predict);
export const evaluate = publicCall(use.evaluate);
export const learn = publicCall(use.learn);
export const modelSchema = publicCall(use.modelSchema);
export const answerTable = publicCall(use.answerTable);
export const describe = publicCall(words.describe);
export const sourceOf = publicCall(source.sourceOf);
export const kindOfSource = publicCall(registry.kindOfSource);
export const kindNamed = publicCall(registry.kindNamed);
export const allKinds = publicCall(registry.allKinds);

export type * from './arrays/index.js';
export type { CsvCell } from './csv.js';
export type * from './declared-types.js';
export type * from './keypoints/index.js';
export type * from './photos/index.js';
export type { AnswerTable, KindCall, KindDef, KindFlag, KindOptions, KindProblem } from './kind.js';
export type { KindName, NamedKind } from './registry.js';
export type { DataSource } from './source.js';
export type { DataKind, DataWarning, Problem, SplitChoice, TrainOptions, WorkOptions } from './problem.js';
export type { Trained } from './train.js';
export type * from './score.js';
export type * from './series/index.js';
export type * from './table/learn-types.js';
export type { ColumnSummary, TableSummary } from './table/read-report.js';
export type {
  CellOptions,
  CodedColumn,
  Column,
  ColumnFormat,
  ColumnType,
  NumericColumn,
  ReadTableOptions,
  Table,
  TableSchema,
  TableSource,
  TableWarning,
} from './columns/types.js';
export type { Learned } from '../base/types/predictions.js';
export type { DataModel, Evaluation, Predictions } from './use.js';
