// Overlaps the reading of later items with the use of earlier ones.

/** Gives the results in order, with at most `count` reads begun and not yet given. None outlives the iteration. */
export async function* readAhead<Item, Result>(
  items: readonly Item[],
  count: number,
  read: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const begun: Promise<Result>[] = [];
  try {
    for (let next = 0; next < items.length || begun.length > 0;) {
      while (next < items.length && begun.length < count) {
        const reading = read(items[next++]);
        // Its failure is thrown in its turn.
        reading.catch(() => undefined);
        begun.push(reading);
      }
      yield await begun.splice(0, 1)[0];
    }
  } finally {
    await Promise.allSettled(begun);
  }
}
