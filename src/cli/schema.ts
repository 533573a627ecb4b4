// `--schema FILE`: what is known of the data without looking at it.

import { sharedCore } from '../base/core/shared.js';
import { checkOptions } from '../base/options.js';
import type { DeclaredArrays, DeclaredColumn } from '../data/index.js';
import { at } from './failure.js';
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
  return at(path, async () => {
    checkOptions(PLACE, schema, rules.schema);
    return (await sharedCore('pipeline')).call('readDeclaration', { place: PLACE, declaration: schema }) as Schema;
  });
}
