// `--schema FILE`: what is known of the data without looking at it.

import { checkOptions } from '../base/options.js';
import { DECLARED_ARRAYS, NAME, readColumns, readLabels } from '../data/declared.js';
import type { DeclaredArrays, DeclaredColumn } from '../data/index.js';
import { at, Failure } from './failure.js';
import { readJsonFile } from './json-file.js';
import * as rules from './option-rules.js';

/** What the file holds. @checked */
export interface Schema extends DeclaredArrays {
  target?: string;
  /** @opaque */
  columns?: DeclaredColumn[];
}

const PLACE = 'the schema';

/** The file may also be the list of columns alone. */
export async function readSchemaFile(path: string): Promise<Schema> {
  const json = await readJsonFile(path, 'a schema');
  const schema = (Array.isArray(json) ? { columns: json } : json) as Schema;
  return at(path, () => {
    checkOptions(PLACE, schema, rules.schema, { target: NAME, ...DECLARED_ARRAYS });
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
