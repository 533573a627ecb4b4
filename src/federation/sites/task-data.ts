// Checks what a task asks of the data, and tells what follows from it.

import type { GraphSpec } from '../../base/types/spec.js';
import { checkOptions, holds, ownRule } from '../../base/options.js';
import { DECLARED_ARRAYS, NAME, partColumns, readColumns, readLabels } from '../../data/declared.js';
import { HomegradError } from '../../index.js';
import * as rules from '../option-rules.js';
import type { ArraysData, DataTask, TableData, TaskData } from './types.js';

const PLACE = "the task's data";
/**
 * The people who must have a category or a class for its name to be sent, and the rows that a figure must come from. A
 * site with fewer than `people` counts the examples of a class.
 */
export const FEWEST = { category: 5, class: 3, figure: 5, people: 10 };
/** The share of a site's people who must have a category too. */
export const LEAST_SHARE = 0.01;

export const isShape = (value: unknown): value is number[] =>
  Array.isArray(value) &&
  value.length <= 4 &&
  value.every((size) => holds(size, { form: 'number', whole: true, min: 1 })) &&
  sizeOf(value as number[]) <= 2 ** 24;
export const sizeOf = (shape: readonly number[]): number => shape.reduce((a, b) => a * b, 1);

const SHAPE = ownRule('the shape of one example, such as [28, 28]', isShape);

const refusal = (problem: string): HomegradError => new HomegradError('invalidOption', `${PLACE}: ${problem}`);

/** Whether the sites' statistics decide the scaling. */
export function isPooled({ data, privacy }: DataTask): boolean {
  return (
    (data.kind === 'table' || data.kind === 'arrays') &&
    (data.scaling ?? (privacy ? 'declared' : 'pooled')) === 'pooled'
  );
}

/** Whether the task must say all there is to know. */
const isBlind = (task: DataTask): boolean => task.privacy !== undefined || !isPooled(task);
const whyBlind = ({ privacy }: DataTask): string => (privacy ? 'under privacy' : "with scaling 'declared'");

export const lossOf = (spec: GraphSpec | undefined): string | undefined =>
  typeof spec?.loss === 'object' ? spec.loss.type : spec?.loss;

/** A spec's number of outputs, where that is plain to see. */
export function outputsOf(spec: GraphSpec | undefined): number | undefined {
  const last = Array.isArray(spec?.layers) ? spec.layers.at(-1) : undefined;
  return last?.type === 'dense' ? last.units : undefined;
}

/** Whether the answers are classes, where the task settles that. */
export function wantsClasses({ data, spec }: DataTask): boolean | undefined {
  if (data.kind === 'photos' || data.kind === 'tensors') return data.kind === 'photos' || undefined;
  if (data.task) return data.task === 'classification';
  if (data.kind === 'table' && data.columns) return partColumns(data.columns, data, PLACE).target.type === 'category';
  if (data.kind === 'arrays' && (data.labels ?? data.targetRange)) return data.labels !== undefined;
  return spec && lossOf(spec) === 'crossEntropy';
}

export const partsOf = (data: TableData): ReturnType<typeof partColumns> | undefined =>
  data.columns && partColumns(data.columns, data, PLACE);

/** The classes, where the task names them. */
export function declaredLabels({ data }: DataTask): string[] | undefined {
  if (data.kind === 'tensors') return undefined;
  if (data.kind !== 'table') return data.labels === undefined ? undefined : readLabels(data.labels, PLACE);
  const target = partsOf(data)?.target;
  return target?.type === 'category' ? target.levels : undefined;
}

function checkTable(task: DataTask, data: TableData): TableData {
  if (!data.columns && isBlind(task)) {
    throw refusal(`${whyBlind(task)}, it must declare its columns, each with its range or levels`);
  }
  const checked = { ...data, ...(data.columns && { columns: readColumns(data.columns, PLACE, isBlind(task)) }) };
  partsOf(checked);
  return checked;
}

function checkArrays(task: DataTask, { labels, targetRange, shape, task: kind }: ArraysData): void {
  const meant = labels === undefined ? targetRange && 'regression' : 'classification';
  if ((labels && targetRange) || (meant && kind && meant !== kind)) {
    throw refusal('declare either labels, for classification, or targetRange, for regression');
  }
  if (task.privacy && isPooled(task)) throw refusal("under privacy, arrays take only the scaling 'declared'");
  if (!isBlind(task)) return;
  if (!meant) throw refusal(`${whyBlind(task)}, it must declare labels or targetRange`);
  if (!isShape(shape ?? task.spec?.input)) throw refusal(`${whyBlind(task)}, it must declare the shape of an example`);
}

/** Gives a checked copy of the task's `data`. Throws `invalidOption`. */
export function checkTaskData(given: Omit<DataTask, 'data'> & { data: unknown }): TaskData {
  const task = given as DataTask;
  checkOptions(PLACE, task.data, rules.taskData, { target: NAME, group: NAME, shape: SHAPE, ...DECLARED_ARRAYS });
  let data = JSON.parse(JSON.stringify(task.data)) as TaskData;
  if (data.kind !== 'tensors' && (task.spec?.inputs ?? task.spec?.outputs)) {
    const problem = `the kind ${data.kind} gives a model one input and one target, but the spec names its inputs or outputs`;
    throw refusal(`${problem}; give it input and loss, or use the kind tensors`);
  }
  if (data.kind === 'table') data = checkTable(task, data);
  if (data.kind === 'arrays') checkArrays(task, data);
  const checked = { ...task, data };
  if (data.kind === 'photos' && task.privacy && !data.labels)
    throw refusal('under privacy, it must declare its labels');
  if (data.kind === 'tensors' && !task.spec) throw refusal('tensors need a spec in the task');
  declaredLabels(checked);

  const loss = lossOf(task.spec);
  const suits = wantsClasses(checked) ? ['crossEntropy'] : ['mse', 'mae', 'huber'];
  if (data.kind !== 'tensors' && loss !== undefined && !suits.includes(loss)) {
    throw refusal(
      `its answers need the loss ${suits.join(' or ')}, but the spec has ${loss}; the kind tensors takes any`,
    );
  }
  return data;
}
