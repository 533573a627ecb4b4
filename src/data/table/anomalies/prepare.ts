// Turns a table or a series with no target into a problem. core/data/anomaly says how.

import type { RequestOf } from '../../../base/core/module.js';
import type { Table } from '../../columns/types.js';
import { checkTable, readingOf, withDataset } from '../../dataset.js';
import type { WorkOptions } from '../../problem.js';
import { pause } from '../../work.js';
import type { AnomalyProblem } from './types.js';
import { evaluate } from './use.js';

type Request = RequestOf<'series', 'startAnomalies'>;

export async function prepareAnomalies(
  table: Table,
  options: WorkOptions & Pick<Request, 'ignore' | 'seed'> & Partial<NonNullable<Request['timeline']>>,
  isSeries: boolean,
): Promise<AnomalyProblem> {
  checkTable(isSeries ? 'prepareSeries' : 'prepareTable', table);
  const { time, group, step, maxGap, ignore = [], seed, signal, onProgress, ...others } = options;
  const request = {
    ...(isSeries
      ? { timeline: { time, group, step, maxGap }, ignore }
      : { ignore: ignore.concat(typeof group === 'string' ? group : []) }),
    seed,
    reading: readingOf(table),
    misplaced: Object.entries(others).flatMap(([name, value]) => (value === undefined ? [] : name)),
  };
  const { width, spoiled, clean, ...prepared } = await withDataset('series', table, { signal }, async (core) => {
    core.call('startAnomalies', request);
    while (core.call('advanceAnomalies')) await pause(signal);
    return core.call('finishAnomalies');
  });
  onProgress?.({ done: 1, total: 1 });
  const shape = [clean.length / width, width];
  return {
    ...prepared,
    kind: 'anomalies',
    split: 'none',
    data: { x: { shape, data: spoiled }, y: { shape, data: clean } },
    labels: undefined,
    score: async (model, work) => ({ ...(await evaluate(model, table, work)), warnings: [] }),
  };
}
