// A site's table: which of its columns it offers, which rows it holds out, and its rows as a plan encodes them.

import { loadCore } from '../../../base/core/load.js';
import type { CoreModule } from '../../../base/core/module.js';
import { sharedCore } from '../../../base/core/shared.js';
import { isName, LIMITS } from '../../../data/declared.js';
import { splitColumns } from '../../../data/hold-out.js';
import type { DataWarning } from '../../../data/problem.js';
import { asCoded, asDataWarning, isCoded, quoted, take } from '../../../data/columns/columns.js';
import { converted, emptyColumn } from '../../../data/table/conform.js';
import { GivenTable, lenientSchemaOf } from '../../../data/table/given.js';
import { groupsFor, identifiersOf } from '../../../data/table/groups.js';
import type { TablePreprocessing } from '../../../data/table/learn-types.js';
import { findColumn, foldName, labelFinder, listNames, nameFinder } from '../../../data/columns/names.js';
import { readTable } from '../../../data/table/read.js';
import { isTable } from '../../../data/table/analysis.js';
import { answeredRows } from '../../../data/table/target.js';
import type { Column, Table, TableSource } from '../../../data/columns/types.js';
import { HomegradError } from '../../../index.js';
import { figuresOf } from '../statistics.js';
import { declaredLabels, FEWEST, partsOf, wantsClasses } from '../task-data.js';
import type { TrainingPlan, SiteData, SiteOptions, TableData } from '../types.js';
import { DEFAULT_SHARE, type LocalData, type TaskOf } from '../kind.js';
import { describe, type Offer } from './table-names.js';

const unsuited = (message: string): HomegradError => new HomegradError('invalidData', message);

async function read(data: TableData, given: SiteData, options: SiteOptions): Promise<Table> {
  if (isTable(given)) return given;
  const files = Symbol.iterator in Object(given) && !ArrayBuffer.isView(given) ? [...(given as Iterable<unknown>)] : [];
  const isFiles = files[0] instanceof Blob;
  if (isFiles && files.length > 1) throw unsuited(`the task needs one table, but got ${files.length} files`);
  const parts = partsOf(data);
  const named = [...(data.group === undefined ? [] : [data.group]), ...(options.ignore ?? [])];
  const schema = parts && lenientSchemaOf([...parts.inputs, parts.target], [parts.target.name], named);
  const others = { ignore: undefined, budget: undefined, device: undefined, unitsChecked: undefined };
  return readTable((isFiles ? files[0] : given) as TableSource, { ...options, ...others, schema });
}

/** Classes are a coded column, and amounts a numeric one. */
async function targetOf(
  task: TaskOf<TableData>,
  column: Column,
  options: SiteOptions,
  warnings: DataWarning[],
): Promise<Column> {
  const { name, type } = column;
  const declared = partsOf(task.data)?.target;
  if (declared) return converted(column, declared, options, warnings);
  const wanted = wantsClasses(task);
  if (wanted === false && type !== 'date') return converted(column, { name, type: 'number' }, options, warnings);
  if (isCoded(column) ? type !== 'category' : type === 'date') {
    throw unsuited(`the target ${quoted(name)} was read as ${type}; give it the type number or category`);
  }
  if (isCoded(column) || wanted) return asCoded(column);
  const request = { values: column.values, rows: column.values.length - column.missing };
  const { areClasses } = (await loadCore('tables')).call('judgeTarget', request);
  return areClasses ? asCoded(column) : column;
}

/** The folded names of the columns that the task or the site keeps from being inputs. */
const unusedNames = (data: TableData, options: SiteOptions): Set<string> =>
  new Set([data.target, data.group ?? data.target, ...(data.ignore ?? []), ...(options.ignore ?? [])].map(foldName));

