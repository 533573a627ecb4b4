// Gives raw rows to an anomaly model.

import type { ReplyOf } from '../../../base/core/module.js';
import { sharedCore } from '../../../base/core/shared.js';
import type { Model } from '../../../index.js';
import { withDataset } from '../../dataset.js';
import { keptOf, readRows } from '../later-rows.js';
import type { TableRows, TableUseOptions } from '../learn-types.js';
import { pause } from '../../work.js';
import type { AnomalyPredictions, AnomalyReport } from './types.js';

type Findings = ReplyOf<'series', 'anomalyFindings'> & { sourceRows: Int32Array; ordering: string[] };

async function judge(model: Model, input: TableRows, options: TableUseOptions): Promise<Findings> {
  const stored = { preprocessing: model.preprocessing ?? {} };
  const { schema, ordering } = (await sharedCore('series')).call('anomalyReading', stored);
  const { table, warnings } = await readRows(input, schema, options, 'predict');
  const findings = await withDataset('series', table, options, async (core) => {
    const width = core.call('openDetector', stored);
    for (let data; (data = core.call('nextAnomalyFeatures')).length > 0; await pause(options.signal)) {
      core.call('judgeAnomalies', (await model.predict({ shape: [data.length / width, width], data })).data);
    }
    return core.call('anomalyFindings');
  });
  return {
    ...findings,
    sourceRows: table.sourceRows,
    ordering: ordering.filter((name) => table.columns.some((column) => column.name === name)),
    warnings: [...warnings, ...findings.warnings],
  };
}

export async function predict(
  model: Model,
  input: TableRows,
  options: TableUseOptions = {},
): Promise<AnomalyPredictions> {
  const { scores, causes, names, sourceRows, ordering, warnings } = await judge(model, input, options);
  const most = causes.length / scores.length;
  const columns = Array.from(scores, (_, row) =>
    [...causes.subarray(row * most, (row + 1) * most)].flatMap((cause) => names[cause] ?? []),
  );
  const keep = [...new Set([...ordering, ...(options.keep ?? [])])];
  const kept = keep.length > 0 && { kept: await keptOf(input, scores.length, { ...options, keep }) };
  return { task: 'anomaly', predictions: scores, columns, sourceRows, ...kept, warnings };
}

export async function evaluate(model: Model, input: TableRows, options: TableUseOptions = {}): Promise<AnomalyReport> {
  const { scores, typical, oddest, warnings } = await judge(model, input, options);
  return { task: 'anomaly', examples: scores.length, typical, oddest, warnings };
}
