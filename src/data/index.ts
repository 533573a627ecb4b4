// `homegrad/data`: learning from tables, photos, series, keypoints and arrays. Each reader loads on demand.

export {
  type DataKind,
  type DataWarning,
  modelFor,
  type Problem,
  train,
  type Trained,
  type TrainOptions,
  type WorkOptions,
} from './problem.js';
export { type DataModel, evaluate, type Evaluation, predict, type Predictions } from './use.js';
export type * from './declared-types.js';
export * from './keypoints/index.js';
export * from './photos/index.js';
export { type CsvCell, csvLine, writeCsv } from './csv.js';
export { readTable } from './table/read.js';
export { type ColumnSummary, inspectTable, type TableSummary } from './table/read-report.js';
export { tableSchema } from './table/read-schema.js';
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
} from './table/types.js';
export * from './score.js';
export { crossValidate, prepareTable } from './table/learn.js';
export type * from './table/learn-types.js';
export * from './series/index.js';
export * from './arrays/index.js';