async function offerOf(
  task: TaskOf<TableData>,
  table: Table,
  options: SiteOptions,
  warnings: DataWarning[],
): Promise<Offer> {
  const { data } = task;
  const names = table.columns.map(({ name }) => name);
  const find = (name: string): Column | undefined => table.columns[nameFinder(names)(name) ?? -1];
  const answer = find(data.target);
  if (!answer)
    throw unsuited(`the task predicts the column ${quoted(data.target)}, but the table has ${listNames(names)}`);
  const target = await targetOf(task, answer, options, warnings);

  const declared = partsOf(data)?.inputs;
  // A misspelling here would send what was meant to be kept.
  for (const name of options.ignore ?? []) {
    if (declared?.some((column) => foldName(column.name) === foldName(name))) continue;
    if (findColumn(table, name, 'ignore') !== answer) continue;
    throw new HomegradError('invalidOption', `ignore names ${quoted(name)}, which the task predicts and so must use`);
  }
  const unused = unusedNames(data, options);
  const warn = (code: string, name: string, what: string): number =>
    warnings.push({ code, subject: name, message: `column ${quoted(name)} ${what}` });
  const inputs: Column[] = [];
  for (const wanted of declared ?? []) {
    const column = unused.has(foldName(wanted.name)) ? undefined : find(wanted.name);
    if (column) inputs.push(await converted(column, wanted, options, warnings));
    else warn('absentColumn', wanted.name, 'is not here, so it counts as missing in every row');
  }
  for (const column of declared ? [] : table.columns) {
    const { name, type, missing } = column;
    if (unused.has(foldName(name)) || type === 'id' || missing === table.rows) continue;
    if (type === 'text') warn('unusedColumn', name, 'is free text, which is neither used nor sent');
    else if (!isName(name))
      warn('unusedColumn', name, `has a name of over ${LIMITS.nameLength} letters, so it is not used`);
    else inputs.push(column);
    unused.add(foldName(name));
  }
  if (inputs.length === 0) {
    const needs = declared
      ? `any of ${listNames(declared.map(({ name }) => name))}`
      : 'a column of numbers, dates or categories';
    throw unsuited(`the table has nothing to predict ${quoted(data.target)} from; it needs ${needs}`);
  }
  if (inputs.length >= LIMITS.columns) {
    throw new HomegradError(
      'tooLarge',
      `the table has ${inputs.length + 1} columns, and a site may have ${LIMITS.columns}; ignore some`,
    );
  }
  return { inputs, target };
}

/** Grams among kilograms, or 12 among 12%. */
function oddScales({ inputs }: TablePreprocessing, figures: LocalData['figures']): DataWarning[] {
  return inputs.flatMap((input) => {
    const own = figures.get(foldName(input.name));
    if (input.type !== 'number' || !own || own.count < FEWEST.figure) return [];
    const isNarrow = own.deviation > 0 && own.deviation < input.scale / 100;
    if (!isNarrow && Math.abs(own.mean - input.mean) < 10 * input.scale) return [];
    const about = (mean: number, deviation: number): string =>
      [mean, deviation].map((x) => Number(x.toPrecision(3))).join(' ± ');
    const message = `column ${quoted(own.name)} is ${about(own.mean, own.deviation)} here, and ${about(input.mean, input.scale)} in the federation; check its units`;
    return [{ code: 'oddScale', subject: own.name, message }];
  });
}

/** A column that this site lacks, or does not offer, is missing in every row. */
async function under(
  core: CoreModule<'tables'>,
  plan: TrainingPlan,
  offer: Offer,
  rows: number,
  options: SiteOptions,
): Promise<[GivenTable, DataWarning[]]> {
  const preprocessing = plan.preprocessing as TablePreprocessing;
  core.call('useInputs', { preprocessing: { version: preprocessing.version, inputs: preprocessing.inputs } });
  const offered = new Map(offer.inputs.map((column) => [foldName(column.name), column]));
  const absent = preprocessing.inputs.map(({ name }) => name).filter((name) => !offered.has(foldName(name)));
  if (absent.length === preprocessing.inputs.length) {
    throw unsuited(
      `the federation learns from ${listNames(absent)}, but this table has ${listNames(offer.inputs.map(({ name }) => name))}`,
    );
  }
  const warnings: DataWarning[] = absent.map((name) => ({
    code: 'absentColumn',
    subject: name,
    message: `column ${quoted(name)} is not here, so it counts as missing in every row`,
  }));
  const columns: Column[] = [];
  for (const input of preprocessing.inputs) {
    columns.push(
      await converted(offered.get(foldName(input.name)) ?? emptyColumn(input.name, rows), input, options, warnings),
    );
  }
  const target = { name: offer.target.name, type: plan.labels ? 'category' : 'number' } as const;
  columns.push(await converted(offer.target, target, options, warnings));
  const given = new GivenTable(core, preprocessing, plan.labels, columns);
  return [given, [...warnings, ...given.warnings]];
}

