// For the parts of homegrad that feed a model one tensor, and read one tensor from it.

import { HomegradError } from './errors.js';

/** Throws `invalidSpec` if a spec names its inputs or its outputs. `who` is what needs them plain. */
export function requirePlainSpec(spec: unknown, who: string): void {
  const { inputs, outputs } = { ...(spec as { inputs?: unknown; outputs?: unknown }) };
  if (inputs === undefined && outputs === undefined) return;
  const problem = `${who} needs a spec with input and loss, but this one has named ${inputs ? 'inputs' : 'outputs'}`;
  throw new HomegradError('invalidSpec', `${problem}; use those two, or call the model's own fit and predict`);
}
