// The types of the options that data.h lists. options.mjs puts them on its reference pages.

import { declarations, withImports } from '../typescript.mjs';

/** @import { RecordDescription } from '../description.mjs' */

const TASK = 'src/federation/task-types.ts';
const SOURCES = [
  'src/base/types/spec.ts',
  'src/base/types/model.ts',
  'src/base/types/optimization.ts',
  'src/base/types/training.ts',
  'src/federation/sites/types.ts',
];

/** @type {import('../files.mjs').Generate} */
export function generate({ resize, keypoints, task }, titled) {
  // TypeScript reads a task's data. The core cannot name that type, since its commands are in a lower layer.
  const whole = /** @type {RecordDescription} */ (titled['Task']);
  const fields = whole.fields.map((field) => (field.name === 'data' ? { ...field, typeScript: 'TaskData' } : field));
  return {
    'src/data/image/resize-rule.ts': `\n${declarations([resize], titled)}`,
    'src/data/keypoints/options.ts': `\n${declarations([keypoints], titled)}`,
    [TASK]: withImports(TASK, declarations([task], { ...titled, Task: { ...whole, fields } }), SOURCES),
  };
}
