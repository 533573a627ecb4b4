// The names that a site's table may send: of its columns, and of the categories and classes that many people have.

import { isName, LIMITS } from '../../../data/declared.js';
import type { DataWarning } from '../../../data/problem.js';
import { isCoded, quoted } from '../../../data/columns/columns.js';
import { groupNumbers } from '../../../data/table/groups.js';
import { foldLabel, foldName } from '../../../data/columns/names.js';
import type { CodedColumn, Column } from '../../../data/columns/types.js';
import { declaredLabels, FEWEST, LEAST_SHARE, partsOf } from '../task-data.js';
import type { Description, TableData } from '../types.js';
import { checkClasses, commonClasses, countClasses, type TaskOf } from '../kind.js';

/** The columns that the model may learn from, and the target. No other is described, measured or encoded. */
export interface Offer {
  inputs: Column[];
  target: Column;
}

/** Whose each row is, by one identifier, and how many people that makes. */
interface People {
  owners: Int32Array;
  count: number;
}

/** An identifier with few values is rather of doctors or wards, and counts only if there is no better one. */
function peopleOf(identifiers: CodedColumn[], rows: Int32Array): People[] {
  const all = identifiers.map((column) => {
    const owners = groupNumbers(column);
    return { owners, count: new Set(rows.map((row) => owners[row])).size };
  });
  const repeated = all.filter(({ count }) => count < rows.length).sort((a, b) => b.count - a.count);
  return repeated.filter(({ count }, i) => i === 0 || count >= FEWEST.people);
}

/** For each level, the fewest people who have it by any identifier, or with none its rows. */
function holdersOf({ codes, levels }: CodedColumn, rows: Int32Array, people: People[]): Int32Array {
  let fewest = countClasses(codes, [rows], levels.length);
  for (const { owners } of people) {
    const seen = new Set<number>();
    const firsts = rows.filter((row) => seen.size < seen.add(codes[row] * owners.length + owners[row]).size);
    const counts = countClasses(codes, [firsts], levels.length);
    fewest = fewest.map((count, code) => Math.min(count, counts[code]));
  }
  return fewest;
}

/** In an order that tells nothing of the rows. */
const listed = (names: string[]): string[] =>
  [...new Map(names.filter(isName).map((name) => [foldLabel(name), name])).values()].sort();

function categoriesOf(column: CodedColumn, rows: Int32Array, people: People[]): string[] {
  const counts = holdersOf(column, rows, people);
  const fewest = Math.max(FEWEST.category, LEAST_SHARE * (people.at(-1)?.count ?? rows.length));
  const common = [...column.levels.keys()].filter((code) => counts[code] >= fewest);
  const kept = common.sort((a, b) => counts[b] - counts[a]).slice(0, LIMITS.levels);
  return listed(kept.map((code) => column.levels[code]));
}

/** One person's device could name no class if it counted people, so a site of few counts its rows. */
function classesOf(target: CodedColumn, rows: Int32Array, people: People[], warnings: DataWarning[]): string[] {
  const crowds = people.filter(({ count }) => count >= FEWEST.people);
  const counts = holdersOf(target, rows, crowds);
  const present = listed(target.levels.filter((_, code) => counts[code] > 0));
  checkClasses(present, rows.length, `the target ${quoted(target.name)}`);
  return listed(commonClasses(target.levels, counts, warnings));
}

export function describe(
  task: TaskOf<TableData>,
  { inputs, target }: Offer,
  { rows, identifiers }: { rows: Int32Array; identifiers: CodedColumn[] },
  warnings: DataWarning[],
): Description {
  const declared = partsOf(task.data)?.inputs.filter((column) => column.type === 'category' && column.levels);
  const settled = new Set(declared?.map(({ name }) => foldName(name)));
  const categories = inputs.filter(isCoded).filter(({ name }) => !settled.has(foldName(name)));
  const people = peopleOf(identifiers, rows);
  return {
    columnNames: [...inputs, target].map((column) => ({
      name: column.name,
      type: isCoded(column) ? 'category' : column.type,
    })),
    categoryNames: categories.map((column) => ({ column: column.name, names: categoriesOf(column, rows, people) })),
    classNames: isCoded(target) && !declaredLabels(task) ? classesOf(target, rows, people, warnings) : undefined,
  };
}
