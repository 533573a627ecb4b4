// Tables in a federation: the plan here, and a site's side in table-site.ts.

import { loadCore } from '../../../base/core/load.js';
import { quoted } from '../../../data/columns/columns.js';
import { inputFor, preprocessingFor, widthOf } from '../../../data/table/given.js';
import type { TableInput } from '../../../data/table/learn-types.js';
import { HomegradError } from '../../../index.js';
import type { Pooled } from '../measures.js';
import { FEWEST, partsOf } from '../task-data.js';
import type { Outline, TableData } from '../types.js';
import type { PlanDraft, TaskOf } from '../kind.js';

export { open } from './table-site.js';

const BATCH = 32;
/** About the steps that a site takes in a round. */
const STEPS = 20;
/** A regression's penalty suits a linear model that explains this little less than all. */
const LINEAR_ERROR = 0.25;

export async function plan(
  task: TaskOf<TableData>,
  { labels, columns = [] }: Outline,
  pooled: Pooled,
): Promise<PlanDraft> {
  const core = await loadCore('tables');
  const { sites, rows } = pooled;
  const isExact = !task.privacy && rows > 0;
  const figures = [...pooled.figures];
  const warnings: PlanDraft['warnings'] = [];
  const tooFew = `has ${FEWEST.figure} numbers at ${task.secure ? 'too few sites for a secure sum' : 'no site'}`;
  const inputs = columns.flatMap((column): TableInput[] => {
    if (column.type === 'category') return [inputFor(core, column)];
    const own = figures.shift();
    const hasGaps = !isExact || own?.count !== rows;
    if (own && (own.deviation > 0 || hasGaps)) return [inputFor(core, column, own, hasGaps)];
    const cause = own ? 'is the same in every row' : tooFew;
    warnings.push({
      code: 'unusedColumn',
      subject: column.name,
      message: `column ${quoted(column.name)} ${cause}, so it is not used`,
    });
    return [];
  });

  const [name, spread] = [partsOf(task.data)?.target.name ?? task.data.target, figures.shift()];
  if (!labels && !spread?.deviation) {
    throw new HomegradError(
      'invalidData',
      `the target ${quoted(name)} ${spread ? 'is the same in every row' : tooFew}`,
    );
  }
  if (inputs.length === 0) {
    const causes = warnings.map(({ message }) => `; ${message}`).join('');
    throw new HomegradError('invalidData', `no column is left to predict ${quoted(name)} from${causes}`);
  }
  const preprocessing = preprocessingFor(inputs, { name, labels, spread });
  const sizes = { width: widthOf(core, preprocessing), classes: labels?.length };
  const { spec } = isExact
    ? core.call('defaultTraining', { ...sizes, rows, hasValidation: false, linearError: LINEAR_ERROR })
    : core.call('declaredNetwork', sizes);
  const epochs = rows > 0 ? Math.min(Math.ceil((STEPS * BATCH * sites) / rows), 10) : 5;
  const fit: PlanDraft['fit'] = task.privacy
    ? { epochs: 2, batchSize: 128, optimizer: { type: 'sgd', learningRate: labels ? 0.5 : 0.25 } }
    : { epochs, batchSize: BATCH, optimizer: { type: 'sgd', learningRate: labels ? 0.1 : 0.02 }, clipNorm: 5 };
  return { spec, fit, labels, preprocessing, warnings };
}
