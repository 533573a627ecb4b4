// Dresses the software drivers up as hardware, and swaps the clock for one that only kernels advance, so that a test
// decides which back end is fastest whatever the machine is doing.

/**
 * Runs in a page or a worker. `costs` are the milliseconds for a call of wasm's first kernel, a draw or a dispatch; a
 * GPU API that has none keeps its software driver. `globalThis.calls` counts the same three.
 * `costs.textureSize` is WebGL's limit.
 */
export function disguise(costs) {
  let now = 0;
  performance.now = () => (now += 1e-4);
  const calls = (globalThis.calls = { wasm: 0, webgl: 0, webgpu: 0 });
  globalThis.costs = costs;
  const charged = (api, work) =>
    function (...parameters) {
      now += costs[api] ?? 0;
      calls[api]++;
      return work.apply(this, parameters);
    };

  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...parameters) => {
    const loaded = await instantiate(...parameters);
    const exports = loaded.instance?.exports;
    return exports?.k0 ? { ...loaded, instance: { exports: { ...exports, k0: charged('wasm', exports.k0) } } } : loaded;
  };
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const { drawArrays, getParameter } = prototype;
    prototype.drawArrays = charged('webgl', drawArrays);
    prototype.getParameter = function (name) {
      if (name === this.RENDERER) return costs.webgl ? 'Test GPU' : 'llvmpipe';
      return name === this.MAX_TEXTURE_SIZE ? (costs.textureSize ?? 4096) : getParameter.call(this, name);
    };
  }
  const pass = GPUComputePassEncoder.prototype;
  pass.dispatchWorkgroups = charged('webgpu', pass.dispatchWorkgroups);
  const info = { vendor: 'Test', architecture: 'adapter', isFallbackAdapter: !costs.webgpu };
  Object.defineProperty(GPUAdapter.prototype, 'info', { get: () => info });
}
