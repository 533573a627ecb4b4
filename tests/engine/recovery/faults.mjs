// Makes a GPU fail at a chosen moment, by patching the browser's API. It runs in a page or a worker.

/**
 * Gives `globalThis.faults`. `at(count, act)` acts at that many draws or dispatches from now, and `every` each time.
 * The clock moves a millisecond for each of them and for nothing else, so that snapshots come at the same steps always.
 */
export function installFaults({ wasmMs = 0 } = {}) {
  let [now, calls, plan, current] = [0, 0];
  performance.now = () => (now += 1e-4);
  const faults = (globalThis.faults = {
    struck: 0,
    contexts: 0,
    /** While set, there is no new context or adapter of these back ends. */
    refused: [],
    /** How many more allocations fail. */
    shortages: 0,
    at: (count, act) => (plan = { due: calls + count, act }),
    every: (count, act) => (plan = { due: calls + count, act, count }),
    calm: () => (plan = undefined),
    lose() {
      faults.struck++;
      if (current instanceof GPUDevice) current.destroy();
      else current.getExtension('WEBGL_lose_context')?.loseContext();
    },
    loseAndRestore() {
      const extension = current.getExtension('WEBGL_lose_context');
      current.canvas.addEventListener('webglcontextlost', () => setTimeout(() => extension.restoreContext()));
      faults.lose();
    },
    /** WebGL's error flag, as after a draw that found no memory. */
    exhaust() {
      faults.struck++;
      current.pendingError = current.OUT_OF_MEMORY;
    },
  });
  const after = (prototype, name, act) => {
    const original = prototype[name];
    prototype[name] = function (...parameters) {
      const result = original.apply(this, parameters);
      return act(this, result, parameters) ?? result;
    };
  };
  const tick = () => {
    now++;
    if (++calls !== plan?.due) return;
    plan.due += plan.count;
    plan.act();
  };
  const isShort = () => faults.shortages > 0 && (faults.shortages--, ++faults.struck);

  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    after(prototype, 'drawArrays', (gl) => void ((current = gl), tick()));
    after(prototype, 'getParameter', (gl, _result, [name]) => (name === gl.RENDERER ? 'Test GPU' : undefined));
    after(prototype, 'getError', (gl) => [gl.pendingError, (gl.pendingError = undefined)][0]);
    after(prototype, 'createTexture', (gl) => void (isShort() && (gl.pendingError = gl.OUT_OF_MEMORY)));
  }
  for (const { prototype } of [OffscreenCanvas, globalThis.HTMLCanvasElement].filter(Boolean)) {
    const { getContext } = prototype;
    prototype.getContext = function (name, attributes) {
      if (faults.refused.includes(name === 'webgl' ? 'webgl1' : name)) return null;
      faults.contexts++;
      return getContext.call(this, name, attributes);
    };
  }

  const { requestAdapter } = GPU.prototype;
  GPU.prototype.requestAdapter = async function (options) {
    return faults.refused.includes('webgpu') ? null : requestAdapter.call(this, options);
  };
  Object.defineProperty(GPUAdapter.prototype, 'info', { get: () => ({ vendor: 'Test', isFallbackAdapter: false }) });
  after(GPUDevice.prototype, 'createCommandEncoder', (device) => void (current = device));
  after(GPUComputePassEncoder.prototype, 'dispatchWorkgroups', tick);
  // A buffer that found no room is invalid, as is one with no usage, and the error's scope is another.
  const { createBuffer, pushErrorScope, popErrorScope } = GPUDevice.prototype;
  const scopes = [];
  GPUDevice.prototype.pushErrorScope = function (kind) {
    scopes.push({ kind });
    pushErrorScope.call(this, kind);
  };
  GPUDevice.prototype.popErrorScope = function () {
    const [{ error }, real] = [scopes.pop(), popErrorScope.call(this)];
    return real.then((found) => error ?? found);
  };
  GPUDevice.prototype.createBuffer = function (descriptor) {
    if (!(descriptor.usage & GPUBufferUsage.STORAGE) || !isShort()) return createBuffer.call(this, descriptor);
    scopes.findLast(({ kind }) => kind === 'out-of-memory').error = new GPUOutOfMemoryError('no room');
    return createBuffer.call(this, { ...descriptor, usage: 0 });
  };

  // With a slow wasm, 'auto' moves to a GPU.
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...parameters) => {
    const loaded = await instantiate(...parameters);
    const exports = loaded.instance?.exports;
    const k0 = (...values) => ((now += wasmMs), exports.k0(...values));
    return exports?.k0 ? { ...loaded, instance: { exports: { ...exports, k0 } } } : loaded;
  };
}
