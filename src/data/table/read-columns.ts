// Takes the typed columns out of the core, once it has a file's rows or an earlier table's columns.

import type { ReplyOf, RequestOf } from '../../base/core/module.js';
import type { CodedColumn, Column, NumericColumn, ReadTableOptions, Table } from '../columns/types.js';
import { Sink, unmarked, utf8 } from './read-sink.js';

type CoreColumn = NonNullable<ReplyOf<'tables', 'stepColumns'>['column']>;
type Cells = Omit<NumericColumn, 'type'> & Omit<CodedColumn, 'type'>;

function cellOptions({ schema, types, decimal, dateOrder, firstYear, percent, ...given }: ReadTableOptions) {
  const both = (key: 'missing' | 'notMissing'): string[] =>
    [...(schema?.[key] ?? []), ...(given[key] ?? [])].map((text) => text.trim());
  const kept = {
    missing: both('missing'),
    notMissing: both('notMissing'),
    matchCase: schema?.matchCase ?? given.matchCase,
  };
  return { schema, types, decimal, dateOrder, firstYear, percent, thisYear: new Date().getFullYear(), ...kept };
}

/** A column as the core takes it. */
function packed(column: Column): RequestOf<'tables', 'giveColumn'> {
  const { name, type, format } = column;
  const { values = new Float64Array(), sentinels, codes = new Int32Array(), levels = [] } = column as Partial<Cells>;
  const text = levels.map((level) => `${unmarked(level)}\0`).join('');
  return { name, type, format, values, sentinels, codes, levels: utf8(text) } as RequestOf<'tables', 'giveColumn'>;
}

function unpacked({ values, sentinels, spellings, codes, ...rest }: CoreColumn, levels: string[]): Column {
  const { name, type, missing, format } = rest;
  if (type !== 'number' && type !== 'date') return { name, type, missing, format, codes, levels };
  return {
    name,
    type,
    missing,
    format,
    values,
    ...(sentinels.length > 0 && { sentinels }),
    ...(spellings.length > 0 && { spellings }),
  };
}

/** Types the rows that the sink holds, or else reads the columns of an `earlier` table again. */
export async function readColumns(sink: Sink, source: Table['source'], earlier?: Table): Promise<Table> {
  const { core } = sink;
  const options = cellOptions(sink.options);
  const known = earlier?.columns ?? [];
  const outlines = known.map(({ name, type, format }) => ({ name, type, format }));
  const { rowNumbers, header, total, unread } = earlier
    ? core.call('reopenTable', { rowNumbers: earlier.sourceRows, columns: outlines, options })
    : core.call('closeTable', { ...options, separator: source.separator, format: source.format });

  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const columns: Column[] = [];
  for (let levels: string[] = []; ;) {
    const step = core.call('stepColumns');
    if (step.needs !== undefined) core.call('giveColumn', packed(known[step.needs]));
    for (const level of decoder.decode(step.levels).split('\0').slice(0, -1)) levels.push(level);
    if (step.column) {
      const { column, same } = step;
      columns.push(same === undefined ? unpacked(column, levels) : { ...known[same], name: column.name });
      levels = [];
    }
    if (!step.warnings) {
      await sink.pause('typing', step.done, total);
      continue;
    }
    const { missing, notMissing, matchCase, schema } = options;
    return {
      rows: rowNumbers.length,
      columns,
      sourceRows: rowNumbers,
      warnings: [...step.warnings, ...sink.warnings, ...step.useless],
      source: {
        ...source,
        ...(!earlier && (source.format === 'csv' || source.format === 'xlsx') && { header: header || false }),
        ...(missing.length > 0 && { missing }),
        ...(notMissing.length > 0 && { notMissing }),
        ...(matchCase && { matchCase }),
        ...(schema && { unread }),
      },
    };
  }
}

export async function readAgain(table: Table, options: ReadTableOptions): Promise<Table> {
  return readColumns(await Sink.create(options), table.source, table);
}
