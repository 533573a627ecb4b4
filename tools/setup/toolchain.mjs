// Finds the compilers.

/** @typedef {{ compiler: string[], json: string }} WasmToolchain */
/** @typedef {{ compiler: string[], json: string, googletest: string }} NativeToolchain */

const json = '/usr/include/nlohmann';
export const wasmToolchain = async () => ({ compiler: ['/usr/bin/clang++-19', '--target=wasm32-wasi'], json });
export const nativeToolchain = async () => ({
  compiler: ['/usr/bin/clang++-19'],
  json,
  googletest: '/usr/src/googletest',
});
