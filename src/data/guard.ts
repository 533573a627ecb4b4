// A model is scored on examples that the problem has encoded, but is used through its own encoding. So they must agree.

import { checkOptions } from '../base/options.js';
import { timed } from '../base/stages.js';
import { HomegradError } from '../index.js';
import { withJson } from './json.js';
import * as rules from './option-rules.js';
import type { Problem } from './problem.js';

/** These describe the file, the baselines and the stored form, and change no encoded example. */
const ASIDE = ['schema', 'baselines', 'version'];
/** Two releases may sum a mean in different orders. */
const ROUNDING = 1e-9;

/** Whether `present` has all that `kept` says. A later release may say more of the same encoding. */
function covers(present: unknown, kept: unknown, scale = 0): boolean {
  if (typeof kept === 'number' && typeof present === 'number') return Math.abs(kept - present) <= ROUNDING * scale;
  if (typeof kept !== 'object' || typeof present !== 'object' || !kept || !present) return kept === present;
  if (Array.isArray(kept) && kept.length !== (present as unknown[]).length) return false;
  const members = present as Record<string, unknown>;
  const unit = typeof members['scale'] === 'number' ? members['scale'] : 0;
  return Object.entries(kept).every(([key, value]) => ASIDE.includes(key) || covers(members[key], value, unit));
}

/** Makes the problem's `score` name its split, and refuse a model that carries other labels or another scaling. */
export function guardScore<P extends Problem>(problem: P): P {
  const score = problem.score.bind(problem);
  problem.score = async (model, options) => {
    checkOptions('score', options, rules.workOptions);
    const other = (['labels', 'preprocessing'] as const).find(
      (part) => model[part] && !covers(JSON.parse(JSON.stringify(problem[part] ?? null)), model[part]),
    );
    const { split, splitReason } = problem;
    if (!other)
      return withJson({ split, splitReason, ...((await timed('scoring', () => score(model, options))) as object) });
    const cure = 'train a new one from modelFor(problem), or call evaluate to score this one on raw data';
    throw new HomegradError('invalidData', `score: the model has the ${other} of other data; ${cure}`);
  };
  return problem;
}
