// Version 1 of the eight messages. Numbers are little-endian, and members are listed in rising order.

import { HomegradError } from '../../base/errors.js';
import { MAX_CONTEXT_BYTES, type SecureShape } from './terms.js';

export type Bytes = Uint8Array<ArrayBuffer>;

const VERSION = 1;
/** The collector sends the first of each pair, and a member answers with the second. */
const KINDS = ['invite', 'keys', 'roster', 'shares', 'relay', 'masked', 'unmask', 'reveal'] as const;
export type MessageKind = (typeof KINDS)[number];

/** An uncompressed point of P-256. */
export const PUBLIC_KEY_BYTES = 65;
export const SECRET_BYTES = 32;
export const DIGEST_BYTES = 32;
/** A byte for each of the secret's, and the point at which they were taken. */
export const SHARE_BYTES = SECRET_BYTES + 1;
/** A share of the seed, a share of the mask key, and the tag of AES-GCM. */
export const BOX_BYTES = 2 * SHARE_BYTES + 16;

/** As in core/federated/masks.h: the update and the check word, then the weight and the sums. */
export const maskedBytes = ({ update, sums }: SecureShape): number => 8 * (update + 1) + 48 * (sums + 1);

/** No message of an attempt, in either direction, is longer than this. */
export function maxSecureMessage(shape: SecureShape, members: number): number {
  const shares = DIGEST_BYTES + members * (2 * DIGEST_BYTES + BOX_BYTES);
  return 3 + MAX_CONTEXT_BYTES + Math.max(maskedBytes(shape), shares, 2 * PUBLIC_KEY_BYTES);
}

export const refusal = (problem: string): HomegradError =>
  new HomegradError('invalidMessage', `secure aggregation: ${problem}`);

export const sameBytes = (a: Uint8Array, b: Uint8Array): boolean =>
  a.length === b.length && a.every((byte, i) => byte === b[i]);

/** Joins byte arrays, and numbers as 32-bit words. */
export function joinBytes(parts: readonly (Uint8Array | number)[]): Bytes {
  const sizeOf = (part: Uint8Array | number): number => (typeof part === 'number' ? 4 : part.length);
  const bytes = new Uint8Array(parts.reduce<number>((size, part) => size + sizeOf(part), 0));
  const view = new DataView(bytes.buffer);
  let at = 0;
  for (const part of parts) {
    if (typeof part === 'number') view.setUint32(at, part, true);
    else bytes.set(part, at);
    at += sizeOf(part);
  }
  return bytes;
}

export function writeMessage(kind: MessageKind, context: string, parts: readonly (Uint8Array | number)[]): Bytes {
  const name = new TextEncoder().encode(context);
  return joinBytes([Uint8Array.of(VERSION, KINDS.indexOf(kind), name.length), name, ...parts]);
}

/** Reads a message from front to back, and throws unless it is of this version, this attempt and the kind that is due. */
export class MessageReader {
  private at = 0;

  constructor(
    private readonly message: Uint8Array,
    private readonly kind: MessageKind,
    context: string,
  ) {
    const [version, code, size] = this.view(3);
    if (version !== VERSION) {
      const problem = `secure aggregation: a message is of version ${version}, and this is version ${VERSION}`;
      throw new HomegradError('unsupportedVersion', `${problem}; use the same homegrad on both sides`);
    }
    if (!sameBytes(this.view(size), new TextEncoder().encode(context))) {
      throw refusal('a message belongs to another attempt');
    }
    if (KINDS[code] !== kind) throw refusal(`"${kind}" is due, but "${KINDS.at(code) ?? code}" came`);
  }

  /** The next bytes, in place. */
  view(size: number): Uint8Array {
    if (this.at + size > this.message.length) throw refusal(`a "${this.kind}" message is too short`);
    return this.message.subarray(this.at, (this.at += size));
  }

  /** A copy of the next bytes, which is a plain Uint8Array even if the message is a Buffer. */
  bytes(size: number): Bytes {
    return new Uint8Array(this.view(size));
  }

  word(): number {
    return new DataView(this.bytes(4).buffer).getUint32(0, true);
  }

  /** The rest of the message: members, each followed by what `read` takes. */
  members<T>(most: number, read: () => T): Map<number, T> {
    const entries = new Map<number, T>();
    for (let last = -1; this.at < this.message.length;) {
      const member = this.word();
      if (member <= last) throw refusal(`a "${this.kind}" message lists member ${member} twice, or out of order`);
      if (entries.size === most) throw refusal(`a "${this.kind}" message lists more than ${most} members`);
      entries.set((last = member), read());
    }
    return entries;
  }

  end(): void {
    if (this.at < this.message.length) throw refusal(`a "${this.kind}" message is too long`);
  }
}
