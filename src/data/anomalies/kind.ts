// Anomaly models, as a row of the registry. A table or a series with no target makes one, so it claims no files.

import type { Table } from '../columns/types.js';
import type { KindDef } from '../kind.js';
import { kind as table } from '../table/kind.js';
import type { AnomalyPredictions, AnomalyReport } from '../table/anomalies/types.js';

export const kind = {
  summary: 'a table or a series with no --target, whose odd rows are found',
  options: { read: 'ReadTableOptions', predict: 'TableUseOptions', evaluate: 'TableUseOptions' },
  claims: () => false,
  open: (source) => table.open(source, {}),
  read: table.read,
  inspect: table.inspect,
  prepare: table.prepare,
  summarize: (report) => report,

  tabulate: ({ predictions, columns }) => ({
    header: ['prediction', 'odd_columns'],
    rows: predictions.length,
    cells: (row) => [Number(predictions[row].toPrecision(4)), columns[row].join('; ')],
  }),

  use: () => import('../table/anomalies/use.js'),
} satisfies KindDef<Table, AnomalyPredictions, AnomalyReport>;
