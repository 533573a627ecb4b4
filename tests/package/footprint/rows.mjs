// A fit on any number of rows, and a watch on memory. For Node, pages and workers.

export const COLUMNS = 784;
export const spec = { input: [COLUMNS], layers: [{ type: 'dense', units: 4 }], loss: 'crossEntropy' };

/** Nothing can be learnt from these rows, and the doctor would load its own module to say so. */
export const FIT = { batchSize: 100, doctor: false };

export const dataOf = (rows, Type) => ({
  x: { shape: [rows, COLUMNS], data: new Type(rows * COLUMNS).fill(1) },
  y: { shape: [rows], data: Int32Array.from({ length: rows }, (_, i) => i % 4) },
});

/** From now on `globalThis.wasmBytes()` gives the size of all the memories of new instances: cores and devices. */
export function watchMemories() {
  const memories = new Set();
  const instantiate = (globalThis.plainInstantiate ??= WebAssembly.instantiate);
  WebAssembly.instantiate = async (source, imports) => {
    const result = await instantiate(source, imports);
    memories.add(imports.env?.memory ?? result.exports.memory);
    return result;
  };
  globalThis.wasmBytes = () => [...memories].reduce((sum, { buffer }) => sum + buffer.byteLength, 0);
}
