// Lets answers and reports through `JSON.stringify`, which would write a typed array as an object with a key for each item.

function toJSON(this: Iterable<number>): number[] {
  return [...this];
}

/** Gives each typed array in a result a `toJSON` that no comparison or copy sees. It changes the result in place. */
export function withJson<Result>(result: Result): Result {
  if (ArrayBuffer.isView(result)) Object.defineProperty(result, 'toJSON', { value: toJSON, configurable: true });
  else if (Array.isArray(result)) {
    // A list of labels or flags may have a million items.
    if (typeof result[0] === 'object') result.forEach(withJson);
  } else if (typeof result === 'object' && result !== null) Object.values(result).forEach(withJson);
  return result;
}
