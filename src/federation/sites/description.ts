// Checks what a site says of its data. One that is refused has no part in the agreement.

import { checkOptions, holds, type OwnRule, ownRule } from '../../base/options.js';
import { checkDistinct, isName, LIMITS } from '../../data/declared.js';
import { foldLabel, foldName } from '../../data/columns/names.js';
import { HomegradError } from '../../index.js';
import { describedParts } from './disclose.js';
import { isShape, wantsClasses } from './task-data.js';
import type { DataTask, Description } from './types.js';

const PLACE = "a site's description";

type Test = OwnRule['holds'];

const listOf =
  (most: number, test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.length <= most && value.every(test);

/** An object with just these members. */
const having =
  (members: Record<string, Test>): Test =>
  (value) =>
    typeof value === 'object' &&
    value !== null &&
    Object.keys(value).length === Object.keys(members).length &&
    Object.entries(members).every(([name, test]) => test((value as Record<string, unknown>)[name]));

export const isExampleShape = having({
  shape: isShape,
  pixels: (value) => typeof value === 'boolean',
  outputs: (value) => holds(value, { form: 'number', whole: true, min: 1, max: LIMITS.labels }),
});

const RULES: Record<keyof Description, OwnRule> = {
  columnNames: ownRule(
    `at most ${LIMITS.columns} names with types`,
    listOf(
      LIMITS.columns,
      having({ name: isName, type: (type) => type === 'number' || type === 'date' || type === 'category' }),
    ),
  ),
  categoryNames: ownRule(
    `at most ${LIMITS.levels} names for each column`,
    listOf(LIMITS.columns, having({ column: isName, names: listOf(LIMITS.levels, isName) })),
  ),
  classNames: ownRule(`at most ${LIMITS.labels} names`, listOf(LIMITS.labels, isName)),
  shape: ownRule('a shape, with pixels and outputs', isExampleShape),
};

/** Throws `invalidMessage`. */
export function checkDescription(task: DataTask, json: unknown): Description {
  const parts = describedParts(task);
  try {
    checkOptions(PLACE, json, { form: 'record', fields: Object.fromEntries(parts.map((part) => [part, RULES[part]])) });
    const description = json as Description;
    const absent = parts.find((part) => !description[part] && (part !== 'classNames' || wantsClasses(task)));
    if (absent) throw new Error(`${PLACE} lacks its ${absent}`);
    const { columnNames = [], categoryNames = [], classNames = [] } = description;
    for (const names of [columnNames.map(({ name }) => name), categoryNames.map(({ column }) => column)]) {
      checkDistinct(names, foldName, PLACE);
    }
    for (const names of [classNames, ...categoryNames.map(({ names }) => names)])
      checkDistinct(names, foldLabel, PLACE);
    return description;
  } catch (cause) {
    throw new HomegradError(
      'invalidMessage',
      cause instanceof TypeError ? `${PLACE} is malformed` : (cause as Error).message,
    );
  }
}
