// Turns a column's spellings into its levels. It is here and not in the core because the engine has Unicode's tables.

import { foldLabel, tidyLabel } from '../columns/names.js';
import type { CodedColumn, TableWarning } from '../columns/types.js';

export interface LevelRules {
  /** The codes that spell a missing value. */
  missing: readonly number[];
  /** Levels that come first, under these spellings. */
  known: readonly string[];
  matchCase: boolean;
}

/** Numbers by their value, and the rest by code unit, so that no locale changes the order. */
export function compareLevels(a: string, b: string): number {
  const [x, y] = [Number(a), Number(b)];
  if (Number.isNaN(x) !== Number.isNaN(y)) return Number.isNaN(x) ? 1 : -1;
  return x - y || (a < b ? -1 : Number(a > b));
}

/** Gives each spelling's new code. A level takes its commonest spelling. */
function mergeCategories(column: CodedColumn, rules: LevelRules, warnings: TableWarning[]): Int32Array {
  const { name, codes, levels: spellings } = column;
  const fold = rules.matchCase ? tidyLabel : foldLabel;
  const counts = new Int32Array(spellings.length);
  for (const code of codes) if (code >= 0) counts[code]++;
  const keys = spellings.map((spelling, code) => (rules.missing.includes(code) ? undefined : fold(spelling)));
  const known = new Map(rules.known.map((level, code) => [fold(level), code]));

  const commonest = new Map<string, number>();
  let example: string | undefined;
  for (const [code, key] of keys.entries()) {
    if (key === undefined || known.has(key)) continue;
    const rival = commonest.get(key);
    if (rival !== undefined && tidyLabel(spellings[rival]) !== tidyLabel(spellings[code])) {
      example ??= `${JSON.stringify(spellings[rival])} and ${JSON.stringify(spellings[code])}`;
    }
    if (rival === undefined || counts[code] > counts[rival]) commonest.set(key, code);
  }
  if (example) {
    const message = `column "${name}": ${example} are read as one category; the option matchCase keeps them apart`;
    warnings.push({ code: 'mergedCase', column: name, message });
  }
  column.levels = [...rules.known];
  for (const [key, code] of [...commonest].sort(([a], [b]) => compareLevels(a, b))) {
    known.set(key, column.levels.push(tidyLabel(spellings[code])) - 1);
  }
  return Int32Array.from(keys, (key) => (key === undefined ? -1 : (known.get(key) ?? -1)));
}

/** Ids and text stay as they were written, in the order that they came. */
function dropMissing(column: CodedColumn, missing: readonly number[]): Int32Array {
  const recode = new Int32Array(column.levels.length);
  for (const code of missing) recode[code] = -1;
  if (missing.length > 0) column.levels = column.levels.filter((_, code) => recode[code] === 0);
  for (let code = 0, next = 0; code < recode.length; code++) if (recode[code] === 0) recode[code] = next++;
  return recode;
}

/** Takes a column whose levels are its spellings, and finishes it in place. */
export function settleLevels(column: CodedColumn, rules: LevelRules, warnings: TableWarning[]): void {
  const recode =
    column.type === 'category' ? mergeCategories(column, rules, warnings) : dropMissing(column, rules.missing);
  const { codes } = column;
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] >= 0) codes[row] = recode[codes[row]];
    if (codes[row] < 0) column.missing++;
  }
}
