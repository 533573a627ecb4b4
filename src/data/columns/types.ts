// A table in memory, and the options that read one. All of it is plain data.

import type { FileSource } from '../../base/source.js';

export type ColumnType = 'number' | 'category' | 'date' | 'text' | 'id';

/** How a column was written, as far as its cells showed. It settles the ambiguous cells of later files. */
export interface ColumnFormat {
  decimal?: '.' | ',';
  dateOrder?: 'dmy' | 'mdy';
  /**
   * The first and the last year of the dates, which give later years of two digits their century. A schema without
   * it reads them as 1969 to 2068, and one with null lets each file decide.
   */
  years?: [number, number] | null;
  /** Every year had two digits, and the reader chose the century. */
  shortYears?: boolean;
  /** The column had percent signs: `12%` was read as 0.12 (`divide`) or as 12 (`ignore`). */
  percent?: 'divide' | 'ignore';
  /** Spellings that would be missing values elsewhere and are values here, such as `NA` among country codes. */
  notMissing?: string[];
  /** In a schema: words are kept as they are, and only an empty cell is missing. */
  verbatim?: boolean;
  /** In a schema: the `range` was declared and not learned, so the numbers are taken in whatever one unit they name. */
  declared?: boolean;
  /** In a schema: amounts such as `5 DR`, `1.2K` and `3 mm` are not numbers. */
  figuresOnly?: boolean;
  /** Some cells were not of the column's type, and were read as missing. */
  strays?: boolean;
  /** The unit of the values, if the cells named one: `mm`, `$`, `s` for a duration, or `s/km` for a pace. */
  unit?: string;
  /** Amounts marked `CR` are negative, as on a card's statement, which marks nothing else. */
  negativeCredits?: boolean;
  /** Numbers that stand for a missing value, such as -999. */
  sentinels?: number[];
  /** Where nearly all the numbers lie, rounded outwards to one digit. It tells `2,125` from `2.125` in a later file. */
  range?: [number, number];
  /** How times were written, if as a clock, as a workbook's days (`d`), as digits, or as Unix time in some unit. */
  notation?:
    | 'h:mm:ss'
    | 'h:mm'
    | 'm:ss'
    | 'd'
    | `yyyymm${'' | 'dd' | 'ddhh' | 'ddhhmm' | 'ddhhmmss'}`
    | 's'
    | 'ms'
    | 'us'
    | 'ns';
  /** The dates are times with no day, as milliseconds since midnight. */
  timeOfDay?: boolean;
  /** The minutes that the latest date's clock is ahead of UTC. It is absent where the cells name no zone. */
  offset?: number;
  /** Where the offset changes, as with daylight saving: `[time, offset]` for the first date of each, in order. */
  offsets?: [number, number][];
}

interface ColumnBase {
  name: string;
  /** How many cells have no value. */
  missing: number;
  format: ColumnFormat;
}

/** Numbers, or dates as milliseconds since 1970 in UTC. A missing value is NaN. */
export interface NumericColumn extends ColumnBase {
  type: 'number' | 'date';
  values: Float64Array;
  /** Where each of the format's sentinels stood. */
  sentinels?: { value: number; rows: Int32Array }[];
  /** Where up to 12 dates repeat, how each was written, in order of time. As a target they are classes. */
  spellings?: string[];
}

/** Each row's position among `levels`, or -1 for a missing value. A category's levels are sorted. */
export interface CodedColumn extends ColumnBase {
  type: 'category' | 'text' | 'id';
  codes: Int32Array;
  levels: string[];
}

export type Column = NumericColumn | CodedColumn;

/** Something that the reader skipped, assumed or doubts. */
export interface TableWarning {
  /** Stable; later versions may add more. */
  code: string;
  message: string;
  column?: string;
  /** The first row concerned, as a spreadsheet numbers it. */
  row?: number;
}

