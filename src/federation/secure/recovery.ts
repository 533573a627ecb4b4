// Rebuilds, from the shares that members reveal, the masks that are left in a sum. Nothing is used unchecked.

import { combine } from 'shamir-secret-sharing';

import { type Binding, digest, importSecret, pairKey, type PublicKey, selfKey } from './keys.js';
import { type Bytes, sameBytes } from './messages.js';
import type { Mask } from './vector.js';

/** A member that dealt shares, with the digests that it committed to. Those of shares are listed by holder. */
export interface Dealer {
  maskKey: PublicKey;
  seedDigest: Bytes;
  seedShareDigests: Map<number, Bytes>;
  keyShareDigests: Map<number, Bytes>;
  /** The shares of one of its two secrets, by holder. */
  revealed: Map<number, Bytes>;
}

export interface Recovery {
  binding: Binding;
  threshold: number;
  dealers: Map<number, Dealer>;
  summed: Set<number>;
}

/** The secret, if enough of the shares are the ones that were dealt. */
async function rebuild(revealed: Map<number, Bytes>, digests: Map<number, Bytes>, threshold: number) {
  const sound: Bytes[] = [];
  for (const [holder, share] of revealed) {
    const committed = digests.get(holder);
    if (committed && sameBytes(await digest(share), committed)) sound.push(share);
    // It rejects shares that were taken at the same point, which only their dealer can have caused.
    if (sound.length === threshold) return (await combine(sound).catch(() => undefined)) as Bytes | undefined;
  }
  return undefined;
}

async function masksOf(member: number, dealer: Dealer, recovery: Recovery): Promise<Mask[] | undefined> {
  const { binding, threshold, dealers, summed } = recovery;
  if (summed.has(member)) {
    const seed = await rebuild(dealer.revealed, dealer.seedShareDigests, threshold);
    if (!seed || !sameBytes(await digest(seed), dealer.seedDigest)) return undefined;
    return [{ key: await selfKey(binding, member, seed), subtract: true }];
  }
  const secret = await rebuild(dealer.revealed, dealer.keyShareDigests, threshold);
  const privateKey = secret && (await importSecret(secret, dealer.maskKey));
  if (!privateKey) return undefined;
  // Do what the missing member would have done, which cancels what its peers did.
  return Promise.all(
    [...dealers]
      .filter(([peer]) => summed.has(peer))
      .map(async ([peer, { maskKey }]) => ({
        key: await pairKey('pair', binding, { member, privateKey }, { member: peer, publicKey: maskKey }),
        subtract: member > peer,
      })),
  );
}

/** The masks that clear the sum. They do so only if no member's secret is `lost`. */
export async function recoverMasks(recovery: Recovery): Promise<{ masks: Mask[]; lost: number[] }> {
  const dealers = [...recovery.dealers];
  const found = await Promise.all(dealers.map(([member, dealer]) => masksOf(member, dealer, recovery)));
  return {
    masks: found.flatMap((masks) => masks ?? []),
    lost: dealers.flatMap(([member], i) => (found[i] ? [] : [member])),
  };
}
