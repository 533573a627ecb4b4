// Checks what an export and an import are both given.

import type { Model } from '../../base/types/model.js';
import { HomegradError } from '../../base/errors.js';

export function checkModel(model: Model, caller: string): void {
  if (typeof (model as Partial<Model> | null | undefined)?.getWeights === 'function') return;
  throw new HomegradError(
    'invalidOption',
    `${caller}: expected a model; pass what createModel or loadModel resolves with`,
  );
}
