// Random numbers that repeat from run to run, so that the examples print the same figures.

/** A generator of numbers between 0 and 1, by Park and Miller's rule. */
export function seededRandom(seed = 12345) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}
