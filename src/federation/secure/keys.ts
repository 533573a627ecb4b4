// Every call to WebCrypto: ECDH on P-256, HKDF and SHA-256, AES-GCM for shares, and AES-CTR for masks.

import { type Bytes, joinBytes, refusal, sameBytes, SECRET_BYTES } from './messages.js';

const CURVE = { name: 'ECDH', namedCurve: 'P-256' };

export interface PublicKey {
  bytes: Bytes;
  key: CryptoKey;
}

export interface KeyPair {
  publicKey: PublicKey;
  privateKey: CryptoKey;
}

/** Ties a derived key to one attempt and to one view of who is in it. */
export interface Binding {
  context: string;
  /** The digest of the roster message. */
  salt: Bytes;
}

const toBase64Url = (bytes: Bytes): string =>
  btoa(String.fromCharCode(...bytes))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '');

const fromBase64Url = (text: string): Bytes =>
  Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (letter) => letter.charCodeAt(0));

export const digest = async (bytes: Bytes): Promise<Bytes> =>
  new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));

export async function newKeyPair({ extractable }: { extractable: boolean }): Promise<KeyPair> {
  const { publicKey, privateKey } = await crypto.subtle.generateKey(CURVE, extractable, ['deriveBits']);
  const bytes = new Uint8Array(await crypto.subtle.exportKey('raw', publicKey));
  return { publicKey: { bytes, key: publicKey }, privateKey };
}

export async function importPublicKey(bytes: Bytes): Promise<PublicKey> {
  // Some engines also read the hybrid form, which starts with 6 or 7. A key must suit every member's.
  const key =
    bytes[0] === 4 ? await crypto.subtle.importKey('raw', bytes, CURVE, true, []).catch(() => undefined) : undefined;
  if (!key) throw refusal('a public key is not an uncompressed point of P-256');
  return { bytes, key };
}

/** The scalar of a private key. It goes through JWK, since Safari reads no PKCS #8 that lacks the public key. */
export async function exportSecret(privateKey: CryptoKey): Promise<Bytes> {
  const scalar = fromBase64Url((await crypto.subtle.exportKey('jwk', privateKey)).d ?? '');
  return joinBytes([new Uint8Array(SECRET_BYTES - scalar.length), scalar]);
}

const agree = async (privateKey: CryptoKey, { key }: PublicKey): Promise<Bytes> =>
  new Uint8Array(await crypto.subtle.deriveBits({ name: 'ECDH', public: key }, privateKey, 8 * SECRET_BYTES));

/** The private key with this scalar, if it belongs to the public key. */
export async function importSecret(secret: Bytes, publicKey: PublicKey): Promise<CryptoKey | undefined> {
  const [x, y] = [publicKey.bytes.slice(1, 33), publicKey.bytes.slice(33)].map(toBase64Url);
  const jwk = { kty: 'EC', crv: 'P-256', x, y, d: toBase64Url(secret) };
  const key = await crypto.subtle.importKey('jwk', jwk, CURVE, false, ['deriveBits']).catch(() => undefined);
  if (!key) return undefined;
  // An import need not compare the two halves, so agree on a secret with each of them.
  const probe = await newKeyPair({ extractable: false });
  const agreed = await agree(key, probe.publicKey).catch(() => new Uint8Array());
  return sameBytes(agreed, await agree(probe.privateKey, publicKey)) ? key : undefined;
}

async function derive(secret: Bytes, use: 'box' | 'pair' | 'self', binding: Binding, members: number[]) {
  const label = new TextEncoder().encode(`homegrad secure 1 ${use} ${binding.context}`);
  const info = joinBytes([label, ...members.toSorted((a, b) => a - b)]);
  const material = await crypto.subtle.importKey('raw', secret, 'HKDF', false, ['deriveKey']);
  return crypto.subtle.deriveKey(
    { name: 'HKDF', hash: 'SHA-256', salt: binding.salt, info },
    material,
    { name: use === 'box' ? 'AES-GCM' : 'AES-CTR', length: 256 },
    false,
    ['encrypt', 'decrypt'],
  );
}

/** The key of the boxes or of the mask between two members. Both get the same one. */
export async function pairKey(
  use: 'box' | 'pair',
  binding: Binding,
  own: { member: number; privateKey: CryptoKey },
  peer: { member: number; publicKey: PublicKey },
): Promise<CryptoKey> {
  return derive(await agree(own.privateKey, peer.publicKey), use, binding, [own.member, peer.member]);
}

export const selfKey = (binding: Binding, member: number, seed: Bytes): Promise<CryptoKey> =>
  derive(seed, 'self', binding, [member]);

/** A pair's key seals one box each way, so the sender's number is a nonce that is never used twice. */
const boxCipher = (sender: number): AesGcmParams => ({ name: 'AES-GCM', iv: joinBytes([sender, 0, 0]) });

export const sealBox = async (key: CryptoKey, sender: number, content: Bytes): Promise<Bytes> =>
  new Uint8Array(await crypto.subtle.encrypt(boxCipher(sender), key, content));

/** Gives nothing if the box was altered, or sealed for another member, attempt or roster. */
export const openBox = (key: CryptoKey, sender: number, box: Bytes): Promise<Bytes | undefined> =>
  crypto.subtle.decrypt(boxCipher(sender), key, box).then(
    (content) => new Uint8Array(content),
    () => undefined,
  );

/** As much of a key's stream as there are zeros. A key makes one mask, so its counter starts at 0. */
export const expandMask = async (key: CryptoKey, zeros: Bytes): Promise<Bytes> =>
  new Uint8Array(await crypto.subtle.encrypt({ name: 'AES-CTR', counter: new Uint8Array(16), length: 64 }, key, zeros));
