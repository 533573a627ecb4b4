// Makes a page's GPU claim small limits, and counts what is asked of it. It runs in a page.

/** Also refuses a larger texture or binding, as such a device would. */
export function limitGpu({ side, bindingBytes }) {
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const { getParameter } = prototype;
    prototype.getParameter = function (name) {
      return name === this.MAX_TEXTURE_SIZE ? side : getParameter.call(this, name);
    };
    for (const method of ['texImage2D', 'texStorage2D'].filter((name) => prototype[name])) {
      const original = prototype[method];
      prototype[method] = function (...parameters) {
        const [width, height] = parameters.slice(3);
        // The probe draws one line of 2048 texels, which every real device has room for.
        if (Math.max(width, height) > side && (width !== 2048 || height !== 1))
          throw new Error(`a texture is above ${side} a side`);
        return original.apply(this, parameters);
      };
    }
  }
  if (!bindingBytes) return;
  Object.defineProperty(GPUSupportedLimits.prototype, 'maxStorageBufferBindingSize', { get: () => bindingBytes });
}

/** Trains, predicts, saves and loads, and gives what the losses and the two models' predictions were. */
export async function exercise(spec, data, fit, backend) {
  const { createModel, loadModel } = await import('/dist/index.js');
  const options = { backend, seed: 1, worker: false, tune: false };
  const model = await createModel(spec, options);
  const { history } = await model.fit(data, fit);
  const size = data.x.data.length / data.x.shape[0];
  const x = { shape: [4, ...spec.input], data: data.x.data.slice(0, 4 * size) };
  const predictions = [...(await model.predict(x)).data];
  const file = await model.save();
  await model.dispose();
  const copy = await loadModel(file, { ...options, backend: 'wasm' });
  const reloaded = [...(await copy.predict(x)).data];
  await copy.dispose();
  return { losses: history.map(({ loss }) => loss), predictions, reloaded };
}
