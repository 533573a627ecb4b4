// Reads the errors of IndexedDB and of Node's files.

import { HomegradError } from '../base/errors.js';

const FULL = ['QuotaExceededError', 'ENOSPC', 'EDQUOT', 'EFBIG'];

/** Turns the platform's error into ours. */
export function storageFailure(what: string): (cause: unknown) => never {
  return (cause) => {
    const { name, code, message } = cause as Record<string, string>;
    if (FULL.includes(name) || FULL.includes(code)) {
      throw new HomegradError('storageFull', `${what}: there is no room; free some space`, { cause });
    }
    throw new HomegradError('storageUnavailable', `${what}: ${message}`, { cause });
  };
}

export const codeOf = (error: unknown): unknown => (error as { code?: unknown }).code;

export function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
  return undefined;
}
