// An engine reserves gigabytes of addresses for each WebAssembly memory, however small, and so has room for few.

import { HomegradError } from '../errors.js';

export function noMoreMemories(cause: unknown): HomegradError {
  const problem =
    'there is no room for another WebAssembly memory, which a browser runs out of at about 60 live models';
  const cure = 'call dispose() on the models that are no longer needed, after save() if they will be again';
  return new HomegradError('tooLarge', `${problem}; ${cure}`, { cause });
}
