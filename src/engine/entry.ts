// The engine as a script of its own, for models that run in the calling thread. It is built apart from index.js, so
// that a page with a worker waits for no chunk that the two would share.

import type { DeviceReport } from '../base/types/device.js';
import { HomegradError } from '../base/errors.js';

export { adoptCore } from '../base/core/load.js';
export { createLocalModel, loadLocalModel } from './open.js';

/** `inspectDevice`, in the calling thread. */
export async function inspectLocalDevice(): Promise<DeviceReport> {
  const inspector = await import('./inspect.js').catch((cause: unknown) => {
    const message = `could not load inspectDevice (${String(cause)}); serve all of homegrad's dist folder`;
    throw new HomegradError('backendUnavailable', message, { cause });
  });
  return inspector.inspectLocalDevice();
}
