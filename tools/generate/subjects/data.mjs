// The types of the options that data.h lists. options.mjs puts them on its reference pages.

import { declarations, withImports } from '../typescript.mjs';

/** @import { RecordDescription } from '../description.mjs' */

const TASK = 'src/federation/task-types.ts';
const SOURCES = [
  'src/base/types/spec.ts',
  'src/base/types/model.ts',
  'src/base/types/optimization.ts',
  'src/base/types/training.ts',
  'src/data/declared-types.ts',
];

/** @type {import('../files.mjs').Generate} */
export function generate({ resize, keypoints, task, taskData }, titled) {
  // A task passes its data on to a reader of its own, and its commands are in a layer below that reader's type.
  const whole = /** @type {RecordDescription} */ (titled['Task']);
  const fields = whole.fields.map((field) => (field.name === 'data' ? { ...field, typeScript: 'TaskData' } : field));
  return {
    'src/data/image/resize-rule.ts': `\n${declarations([resize], titled)}`,
    'src/data/keypoints/options.ts': `\n${declarations([keypoints], titled)}`,
    [TASK]: withImports(TASK, declarations([taskData, task], { ...titled, Task: { ...whole, fields } }), SOURCES),
  };
}
