// What the collector and the members of one attempt must agree on before it starts.

import { HomegradError } from '../../base/errors.js';

export const MIN_SECURE_MEMBERS = 3;
/** Shares are points of a polynomial over GF(256), which has this many besides the secret's. */
export const MAX_SECURE_MEMBERS = 255;
export const MAX_CONTEXT_BYTES = 255;

/** How many values each member gives. Either length may be 0. */
export interface SecureShape {
  update: number;
  sums: number;
}

export interface SecureContribution {
  weight: number;
  update?: Float32Array | undefined;
  sums: Float64Array;
}

export interface SecureSum {
  /** Those whose contributions are in the sum. */
  members: number[];
  weight: number;
  /** The sum of weight * update. */
  update: Float64Array;
  sums: Float64Array;
}

export interface Terms {
  /** Names the federation, the round and the attempt. Every message carries it, and every key is bound to it. */
  context: string;
  shape: SecureShape;
  /** The fewest members whose sum may be unmasked: 3 or more. */
  minimum: number;
}

const isWord = (value: number): boolean => Number.isInteger(value) && value >= 0 && value < 2 ** 32;

export function checkTerms({ context, shape, minimum }: Terms, members: readonly number[]): void {
  const refuse = (problem: string): never => {
    throw new HomegradError('invalidOption', `secure aggregation ${problem}`);
  };
  if (!(globalThis.crypto as Partial<Crypto> | undefined)?.subtle) {
    throw new HomegradError('backendUnavailable', 'secure aggregation needs WebCrypto; open the page over https');
  }
  const size = new TextEncoder().encode(context).length;
  if (size === 0 || size > MAX_CONTEXT_BYTES) refuse(`needs a context of 1 to ${MAX_CONTEXT_BYTES} bytes, not ${size}`);
  if (!isWord(shape.update) || !isWord(shape.sums)) refuse('needs whole numbers as its lengths');
  if (!Number.isInteger(minimum) || minimum < MIN_SECURE_MEMBERS) {
    refuse(`never unmasks a sum of fewer than ${MIN_SECURE_MEMBERS}, but the minimum is ${minimum}`);
  }
  if (members.length > MAX_SECURE_MEMBERS) {
    refuse(`takes at most ${MAX_SECURE_MEMBERS} members, not ${members.length}; choose fewer for a round`);
  }
  if (!members.every(isWord) || new Set(members).size < members.length) {
    refuse('needs a different whole number below 2^32 for each member');
  }
}

/**
 * How many shares rebuild a secret. Each holder gives up one of a member's two secrets, so with more than half
 * there are never enough shares of both.
 */
export const thresholdOf = (rosterSize: number): number => Math.max(MIN_SECURE_MEMBERS, Math.floor(rosterSize / 2) + 1);

/** The fewest members that must deal shares, and then give masked inputs. */
export const fewestOf = (terms: Terms, rosterSize: number): number => Math.max(terms.minimum, thresholdOf(rosterSize));
