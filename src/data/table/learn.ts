// The public calls that learn from a table. Their code loads on first use.

import { checkOptions } from '../../base/options.js';
import { timed } from '../../base/stages.js';
import type { AnomalyOptions, AnomalyProblem } from './anomalies/types.js';
import { guardScore } from '../guard.js';
import * as rules from '../option-rules.js';
import type { Problem } from '../problem.js';
import type {
  AnyTableOptions,
  CrossValidateOptions,
  CrossValidation,
  PrepareTableOptions,
  TableScore,
} from './learn-types.js';
import type { Table } from '../columns/types.js';

/** With no target, the model learns what is usual, and scores how odd each row is. With `time`, as `prepareSeries` does. */
export function prepareTable(
  table: Table,
  options?: AnomalyOptions & Pick<AnyTableOptions, 'time' | 'group'>,
): Promise<AnomalyProblem>;
/**
 * Splits a table, fits the imputing, scaling and encoding to its training rows, and chooses a network. Give the result
 * to `train`, and show its `warnings`. With declared `columns` it fits nothing, as private training needs.
 *
 * Rejects with `invalidOption` for a column that is not there, and with `invalidData` if there is nothing to learn.
 */
export function prepareTable(table: Table, options: PrepareTableOptions): Promise<Problem<TableScore, 'table'>>;
export async function prepareTable(table: Table, options: AnyTableOptions = {}): Promise<Problem> {
  checkOptions('prepareTable', options, rules.anyTableOptions);
  const { target } = options;
  return guardScore<Problem>(
    await timed<Problem>('preparing', async () =>
      target === undefined
        ? (await import('./anomalies/prepare.js')).prepareAnomalies(table, options, options.time !== undefined)
        : (await import('./prepare.js')).prepareTable(table, { ...options, target }),
    ),
  );
}

/** Trains a model for each of k folds, and scores every row by the one that did not see it. It keeps no model. */
export async function crossValidate(table: Table, options: CrossValidateOptions): Promise<CrossValidation> {
  checkOptions('crossValidate', options, rules.crossValidateOptions);
  return (await import('./cross-validate.js')).crossValidate(table, options);
}
