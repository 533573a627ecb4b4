// The name and the flags under which TensorFlow.js runs on each of our back ends.

/** @type {Record<string, { name: string, flags: Record<string, number | boolean> }>} */
const BACKENDS = {
  cpu: { name: 'cpu', flags: {} },
  wasm: { name: 'wasm', flags: { WASM_HAS_MULTITHREAD_SUPPORT: false } },
  webgl2: { name: 'webgl', flags: { SOFTWARE_WEBGL_ENABLED: true, WEBGL_VERSION: 2 } },
  // With its default packed textures, 4.22's loss on llvmpipe's WebGL 1 starts near 350 and never falls.
  webgl1: { name: 'webgl', flags: { SOFTWARE_WEBGL_ENABLED: true, WEBGL_VERSION: 1, WEBGL_PACK: false } },
  webgpu: { name: 'webgpu', flags: {} },
};

/**
 * @param {Pick<typeof import('@tensorflow/tfjs-core'), 'enableProdMode' | 'env' | 'setBackend'>} tf
 * @param {string} backend
 */
export async function useBackend({ enableProdMode, env, setBackend }, backend) {
  const { name, flags } = BACKENDS[backend];
  enableProdMode();
  for (const [flag, value] of Object.entries(flags)) env().set(flag, value);
  if (!(await setBackend(name))) throw new Error(`TensorFlow.js cannot start on ${backend}`);
}
