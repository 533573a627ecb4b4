// Takes the typed columns out of the core, once all rows are in.

import { HomegradError } from '../../base/errors.js';
import { settleLevels } from './read-levels.js';
import { listNames, nameFinder, unknownColumn } from '../columns/names.js';
import type { Sink } from './read-sink.js';
import type {
  CodedColumn,
  Column,
  ColumnFormat,
  ColumnType,
  ReadTableOptions,
  Table,
  TableWarning,
} from '../columns/types.js';

const POSIX_YEARS = [1969, 2068] as const;

/** A column to read. Only one from a schema has a format. */
interface ColumnChoice {
  index: number;
  name: string;
  type?: ColumnType;
  format?: ColumnFormat;
  levels?: string[];
  /** It is left out unless it is an identifier. */
  isOnlyForId?: boolean;
}

function chooseColumns(names: string[], { schema, types = {} }: ReadTableOptions): ColumnChoice[] {
  const find = nameFinder(names);
  if (schema) {
    const absent = schema.columns.filter(({ name, optional }) => !optional && find(name) === undefined);
    if (absent.length > 0) {
      const needs = `the model needs the column${absent.length > 1 ? 's' : ''} ${listNames(absent.map(({ name }) => name))}`;
      throw new HomegradError(
        'invalidData',
        `${needs}, but the table has ${listNames(names)}; leave unknown values empty`,
      );
    }
    const named = schema.columns.flatMap((column) => {
      const index = find(column.name);
      return index === undefined ? [] : [{ ...column, index }];
    });
    if (!schema.keepIds) return named;
    const taken = new Set(named.map(({ index }) => index));
    const given = new Map(Object.entries(types).map(([name, type]) => [find(name), type]));
    const others = names.map((name, index) => ({ name, index, type: given.get(index), isOnlyForId: true }));
    return [...named, ...others.filter(({ index }) => !taken.has(index))];
  }
  const choices = names.map((name, index): ColumnChoice => ({ name, index }));
  for (const [name, type] of Object.entries(types)) {
    const index = find(name);
    if (index === undefined) throw unknownColumn(name, names, 'types');
    choices[index].type = type;
  }
  return choices;
}

async function takeColumn(
  sink: Sink,
  choice: ColumnChoice,
  position: number,
  rows: number,
  pause: () => Promise<void>,
): Promise<Column> {
  const { name, levels: known = [] } = choice;
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const levels: string[] = [];
  let numbers: Float64Array | undefined;
  let codes: Int32Array | undefined;
  for (let filled = 0; ; await pause()) {
    const { outcome, ...slice } = sink.core.call('convertColumn', position);
    if (slice.values.length > 0) (numbers ??= new Float64Array(rows)).set(slice.values, filled);
    if (slice.codes.length > 0) (codes ??= new Int32Array(rows)).set(slice.codes, filled);
    filled += slice.values.length + slice.codes.length;
    for (const level of decoder.decode(slice.levels).split('\0').slice(0, -1)) levels.push(level);
    if (!outcome) continue;

    const { type, format } = outcome;
    if (type === 'number' || type === 'date') {
      const values = numbers ?? slice.values;
      let missing = 0;
      for (let row = 0; row < rows; row++) if (Number.isNaN(values[row])) missing++;
      return { name, type, missing, format, values };
    }
    const column: CodedColumn = { name, type, missing: 0, format, codes: codes ?? slice.codes, levels };
    const matchCase = sink.options.schema?.matchCase ?? sink.options.matchCase ?? false;
    settleLevels(column, { missing: outcome.missing, known, matchCase }, sink.warnings);
    return column;
  }
}

/** Why a model can learn nothing from a column, if that is so. */
function uselessness(column: Column, rows: number): TableWarning[] {
  const warn = (code: string, what: string): TableWarning[] => [
    { code, column: column.name, message: `column "${column.name}" ${what}` },
  ];
  if (column.missing === rows) return warn('emptyColumn', 'is empty');
  const first = 'values' in column ? column.values.find((value) => !Number.isNaN(value)) : undefined;
  const isConstant =
    'values' in column
      ? column.values.every((value) => value === first || Number.isNaN(value))
      : column.levels.length === 1;
  if (isConstant && rows > 1) {
    return warn('constantColumn', `has the same value in every row${column.missing > 0 ? ' that has one' : ''}`);
  }
  return column.type === 'id'
    ? warn(
        'idColumn',
        'identifies people or things, so no model learns from it; if it does not, set its type with the option types',
      )
    : [];
}

export async function readColumns(sink: Sink, source: Table['source']): Promise<Table> {
  const { core, options } = sink;
  const { schema, types = {}, decimal, dateOrder, firstYear, percent, matchCase } = options;
  const { rowNumbers: sourceRows, names, header } = core.call('closeTable');
  const choices = chooseColumns(names, { schema, types });

  const both = (key: 'missing' | 'notMissing'): string[] =>
    [...(schema?.[key] ?? []), ...(options[key] ?? [])].map((text) => text.trim());
  const [missing, notMissing] = [both('missing'), both('notMissing')];
  const readings = choices.map(({ index, type, format, isOnlyForId }) => ({
    index,
    type,
    format: format && { ...format, years: format.years === null ? undefined : (format.years ?? POSIX_YEARS) },
    isOnlyForId,
    missing,
    notMissing: [...notMissing, ...(format?.notMissing ?? [])],
  }));
  core.call('chooseColumns', readings);

  // Each column is gone through twice.
  const pauseAt = (passes: number) => () => sink.pause('typing', passes / 2, choices.length);
  for (const position of choices.keys()) {
    const pause = pauseAt(position);
    do await pause();
    while (!core.call('surveyColumn', position));
  }
  const wanted = core.call('decideTypes', {
    decimal,
    dateOrder,
    percent,
    firstYear,
    thisYear: new Date().getFullYear(),
    hasSemicolons: source.separator === ';',
  });
  const columns: Column[] = [];
  const useless: TableWarning[] = [];
  for (const position of wanted) {
    const choice = choices[position];
    const column = await takeColumn(sink, choice, position, sourceRows.length, pauseAt(choices.length + position));
    columns.push(column);
    await pauseAt(choices.length + position + 1)();
    // The user needs no telling of an id that they declared.
    if (!schema && choice.type !== 'id') useless.push(...uselessness(column, sourceRows.length));
  }

  const hasHeader = source.format === 'csv' || source.format === 'xlsx';
  return {
    rows: sourceRows.length,
    columns,
    sourceRows,
    warnings: [...core.call('tableWarnings'), ...sink.warnings, ...useless],
    source: {
      ...source,
      ...(hasHeader && { header: header || false }),
      ...(missing.length > 0 && { missing }),
      ...(notMissing.length > 0 && { notMissing }),
      ...(matchCase && { matchCase }),
    },
  };
}
