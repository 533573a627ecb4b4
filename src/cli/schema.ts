// `--schema FILE`: what is known of the data without looking at it.

import { DECLARED_ARRAYS, isName, readColumns, readLabels } from '../data/declared.js';
import type { DeclaredArrays, DeclaredColumn } from '../data/index.js';
import { checkOptions } from '../data/option-rules.js';
import { at, Failure } from './failure.js';
import { readJsonFile } from './json-file.js';

export interface Schema extends DeclaredArrays {
  target?: string;
  columns?: DeclaredColumn[];
}

const PLACE = 'the schema';

/** The file may also be the list of columns alone. */
export async function readSchemaFile(path: string): Promise<Schema> {
  const json = await readJsonFile(path, 'a schema');
  const schema = (Array.isArray(json) ? { columns: json } : json) as Schema;
  return at(path, () => {
    const rules = { target: ['the name of a column', isName], columns: ['a list', Array.isArray] } as const;
    checkOptions(PLACE, schema, { ...rules, ...DECLARED_ARRAYS }, {});
    const { columns, labels, targetRange, range } = schema;
    if (!columns === !(labels ?? targetRange) || (columns && range)) {
      throw new Failure(`${path}: expected either columns, for a table, or labels or targetRange, for other data`);
    }
    return Promise.resolve({
      ...schema,
      ...(columns && { columns: readColumns(columns, PLACE, false) }),
      ...(labels && { labels: readLabels(labels, PLACE) }),
    });
  });
}

/** The schema, which must hold only what this data has. */
export function schemaFor(schema: unknown, summary: string, names: (keyof Schema)[]): Schema {
  const other = Object.keys(schema ?? {}).find((name) => !(names as string[]).includes(name));
  if (other === undefined) return schema ?? {};
  throw new Failure(`--schema has ${other}, which does not apply to ${summary}; it takes ${names.join(', ')}`);
}
