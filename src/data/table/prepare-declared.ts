// Turns a table into a problem whose model, split and defaults follow from declared columns alone.

import { loadCore } from '../../base/core/load.js';
import { type FloatTensor, HomegradError } from '../../index.js';
import type { DeclaredColumn } from '../declared-types.js';
import { declaredFit, partColumns, rangeOf, readColumns, type Spread, spreadOf } from '../declared.js';
import { splitColumns } from '../hold-out.js';
import type { DataWarning, Problem } from '../problem.js';
import { fitBaselines } from '../score.js';
import { coverageWarnings } from '../score/coverage.js';
import { asDataWarning, isCoded, quoted, rowsText, take } from '../columns/columns.js';
import { converted } from './conform.js';
import { GivenTable, inputFor, preprocessingFor } from './given.js';
import { groupNumbers, groupsFor } from './groups.js';
import type { PrepareTableOptions, TablePreprocessing, TableScore } from './learn-types.js';
import { scorer } from './prepare.js';
import { findColumn } from '../columns/names.js';
import { isTable } from './analysis.js';
import { answeredRows } from './target.js';
import type { Column, Table } from '../columns/types.js';

const CALLER = 'prepareTable';

function spreadIn(column: DeclaredColumn): Spread | undefined {
  const range = rangeOf(column);
  return range && spreadOf(range);
}

/** What the model will not know: that it was read in a way of its own, or that it is not as declared. */
function doubtsOf(column: Column, declared: DeclaredColumn): DataWarning[] {
  const [least, most] = rangeOf(declared) ?? [];
  if (isCoded(column) || least === undefined || most === undefined) return [];
  const outside = column.values.filter((value) => value < least || value > most).length;
  const doubts = {
    outsideRange: outside > 0 && `is outside its declared range in ${rowsText(outside)}`,
    ignoredPercent: column.format.percent === 'ignore' && 'has 12% as 12; give new rows the same option percent',
  };
  return Object.entries(doubts).flatMap(([code, what]) =>
    what ? { code, subject: column.name, message: `column ${quoted(column.name)} ${what}` } : [],
  );
}

export async function prepareTable(table: Table, options: PrepareTableOptions): Promise<Problem<TableScore, 'table'>> {
  if (!isTable(table)) throw new HomegradError('invalidOption', `${CALLER}: expected what readTable resolves with`);
  const core = await loadCore('tables');
  const barred = options.time === undefined ? options.validation && 'validation' : 'time';
  if (barred) {
    const cause = 'some rows would decide what is learned from others';
    throw new HomegradError('invalidOption', `${CALLER}: ${barred} cannot go with declared columns, since ${cause}`);
  }
  const { target, inputs } = partColumns(readColumns(options.columns, CALLER, true), options, CALLER);
  const declared = [...inputs, target];
  const found = declared.map(({ name }) => findColumn(table, name, 'columns'));
  const group = options.group === undefined ? undefined : findColumn(table, options.group, 'group');

  const warnings = table.warnings
    .filter(({ code, column }) => code !== 'idColumn' && (!column || found.some(({ name }) => name === column)))
    .map(asDataWarning);
  const grouping = await groupsFor(table, { group, inputs: found, single: true });
  warnings.push(...grouping.warnings);
  const columns: Column[] = [];
  for (const [i, column] of found.entries()) {
    columns.push(await converted(column, declared[i], {}, warnings));
    warnings.push(...doubtsOf(columns[i], declared[i]));
  }
  answeredRows(table, columns[inputs.length], warnings);

  const labels = target.type === 'category' ? target.levels : undefined;
  const rules = inputs.map((column) => inputFor(core, column, spreadIn(column)));
  const plain = preprocessingFor(rules, { name: target.name, labels, spread: spreadIn(target) });
  // These two are the reader's options, and none of its guesses.
  const { missing, notMissing } = table.source;
  const schema = { ...plain.schema, ...(missing && { missing }), ...(notMissing && { notMissing }) };
  const preprocessing: TablePreprocessing = { ...plain, schema, declared: true };

  const given = new GivenTable(core, preprocessing, labels, columns);
  const { seed, signal, test: share = 0.2 } = options;
  const parts = await splitColumns(columns, grouping.column, { share, seed, signal });
  const [train, test] = [given.usable(parts.train), given.usable(parts.test)];
  if (train.length === 0 || test.length === 0) {
    const left = `leaves none to ${train.length === 0 ? 'train' : 'score'} on`;
    throw new HomegradError('invalidData', `a split of ${rowsText(train.length + test.length)} ${left}; add rows`);
  }
  const data = await given.encode(train, options);
  const testSet = {
    x: (await given.encode(test, options)).x as FloatTensor,
    actual: take(given.answers, test),
    groups: grouping.column && take(groupNumbers(grouping.column), test),
  };
  // Fitted baselines serve the report, which stays with the owner of the rows.
  const baselines = await fitBaselines(data, { classes: labels?.length, signal });
  const { width, widths } = given.encoder;
  return {
    kind: 'table',
    spec: core.call('declaredNetwork', { width, classes: labels?.length }).spec,
    fit: declaredFit(0.03),
    data,
    labels,
    preprocessing,
    warnings: [...warnings, ...given.warnings, ...coverageWarnings(labels, data.y.data, testSet.actual)],
    score: scorer(
      { preprocessing: { ...preprocessing, baselines }, testSet, labels, widths },
      test,
      take(table.sourceRows, test),
    ),
  };
}
