// The failures that the command line expects, and its exit codes.

import { getSystemErrorMap } from 'node:util';
import { HomegradError } from '../index.js';
import { withFlagNames } from './terminal.js';

export const ExitCode = { failed: 1, usage: 2 } as const;

/** An error that is the user's to mend, shown without a stack. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode: number = ExitCode.failed,
  ) {
    super(message);
  }
}

export function usageError(message: string, command?: string): Failure {
  return new Failure(`${message}\nRun "homegrad ${command ? `${command} ` : ''}--help" for the usage.`, ExitCode.usage);
}

/** Runs `work`, and starts the message of any library or system error with `place`, which is usually a path. */
export async function at<T>(place: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof HomegradError) {
      const message = withFlagNames(error.message);
      if ('isMisuse' in error) throw usageError(message);
      const { path = place } = error as { path?: string };
      // A missing back end is no fault of the file's.
      throw error.code === 'backendUnavailable' ? error : new Failure(`${path}: ${message}`);
    }
    const { errno, code, message } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new Failure(`${place}: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`);
  }
}
