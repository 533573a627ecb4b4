// Finds import cycles. The entries of each folder, files and subfolders alike, must have an order in which each uses
// only earlier ones. That rules out a cycle between files, and also two folders that use each other.

/** @typedef {import('./imports.mjs').Import} Import */
/** @typedef {Map<string, Map<string, Import>>} Graph For each entry, one import for each entry that it uses. */

/**
 * Joins the two entries under which the ends of each import part ways.
 * @param {Import[]} imports
 */
function graphOf(imports) {
  /** @type {Graph} */
  const graph = new Map();
  for (const edge of imports) {
    const ends = [edge.from.split('/'), edge.to.split('/')];
    const depth = ends[0].findIndex((part, i) => part !== ends[1][i]) + 1 || ends[0].length;
    const [from, to] = ends.map((parts) => parts.slice(0, depth).join('/') + (depth < parts.length ? '/' : ''));
    graph.set(from, (graph.get(from) ?? new Map()).set(to, edge));
  }
  return graph;
}

/**
 * The shortest chain of imports from `start` to each entry that it reaches, itself included if it is in a cycle.
 * @param {Graph} graph
 * @param {string} start
 */
function chainsFrom(graph, start) {
  /** @type {Map<string, Import[]>} */
  const chains = new Map(Array.from(graph.get(start) ?? [], ([to, edge]) => [to, [edge]]));
  for (const [entry, chain] of chains) {
    for (const [to, edge] of graph.get(entry) ?? []) if (!chains.has(to)) chains.set(to, [...chain, edge]);
  }
  return chains;
}

/**
 * Each group of entries that reach one another, with the shortest loop among them.
 * @param {Import[]} imports
 */
export function cyclesOf(imports) {
  const graph = graphOf(imports);
  const chains = new Map(Array.from(graph.keys(), (entry) => [entry, chainsFrom(graph, entry)]));
  const chain = (/** @type {string} */ from, /** @type {string} */ to) => chains.get(from)?.get(to);
  const looped = [...graph.keys()].filter((entry) => chain(entry, entry)).sort();
  return looped.flatMap((first) => {
    const members = looped.filter((other) => chain(first, other) && chain(other, first));
    if (members[0] !== first) return [];
    const [steps] = members.map((member) => chain(member, member) ?? []).sort((a, b) => a.length - b.length);
    return [{ members, steps }];
  });
}
