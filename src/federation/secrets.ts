// Makes and compares the secrets of links and identities.

import { hex } from '../base/hex.js';

/** 128 random bits, as 32 hexadecimal digits. */
export function newSecret(): string {
  return hex(crypto.getRandomValues(new Uint8Array(16)));
}

/** Its time does not depend on where the two differ. */
export function sameSecret(given: string, secret: string): boolean {
  let difference = given.length ^ secret.length;
  for (let i = 0; i < secret.length; i++) difference |= given.charCodeAt(i) ^ secret.charCodeAt(i);
  return difference === 0;
}
