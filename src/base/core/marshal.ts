// What JSON cannot hold travels as a marker: a typed array as { $wasm: [type, address, bytes] }, and a reply's
// number that is not finite as { $wasm: 'NaN' }. core/base/typed_array.h is the other side.

const ARRAYS = new Map(
  [Uint8Array, Int32Array, Uint32Array, BigUint64Array, Float32Array, Float64Array].map((Type) => [Type.name, Type]),
);
const MARKER = '{"$wasm":';
const NON_FINITE = /^(NaN|-?Infinity)$/;
/** No command has its arrays deeper. A user's part of a request may have cycles, which JSON.stringify reports. */
const MAX_DEPTH = 5;

type Members = Record<string, unknown>;

/**
 * A request as JSON. `store` copies bytes into the module's memory, and gives their address. A number that is not
 * finite becomes text, which a field either takes or refuses by name.
 */
export function marshal(request: unknown, store: (bytes: ArrayBufferView) => number): string {
  const mark = (value: unknown, depth: number): unknown => {
    if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
    if (typeof value !== 'object' || value === null) return value;
    if (ArrayBuffer.isView(value)) {
      return { $wasm: [(value as Uint8Array)[Symbol.toStringTag], store(value), value.byteLength] };
    }
    if (depth === MAX_DEPTH) return value;
    // Most parts hold no array, and are not copied.
    let marked = value as Members;
    for (const key of Object.keys(value)) {
      const item = marked[key];
      const change = mark(item, depth + 1);
      if (change === item) continue;
      if (marked === value) marked = (Array.isArray(value) ? [...(value as unknown[])] : { ...value }) as Members;
      marked[key] = change;
    }
    return marked;
  };
  return JSON.stringify(mark(request, 0));
}

/** A reply, with copies of the arrays that it has in the module's memory. */
export function unmarshal(json: string, memory: ArrayBuffer): unknown {
  // Inside a string the quotes would be escaped, so this counts the markers, and the search ends with the last.
  let left = 0;
  for (let at = json.indexOf(MARKER); at >= 0; at = json.indexOf(MARKER, at + 1)) left++;
  const restore = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    const members = value as Members;
    const marker = members['$wasm'];
    const Type = Array.isArray(marker) && ARRAYS.get(marker[0] as string);
    if (Type) {
      const [, address, bytes] = marker as number[];
      left--;
      return new Type(memory, address, bytes / Type.BYTES_PER_ELEMENT).slice();
    }
    if (typeof marker === 'string' && NON_FINITE.test(marker)) return (left--, Number(marker));
    for (const key in members) {
      if (left === 0) break;
      members[key] = restore(members[key]);
    }
    return value;
  };
  return restore(JSON.parse(json));
}
