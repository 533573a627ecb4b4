// Shares a run's time among the stages that the library and the benchmark have named.

export const PREFIX = 'homegrad: ';

/** @typedef {{ name: string, start: number, end: number, isFiller?: boolean }} Span Its times are in milliseconds. */

/**
 * Each moment counts once, for the span that began last among those that cover it. A filler counts only alone.
 * @param {Span[]} spans @returns {Map<string, number>} In the order in which the stages first ran.
 */
export function timeByStage(spans) {
  const waiting = spans.toSorted((a, b) => b.start - a.start || a.end - b.end);
  const edges = spans.flatMap(({ start, end }) => [start, end]).sort((a, b) => a - b);
  const stages = new Map();
  let open = /** @type {Span[]} */ ([]);
  edges.slice(0, -1).forEach((edge, i) => {
    while (Number(waiting.at(-1)?.start) <= edge) open.push(...waiting.splice(-1));
    open = open.filter(({ end }) => end > edge);
    const name = (open.findLast(({ isFiller }) => !isFiller) ?? open.at(-1))?.name;
    if (name) stages.set(name, (stages.get(name) ?? 0) + edges[i + 1] - edge);
  });
  return stages;
}
