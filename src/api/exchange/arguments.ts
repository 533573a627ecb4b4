// Checks what an export and an import are both given.

import type { AnyModel } from '../../base/types/model.js';
import { HomegradError } from '../../base/errors.js';

export function checkModel(model: AnyModel, caller: string): void {
  if (typeof (model as Partial<AnyModel> | null | undefined)?.getWeights === 'function') return;
  throw new HomegradError(
    'invalidOption',
    `${caller}: expected a model; pass what createModel or loadModel resolves with`,
  );
}
