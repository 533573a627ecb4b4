// The first exchange: columns, categories, classes and shapes. core/federated/agreement.h does the voting.

import { sharedCore } from '../../base/core/shared.js';
import type { DeclaredColumn } from '../../data/declared-types.js';
import { LIMITS } from '../../data/declared.js';
import type { DataWarning } from '../../data/problem.js';
import { quoted } from '../../data/columns/columns.js';
import { compareLevels } from '../../data/table/read-levels.js';
import { foldLabel, foldName, listNames } from '../../data/columns/names.js';
import { HomegradError } from '../../index.js';
import { declaredLabels, FEWEST, isPooled, outputsOf, partsOf, sizeOf } from './task-data.js';
import type { DataTask, Description, Outline, TableData } from './types.js';

/** The outline that needs no word from any site, if the task says enough. */
export function declaredOutline(task: DataTask): Outline | undefined {
  const { data, spec } = task;
  const labels = declaredLabels(task);
  const outline: Outline = { version: 1, ...(labels && { labels }), warnings: [] };
  switch (data.kind) {
    case 'tensors':
      return outline;
    case 'photos':
      return labels && outline;
    case 'table': {
      const parts = partsOf(data);
      const isOpen = (column: DeclaredColumn): boolean => column.type === 'category' && !column.levels;
      return parts && ![...parts.inputs, parts.target].some(isOpen) ? { ...outline, columns: parts.inputs } : undefined;
    }
    case 'arrays': {
      const shape = data.shape ?? spec?.input;
      if (isPooled(task) || !shape) return undefined;
      return { ...outline, shape: { shape, pixels: !data.range, outputs: labels ? 1 : (outputsOf(spec) ?? 1) } };
    }
  }
}

/** An outline of all that has a declared range. A table's categories may still be open. */
export function rangedOutline(task: DataTask): Outline | undefined {
  const columns = task.data.kind === 'table' ? partsOf(task.data)?.inputs : undefined;
  return columns ? { version: 1, columns, warnings: [] } : declaredOutline(task);
}

const spelled = (text: string, fold = foldLabel) => ({
  key: fold(text),
  text,
  isNumber: /^[-+<>]?[\d.]/.test(text),
});

function columnsOf(data: TableData, { columnNames = [], categoryNames = [] }: Description) {
  const levels = new Map(categoryNames.map(({ column, names }) => [foldName(column), names]));
  const unused = new Set([data.target, data.group ?? data.target, ...(data.ignore ?? [])].map(foldName));
  const columns: DeclaredColumn[] =
    partsOf(data)?.inputs ?? columnNames.filter(({ name }) => !unused.has(foldName(name)));
  return columns.map((column) => {
    const names = column.type === 'category' ? (column.levels ?? levels.get(foldName(column.name))) : undefined;
    return {
      name: spelled(column.name, foldName),
      type: column.type,
      levels: names?.map((name) => spelled(name)) ?? [],
    };
  });
}

/** Numbered classes that the first sites happen to lack still have their outputs in the task's spec. */
function completed(labels: string[], { spec }: DataTask): string[] {
  const numbers = Array.from({ length: Math.min(outputsOf(spec) ?? 0, LIMITS.labels) }, (_, i) => String(i));
  return labels.every((label) => numbers.includes(label)) ? numbers : labels;
}

/** Throws unless the task's spec has an output for each class, or else for each of the `amounts`. */
export function checkOutputs({ spec }: DataTask, labels: string[] | undefined, amounts = 1): void {
  const [outputs, needed] = [outputsOf(spec), labels?.length ?? amounts];
  if (outputs === undefined || outputs === needed) return;
  const answers = labels ? `the ${needed} classes ${listNames(labels)}` : `${needed} to predict`;
  throw new HomegradError('invalidData', `the task's spec has ${outputs} outputs, but the sites have ${answers}`);
}

/** Where the classes of several sites just fill the task's spec, one site's own must not hold up the rest. */
function fitted(labels: string[], task: DataTask, all: readonly Description[], warnings: DataWarning[]): string[] {
  const outputs = outputsOf(task.spec) ?? Infinity;
  if (labels.length <= outputs) return labels;
  const named = all.map(({ classNames = [] }) => new Set(classNames.map((name) => foldLabel(name))));
  const shared = labels.filter((label) => named.filter((own) => own.has(foldLabel(label))).length > 1);
  if (shared.length !== outputs) return labels;
  const message = `the task's spec has ${outputs} outputs, so the classes that only one site names are left out`;
  warnings.push({ code: 'oddClasses', message });
  return shared;
}

const sorted = (names: { text: string }[]): string[] =>
  names.map(({ text }) => text).sort((a, b) => compareLevels(foldLabel(a), foldLabel(b)));

/** Takes checked descriptions. Rejects with `invalidData`, and the cause, if they leave nothing to learn. */
export async function agreeOutline(task: DataTask, descriptions: readonly Description[]): Promise<Outline> {
  const { data } = task;
  const declared = declaredLabels(task);
  const accounts = descriptions.map((description) => {
    const { shape, classNames = declared } = description;
    const key = shape && [sizeOf(shape.shape), shape.pixels, shape.outputs].join();
    return {
      form: { key: key ?? '', text: shape ? JSON.stringify(shape) : '', isNumber: false },
      labels: classNames?.map((name) => spelled(name)),
      columns: data.kind === 'table' ? columnsOf(data, description) : [],
    };
  });
  const request = { accounts, fewestSummed: task.secure ? 3 : 1 };
  const agreed = (await sharedCore('federation')).call('agreeOnNames', request);
  const { warnings } = agreed;
  const named = agreed.labels && completed(sorted(agreed.labels), task);
  const labels = declared ?? (named ? fitted(named, task, descriptions, warnings) : undefined);
  if (labels && labels.length < 2) {
    const found = labels.length > 0 ? `only the class ${quoted(labels[0])}` : 'no class';
    const problem = `the sites have ${found} with the ${FEWEST.class} examples at one site that it takes to be named`;
    throw new HomegradError('invalidData', `${problem}; wait for another site, or declare the classes in the task`);
  }
  // After a secure sum it would be too late to go on without a site.
  if (labels) checkOutputs(task, labels);
  const outline: Outline = { version: 1, ...(labels && { labels }), warnings };
  if (data.kind === 'arrays') return { ...outline, shape: JSON.parse(agreed.form.text) as Outline['shape'] };
  if (data.kind !== 'table') return outline;

  if (agreed.columns.length === 0) {
    const causes = warnings.map(({ message }) => `; ${message}`).join('');
    throw new HomegradError('invalidData', `the sites share no column to predict ${quoted(data.target)} from${causes}`);
  }
  const columns = agreed.columns
    .slice(0, LIMITS.columns)
    .map(({ name: { text: name }, type, levels }): DeclaredColumn => {
      const given = data.columns?.find((column) => column.name === name);
      if (given && (given.type !== 'category' || given.levels)) return given;
      return type === 'category' ? { name, type, levels: sorted(levels) } : { name, type };
    });
  return { ...outline, columns: columns.sort((a, b) => (foldName(a.name) < foldName(b.name) ? -1 : 1)) };
}
