// Lets a model that was trained from a table, photos and the like take the same in `predict`, `evaluate` and `learn`.

import { HomegradError } from '../base/errors.js';
import type { Model } from '../base/types/model.js';
import type { LoadedModel } from '../base/types/predictions.js';
import { isTensor } from '../base/values.js';

let readers: typeof import('./readers.js') | undefined;

export function withRawInput(model: Model): LoadedModel {
  if (typeof model.preprocessing?.kind !== 'string') return model as LoadedModel;
  for (const call of ['predict', 'evaluate', 'learn'] as const) {
    const onTensors = model[call].bind(model) as (input: unknown, options?: object) => unknown;
    model[call] = (async (input?: { x?: unknown } | null, options?: object) => {
      if (isTensor(call === 'predict' ? input : input?.x)) return onTensors(input, options);
      readers ??= await import('./readers.js').catch((cause: unknown) => {
        const message = `could not load the readers (${String(cause)}); serve all of homegrad's dist folder`;
        throw new HomegradError('backendUnavailable', message, { cause });
      });
      return readers[call](model, input, options);
    }) as never;
  }
  return model as LoadedModel;
}
