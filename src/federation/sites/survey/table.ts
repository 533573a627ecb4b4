// A site's table. core/federated/sites/table_survey.h chooses the columns that it offers and the rows that it holds out.

import { sharedCore } from '../../../base/core/shared.js';
import { asDataWarning } from '../../../data/columns/columns.js';
import { nameFinder } from '../../../data/columns/names.js';
import type { Table, TableSchema, TableSource } from '../../../data/columns/types.js';
import { isTable, withDataset } from '../../../data/dataset.js';
import type { DataWarning } from '../../../data/problem.js';
import { converted } from '../../../data/table/conform.js';
import { withEncoder } from '../../../data/table/encoder.js';
import type { TablePreprocessing } from '../../../data/table/learn-types.js';
import { readTable } from '../../../data/table/read.js';
import { pause } from '../../../data/work.js';
import { HomegradError } from '../../../index.js';
import type { SiteData, SiteOptions, TableData } from '../types.js';
import { DEFAULT_SHARE, type Survey } from './survey.js';

export function onlyTableIn(data: SiteData): TableSource {
  const files = Symbol.iterator in Object(data) && !ArrayBuffer.isView(data) ? [...(data as Iterable<unknown>)] : [];
  if (!(files[0] instanceof Blob)) return data as TableSource;
  if (files.length === 1) return files[0];
  throw new HomegradError('invalidData', `the task needs one table, but got ${files.length} files`);
}

async function typedAs(
  table: Table,
  wanted: TableSchema['columns'],
  options: SiteOptions,
  warnings: DataWarning[],
): Promise<Table> {
  const [columns, find] = [[...table.columns], nameFinder(table.columns.map(({ name }) => name))];
  for (const column of wanted) {
    const at = find(column.name);
    if (at !== undefined && column.type !== 'id') columns[at] = await converted(columns[at], column, options, warnings);
  }
  return { ...table, columns };
}

export const survey: Survey<TableData> = async (task, data, share = DEFAULT_SHARE, options) => {
  const { ignore, signal } = options;
  const shared = await sharedCore('pipeline');
  const schema = (shared.call('schemaOfTask', { task, ignore }) ?? undefined) as TableSchema | undefined;
  const others = { ignore: undefined, budget: undefined, device: undefined, unitsChecked: undefined };
  const read = isTable(data) ? data : await readTable(onlyTableIn(data), { ...options, ...others, schema });
  const warnings = read.warnings.map(asDataWarning);
  const isAmount = shared.call('answersOfTask', { task }).task === 'regression';
  const amounts = isAmount ? [{ name: task.data.target, type: 'number', format: {} } as const] : [];
  const table = await typedAs(read, schema?.columns ?? amounts, options, warnings);

  const { offered, ...found } = await withDataset(table, options, async (core) => {
    const positions = core.call('startSurvey', { task, ignore });
    while (core.call('advanceSurvey')) await pause(signal);
    return { ...core.call('finishSurvey', { share, warnings }), offered: positions.map((at) => table.columns[at]) };
  });

  return {
    ...found,
    async encode({ preprocessing, labels }) {
      const agreed = shared.call('schemaOfPlan', { preprocessing, names: offered.map(({ name }) => name) });
      const typed = await typedAs(
        { ...table, columns: offered },
        agreed.schema.columns as TableSchema['columns'],
        options,
        agreed.warnings,
      );
      return withEncoder(typed, preprocessing as TablePreprocessing, {}, async (encoder) => {
        const answered = new Uint8Array(table.rows);
        for (const row of encoder.readAnswers(labels, 'learn').rows) answered[row] = 1;
        const encoded = async (part: Int32Array) => {
          const rows = part.filter((row) => answered[row]);
          return rows.length > 0 ? encoder.examples(rows).then(({ x, y }) => ({ x, y })) : undefined;
        };
        return {
          train: await encoded(found.train),
          test: await encoded(found.test),
          warnings: [...agreed.warnings, ...encoder.warnings],
        };
      });
    },
  };
};
