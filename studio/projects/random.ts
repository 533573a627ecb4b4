// Seeded draws from 0 to 1.

export type Random = () => number;

/** Park and Miller's generator. A playground's link must give the same points for ever, so it never changes. */
export function randomFrom(seed: number): Random {
  let state = 1 + ((seed * 7919) % 2147483646);
  const next = (): number => (state = (state * 48271) % 2147483647) / 2147483647;
  next();
  return next;
}
