// The one kind of error that the library throws.

/** Why a call failed. Codes are stable; later versions may add more. */
export type ErrorCode =
  | 'invalidSpec'
  | 'invalidOption'
  | 'invalidData'
  | 'invalidWeights'
  | 'invalidJson'
  | 'invalidFile'
  | 'unsupportedVersion'
  | 'tooLarge'
  | 'backendUnavailable'
  | 'deviceLost'
  | 'storageFull'
  | 'storageUnavailable'
  | 'budgetSpent'
  | 'unreachable'
  | 'refused'
  | 'invalidMessage'
  | 'noQuorum'
  | 'busy'
  | 'aborted'
  | 'disposed'
  | 'internal';

/** An error with a stable `code`, and a message that says what was expected, what came, and what to do. */
export class HomegradError extends Error {
  /** Node prints the class's name, which minifying would change. */
  static override readonly name = 'HomegradError';
  override readonly name = 'HomegradError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