/** The options that decide what a cell means. */
export interface CellOptions {
  /** The decimal mark. The other of the two, a space or an apostrophe may group thousands. */
  decimal?: '.' | ',';
  /** Whether `01/02/2024` has the day or the month first. */
  dateOrder?: 'dmy' | 'mdy';
  /**
   * The earliest year that two digits can mean: with 1930, `29` is 2029. Default: to fit each column.
   * @integer [1000, 9900]
   */
  firstYear?: number;
  /** Whether `12%` is 0.12 (`divide`, the default) or 12 (`ignore`). */
  percent?: 'divide' | 'ignore';
  /** More spellings of a missing value, such as `-999`. */
  missing?: string[];
  /** Real values that would be taken for missing ones, such as `NA` or `-200`. */
  notMissing?: string[];
  /** Keeps categories apart that differ only in letter case. */
  matchCase?: boolean;
}

/** What a model keeps in order to read later rows as it read those it learned from. `tableSchema` makes one. */
export interface TableSchema extends Pick<CellOptions, 'missing' | 'notMissing' | 'matchCase'> {
  version: 1;
  columns: {
    name: string;
    type: ColumnType;
    format: ColumnFormat;
    /** A category's known levels. They keep their codes, and unseen levels follow them. */
    levels?: string[];
    /** The column may be absent, and is then left out of the table. */
    optional?: boolean;
  }[];
  /** The file's other columns follow if they are identifiers, so that a split can keep each one's rows together. */
  keepIds?: boolean;
}

/** Options of `readTable`. @checked */
export interface ReadTableOptions extends CellOptions {
  /** Overrules the types of columns, by name. */
  types?: Record<string, ColumnType>;
  /** Found from the contents if it is left out. `csv` is text with any separator. */
  format?: 'csv' | 'xlsx' | 'json' | 'jsonl' | 'arff' | 'parquet';
  /** A label that `TextDecoder` knows, such as `shift_jis`. */
  encoding?: string;
  /** What stands between cells. A space means any run of spaces and tabs. */
  separator?: string;
  /** The row that names the columns, counted from 1, or `false` if there is none. @integer [1,) */
  header?: number | false;
  /** A workbook's sheet, a zip's file or a text's section, by name or counted from 1. @integer [1,) */
  sheet?: string | number;
  /** What to do with a row that has more cells than the header. The default is `refuse`. */
  longRows?: 'refuse' | 'skip';
  /** Keeps rows of totals, and last rows that look like notes. */
  keepFooter?: boolean;
  /** Keeps each row in its place, as `predict` does: empty rows between rows, totals and repeated headers too. */
  everyRow?: boolean;
  /** Reads exactly these columns, in this order and under these names and types. Other columns are ignored. */
  schema?: TableSchema;
  /** Aborting rejects the call with the code `aborted`. */
  signal?: AbortSignal;
  /** `done` and `total` are bytes while reading, then columns while typing. */
  onProgress?: (progress: { stage: string; done: number; total: number }) => void;
}

/** A file, or rows as objects. */
export type TableSource = FileSource | readonly object[];

export interface Table {
  rows: number;
  columns: Column[];
  /** Where each row stood in the file, as a spreadsheet numbers it. JSON's rows count from 1. */
  sourceRows: Int32Array;
  warnings: TableWarning[];
  /** How the file was read. */
  source: {
    format: 'csv' | 'xlsx' | 'json' | 'jsonl' | 'arff' | 'parquet' | 'rows';
    encoding?: string;
    separator?: string;
    header?: number | false;
    sheet?: string;
    sheets?: string[];
    /** The names of the columns that the schema did not take. */
    unread?: string[];
    /** The files of a zip that were joined, in the order of their rows. All have a `part`, or none has. */
    files?: { name: string; rows: number; part?: 'train' | 'validation' | 'test' }[];
  } & Pick<CellOptions, 'missing' | 'notMissing' | 'matchCase'>;
}
