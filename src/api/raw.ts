// Lets a model that was trained from a table, photos and the like take the same in `predict`.

import { HomegradError } from '../base/errors.js';
import type { Model, Tensor } from '../base/types/model.js';
import type { LoadedModel } from '../base/types/predictions.js';

function isTensor(x: unknown): x is Tensor {
  const { shape, data } = (x ?? {}) as Partial<Tensor>;
  return Array.isArray(shape) && ArrayBuffer.isView(data);
}

export function withRawInput(model: Model): LoadedModel {
  if (typeof model.preprocessing?.kind !== 'string') return model as LoadedModel;
  const onTensor = model.predict.bind(model);
  const predict = async (x: unknown, options?: object): Promise<unknown> => {
    if (isTensor(x)) return onTensor(x, options);
    const readers = await import('./readers.js').catch((cause: unknown) => {
      const message = `could not load the readers (${String(cause)}); serve all of homegrad's dist folder`;
      throw new HomegradError('backendUnavailable', message, { cause });
    });
    return readers.predict(model, x, options);
  };
  return Object.assign(model, { predict }) as LoadedModel;
}
