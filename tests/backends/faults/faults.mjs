// The faults of real devices, made by patching the browser's API.

/** Runs in a page or a worker, and applies each named fault. */
export function inject(names) {
  const WEBGL = [WebGLRenderingContext, WebGL2RenderingContext];
  const wrap = (classes, name, replacement) => {
    for (const { prototype } of classes) {
      const original = prototype[name];
      prototype[name] = function (...parameters) {
        return replacement.call(this, original.bind(this), ...parameters);
      };
    }
  };
  const rewrite = (change) => {
    wrap(WEBGL, 'shaderSource', (real, shader, source) => real(shader, change(source)));
    wrap([GPUDevice], 'createShaderModule', (real, options) => real({ ...options, code: change(options.code) }));
  };
  const swap = (pattern, replacement) => rewrite((source) => source.replace(pattern, replacement));
  const hide = (pattern) => wrap(WEBGL, 'getExtension', (real, name) => (pattern.test(name) ? null : real(name)));
  const refuse = (pattern) =>
    wrap([OffscreenCanvas, globalThis.HTMLCanvasElement].filter(Boolean), 'getContext', (real, name, options) =>
      pattern.test(name) ? null : real(name, options),
    );
  /** Calls `note(texture, isFloat, width)` as each texture gets its storage, which fails if that gives true. */
  const onStorage = (note) => {
    const bound = (gl) => gl.getParameter(gl.TEXTURE_BINDING_2D);
    wrap([WebGL2RenderingContext], 'texStorage2D', function (real, target, levels, format, width, height) {
      const refused = note(bound(this), format === this.RGBA32F, width);
      real(target, levels, format, refused ? -1 : width, height);
    });
    wrap([WebGLRenderingContext], 'texImage2D', function (real, target, level, format, width, ...rest) {
      real(target, level, format, note(bound(this), rest[3] === this.FLOAT, width) ? -1 : width, ...rest);
    });
  };

  const faults = {
    noWebGpu: () => delete Object.getPrototypeOf(navigator).gpu,
    noWebGl2: () => refuse(/webgl2/),
    noWebGl: () => refuse(/webgl/),
    noOffscreenCanvas: () => delete globalThis.OffscreenCanvas,
    noWorkers: () => delete globalThis.Worker,
    noSimd: () => (WebAssembly.validate = () => false),
    noFloats: () => hide(/float/),
    noDrawBuffers: () => hide(/draw_buffers/),
    // Many phones sample float32 textures, and draw only to half floats.
    halfTargetsOnly() {
      const floats = new WeakSet();
      onStorage((texture, isFloat) => void (isFloat && floats.add(texture)));
      wrap(WEBGL, 'framebufferTexture2D', (real, target, attachment, kind, texture, level) =>
        real(target, attachment, kind, floats.has(texture) ? null : texture, level),
      );
    },
    // Mesa computes mediump in half floats, as phones do.
    falseHighp: () => swap(/\bhighp\b/g, 'mediump'),
    mediumpOnly() {
      faults.falseHighp();
      wrap(WEBGL, 'getShaderPrecisionFormat', () => ({ precision: 10 }));
    },
    falseTextureSize: () => onStorage((_texture, _isFloat, width) => width > 2048),
    twoTargets: () => wrap([WebGL2RenderingContext], 'drawBuffers', (real, list) => real(list.slice(0, 2))),
    wrongExp: () => swap(/\bexp\(/g, 'sqrt('),
    coarseExp: () => swap(/\bexp\(/g, '1.001 * exp('),
    wrongExp2: () => swap(/\bexp2\(/g, 'sqrt('),
    wrongLog: () => swap(/\blog\(/g, 'sqrt('),
    wrongLog2: () => swap(/\blog2\(/g, 'sqrt('),
    wrongTanh: () => swap(/\btanh\(/g, 'sqrt('),
  };
  for (const name of names) faults[name]();
}
