// A site's table. core/federated/sites/table_survey.h chooses the columns that it offers and the rows that it holds out.

import type { Surveyed } from '../../../base/core/commands.js';
import { sharedCore } from '../../../base/core/shared.js';
import { asDataWarning, isCoded } from '../../../data/columns/columns.js';
import { nameFinder } from '../../../data/columns/names.js';
import type { Column, Table, TableSchema } from '../../../data/columns/types.js';
import { type Pipeline, withDataset } from '../../../data/dataset.js';
import { withDatesAsClasses } from '../../../data/table/as-declared.js';
import { withEncoder } from '../../../data/table/encoder.js';
import type { TablePreprocessing } from '../../../data/table/learn-types.js';
import { readAs } from '../../../data/table/read.js';
import { pause } from '../../../data/work.js';
import type { Dataset } from '../../../index.js';
import type { DataTask, SiteData, SiteOptions, TableData } from '../types.js';
import { onlyTableIn, readSiteTable } from './read.js';
import { DEFAULT_SHARE, type LocalData, type Survey } from './survey.js';

/** As the task declares it, or else by its own conventions, with a regression's target as numbers. */
async function read(core: Pipeline, task: DataTask<TableData>, data: SiteData, options: SiteOptions): Promise<Table> {
  const reading = { ...options, ignore: undefined, budget: undefined, device: undefined, unitsChecked: undefined };
  const schema = core.call('schemaOfTask', { task, ignore: options.ignore });
  if (schema) return readAs(onlyTableIn(data), schema, reading);
  const table = await withDatesAsClasses(await readSiteTable(data, reading), task.data.target);
  const at = nameFinder(table.columns.map(({ name }) => name))(task.data.target);
  const isWorded = at !== undefined && isCoded(table.columns[at]);
  if (!isWorded || core.call('answersOfTask', { task }).task !== 'regression') return table;
  const amounts = { name: table.columns[at].name, type: 'number', format: { strays: true } } as const;
  const { columns, warnings } = await readAs(table, { version: 1, columns: [amounts] }, reading);
  return { ...table, columns: table.columns.with(at, columns[0]), warnings: [...table.warnings, ...warnings] };
}

/** The statistics are of the values as they were read here, so of how those were written only a unit still counts. */
function asMeasured(column: Column, { columns }: TableSchema, at: number | undefined): Column {
  const agreed = at === undefined ? undefined : columns[at];
  if (isCoded(column) || agreed?.type !== column.type) return column;
  const { name, type, missing, values, format } = column;
  return { name, type, missing, values, format: agreed.format.unit && format.unit ? { unit: format.unit } : {} };
}

/** Held-out amounts are scored as they are, however far they have drifted from what the model learns. */
function encodeParts(
  table: Table,
  preprocessing: TablePreprocessing,
  labels: string[] | undefined,
  parts: Pick<Surveyed, 'train' | 'test'>,
): ReturnType<LocalData['encode']> {
  const { mean = 0, scale = 1 } = preprocessing.target;
  return withEncoder(table, preprocessing, {}, async (encoder) => {
    async function encoded(part: Int32Array, purpose: 'learn' | 'score'): Promise<Dataset | undefined> {
      const answered = new Uint8Array(table.rows);
      for (const row of encoder.readAnswers(labels, purpose).rows) answered[row] = 1;
      const rows = part.filter((row) => answered[row]);
      if (rows.length === 0) return undefined;
      const { x, y, actual } = await encoder.examples(rows);
      return {
        x,
        y: purpose === 'learn' ? y : { ...y, data: Float32Array.from(actual, (value) => (value - mean) / scale) },
      };
    }
    const [train, warnings] = [await encoded(parts.train, 'learn'), [...encoder.warnings]];
    return { train, test: await encoded(parts.test, labels ? 'learn' : 'score'), warnings };
  });
}

export const survey: Survey<TableData> = async (task, data, share = DEFAULT_SHARE, options) => {
  const { ignore, signal, decimal, dateOrder, firstYear, percent } = options;
  const shared = await sharedCore('pipeline');
  const table = await read(shared, task, data, options);
  const warnings = table.warnings.map(asDataWarning);
  const { offered, ...found } = await withDataset('pipeline', table, options, async (core) => {
    const positions = core.call('startSurvey', { task, ignore });
    while (core.call('advanceSurvey')) await pause(signal);
    return { ...core.call('finishSurvey', { share, warnings }), offered: positions.map((at) => table.columns[at]) };
  });

  return {
    ...found,
    async encode({ preprocessing, labels }) {
      const agreed = shared.call('schemaOfPlan', { preprocessing, names: offered.map(({ name }) => name) });
      const schema = agreed.schema;
      const find = nameFinder(schema.columns.map(({ name }) => name));
      const columns = offered.map((column) => asMeasured(column, schema, find(column.name)));
      const typed = await readAs({ ...table, columns }, schema, { decimal, dateOrder, firstYear, percent });
      // A cell that is unreadable now is of a column that most sites give another type.
      const lost = typed.warnings
        .map(asDataWarning)
        .map((note) => (note.code === 'strayCells' ? { ...note, code: 'convertedColumn' } : note));
      const parts = await encodeParts(typed, preprocessing as TablePreprocessing, labels, found);
      return { ...parts, warnings: [...agreed.warnings, ...lost, ...parts.warnings] };
    },
  };
};
