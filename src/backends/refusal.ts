// The errors of a back end that cannot be opened or has no room, with what 'auto' needs to go on and to explain itself.

import { HomegradError } from '../base/errors.js';

export function isSoftwareDriver(name: string): boolean {
  return /swiftshader|llvmpipe|softpipe|lavapipe|software|basic render/i.test(name);
}

export class GpuRefusal extends HomegradError {
  constructor(
    /** What stands in the way, as a clause that names the back end. */
    readonly obstacle: string,
    /** Whether the driver is a software one, which makes the other WebGL version not worth trying. */
    readonly software = false,
  ) {
    super('backendUnavailable', `${obstacle}; use backend 'wasm', or 'auto' to let homegrad choose`);
  }
}

/** A device has no room, where another might, or this one later. */
export class OutOfMemory extends HomegradError {
  constructor(message: string, options?: ErrorOptions) {
    super('tooLarge', message, options);
  }
}