export async function open(
  task: TaskOf<TableData>,
  data: SiteData,
  share = DEFAULT_SHARE,
  options: SiteOptions,
): Promise<LocalData> {
  const table = await read(task.data, data, options);
  const warnings: DataWarning[] = [];
  const offer = await offerOf(task, table, options, warnings);
  const { target } = offer;
  const columns = [...offer.inputs, target];
  const unused = unusedNames(task.data, options);
  const isTold = (name?: string): boolean =>
    !name ||
    columns.some((column) => column.name === name) ||
    (!unused.has(foldName(name)) && table.columns.some((column) => column.name === name && column.type === 'id'));

  let rows = answeredRows(table, target, warnings);
  const labels = declaredLabels(task);
  if (labels && isCoded(target)) {
    const positions = target.levels.map(labelFinder(labels));
    const unknown = target.levels.filter((_, code) => positions[code] < 0);
    rows = rows.filter((row) => positions[target.codes[row]] >= 0);
    const problem = `the target ${quoted(target.name)} holds ${listNames(unknown)}, and the task's classes are ${listNames(labels)}`;
    if (rows.length === 0) throw unsuited(`${problem}; spell them alike`);
    if (unknown.length > 0)
      warnings.push({ code: 'unseenClass', subject: target.name, message: `${problem}; those rows are left out` });
  }

  const groupName = task.data.group;
  const group = table.columns.find(({ name }) => groupName !== undefined && foldName(name) === foldName(groupName));
  if (groupName && !group) {
    warnings.push({
      code: 'absentGroup',
      subject: groupName,
      message: `column ${quoted(groupName)} is not here, so it keeps no rows together`,
    });
  }
  // With declared columns, one that the site ignores is read as an id, whatever it holds.
  const isMerelyIgnored = (column: Column): boolean =>
    task.data.columns !== undefined &&
    unused.has(foldName(column.name)) &&
    asCoded(column).levels.length < FEWEST.people;
  const used = new Set(columns.map(({ name }) => name));
  const taken = table.columns.filter((column) => used.has(column.name) || isMerelyIgnored(column));
  // Under privacy no row may move another, as it could by making a column an identifier.
  const grouping = task.privacy
    ? { column: group, warnings: [] }
    : await groupsFor(table, { group, targetColumn: target, inputs: taken });
  // The reader's warning of an identifier says less than the grouping's.
  const isRepeated = ({ code, subject }: DataWarning): boolean =>
    grouping.warnings.some((other) => other.code === code && other.subject === subject);
  const reading = table.warnings.filter(({ column }) => isTold(column)).map(asDataWarning);
  warnings.unshift(...reading.filter((warning) => !isRepeated(warning)));
  warnings.push(...grouping.warnings.filter(({ subject }) => isTold(subject)));
  const identifiers = [...identifiersOf(table, [group, ...taken]), ...(group ? [asCoded(group)] : [])];
  const held = new Set((await splitColumns(columns, grouping.column, { share, signal: options.signal })).test);
  const [train, test] = [rows.filter((row) => !held.has(row)), rows.filter((row) => held.has(row))];

  const numbers = new Map(
    columns.flatMap((column) => (isCoded(column) ? [] : [[foldName(column.name), column] as const])),
  );
  const core = await sharedCore('federation');
  const figures: LocalData['figures'] = new Map();
  for (const [key, { name, values }] of numbers) {
    figures.set(key, { name, ...figuresOf(core.call('measureMoments', take(values, train)))[0] });
  }
  const valuesOf = (key: string): Float64Array | undefined => {
    const column = numbers.get(key);
    return column && take(column.values, train);
  };
  return {
    train: train.length,
    test: test.length,
    warnings,
    description: describe(task, offer, { rows, identifiers }, warnings),
    figures,
    valuesOf,
    amountsOf: (key) => (numbers.get(key)?.type === 'number' ? valuesOf(key) : undefined),
    async encode(plan) {
      const [given, notes] = await under(await loadCore('tables'), plan, offer, table.rows, options);
      const encoded = async (part: Int32Array) => {
        const usable = given.usable(part);
        return usable.length > 0 ? given.encode(usable, {}) : undefined;
      };
      const odd = oddScales(plan.preprocessing as TablePreprocessing, figures);
      return { train: await encoded(train), test: await encoded(test), warnings: [...notes, ...odd] };
    },
  };
}
