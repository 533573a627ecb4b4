// One WebGL context: what it is, whether it can still be trusted, and a record of its state that saves redundant calls.

import { HomegradError } from '../../base/errors.js';
import { GpuRefusal, isSoftwareDriver } from '../refusal.js';

export type WebGlBackend = 'webgl1' | 'webgl2';

/** In texels. */
export interface Rectangle {
  left: number;
  bottom: number;
  width: number;
  height: number;
}

const ATTRIBUTES: WebGLContextAttributes = {
  alpha: false,
  antialias: false,
  depth: false,
  stencil: false,
  powerPreference: 'high-performance',
};

/** Covers the viewport with no seam, which two triangles would have. */
const TRIANGLE = [-1, -1, 3, -1, -1, 3];

/** Lost contexts that still have models. The browser may restore one, even when it will not make another. */
const awaitingRestoration = new Set<Context>();

/** What a Context has once its successor has the restored original, where the old objects would cause errors. */
const INERT = new Proxy({}, { get: () => () => null }) as WebGL2RenderingContext;

export class Context {
  /** The calls that both versions have. */
  gl: WebGLRenderingContext;
  /** The same context, if it is WebGL 2. */
  gl2: WebGL2RenderingContext | undefined;
  readonly renderer: string;
  readonly software: boolean;
  /** Sets the bound framebuffer's colour attachments; missing where there can be only one. */
  readonly drawBuffers: ((attachments: number[]) => void) | undefined;
  readonly parallelCompile: KHR_parallel_shader_compile | null;

  private failure: string | undefined;
  private isReleased = false;
  private program: WebGLProgram | null = null;
  private framebuffer: WebGLFramebuffer | null = null;
  private x = 0;
  private y = 0;
  private width = 0;
  private height = 0;
  private scissors = false;
  private activeUnit = 0;
  private readonly units: (WebGLTexture | null)[] = [];

  constructor(readonly backend: WebGlBackend) {
    const gl = Context.takeRestored(backend) ?? createContext(backend);
    if (!gl)
      throw new GpuRefusal(
        `there is no ${backend} context ${'WorkerGlobalScope' in globalThis ? 'in this worker' : 'here'}`,
      );
    this.gl = gl;
    this.gl2 = backend === 'webgl2' ? (gl as WebGL2RenderingContext) : undefined;
    this.renderer = rendererOf(gl);
    this.software = isSoftwareDriver(this.renderer);
    this.parallelCompile = gl.getExtension('KHR_parallel_shader_compile');
    const extension = this.gl2 ? null : gl.getExtension('WEBGL_draw_buffers');
    this.drawBuffers = this.gl2?.drawBuffers.bind(gl) ?? extension?.drawBuffersWEBGL.bind(extension);

    gl.canvas.addEventListener('webglcontextlost', this.onLoss, { once: true });
    gl.disable(gl.DITHER);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(TRIANGLE), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  }

  /** Once true, it stays true: a restored context has none of the old textures. */
  get lost(): boolean {
    if (this.gl.isContextLost()) this.failure ??= 'its context was lost';
    return this.failure !== undefined;
  }

  /** Does not stall. */
  requireAlive(): void {
    if (!this.lost) return;
    throw new HomegradError('deviceLost', `${this.backend} stopped because ${this.failure ?? ''}; try again`);
  }

  /** Stalls. A failed call throws nothing and writes nothing, so after any error no texture can be trusted. */
  requireNoError(): void {
    const error = this.takeError();
    if (error && !this.lost) {
      const outOfMemory = error === this.gl.OUT_OF_MEMORY;
      this.failure = outOfMemory ? 'the GPU ran out of memory' : `the driver reported error 0x${error.toString(16)}`;
    }
    this.requireAlive();
  }

  /** Stalls. Clears the error flags, and returns the first that was set, or zero. */
  takeError(): number {
    const first = this.gl.getError();
    // There is a flag for each of the six kinds of error.
    for (let flags = 1; first && flags < 6 && this.gl.getError(); flags++);
    return first;
  }

  limit(name: number): number {
    return this.gl.getParameter(name) as number;
  }

  useProgram(program: WebGLProgram | null): void {
    if (program !== this.program) this.gl.useProgram((this.program = program));
  }

  bindFramebuffer(framebuffer: WebGLFramebuffer): void {
    if (framebuffer !== this.framebuffer)
      this.gl.bindFramebuffer(this.gl.FRAMEBUFFER, (this.framebuffer = framebuffer));
  }

  setViewport(x: number, y: number, width: number, height: number): void {
    if (x !== this.x || y !== this.y || width !== this.width || height !== this.height) {
      this.gl.viewport((this.x = x), (this.y = y), (this.width = width), (this.height = height));
    }
  }

  /** The viewport alone picks the texels. The scissor tells a driver that works in tiles to load and store no others. */
  setScissor(region: Rectangle | undefined): void {
    const { gl } = this;
    if (region) gl.scissor(region.left, region.bottom, region.width, region.height);
    if (region && !this.scissors) gl.enable(gl.SCISSOR_TEST);
    if (!region && this.scissors) gl.disable(gl.SCISSOR_TEST);
    this.scissors = region !== undefined;
  }

  /** With no `unit`, it binds to the active one, as a change to the texture needs. */
  bindTexture(texture: WebGLTexture | null, unit = this.activeUnit): void {
    if (this.units[unit] === texture) return;
    if (unit !== this.activeUnit) this.gl.activeTexture(this.gl.TEXTURE0 + (this.activeUnit = unit));
    this.gl.bindTexture(this.gl.TEXTURE_2D, (this.units[unit] = texture));
  }

  /** Takes a texture off every unit. A draw into a texture that is also being sampled writes nothing. */
  unbindTexture(texture: WebGLTexture): void {
    for (let unit = 0; unit < this.units.length; unit++) if (this.units[unit] === texture) this.bindTexture(null, unit);
  }

  /** Gives the context back at once. A browser allows only a few, and evicts the oldest to make room. */
  release(): void {
    if (!this.gl.isContextLost()) this.gl.getExtension('WEBGL_lose_context')?.loseContext();
    this.failure ??= 'its last model was disposed of';
    this.isReleased = true;
    awaitingRestoration.delete(this);
  }

  private readonly onLoss = (event: Event): void => {
    this.failure ??= 'its context was lost';
    if (this.isReleased) return;
    // Without this, a browser never restores the context.
    event.preventDefault();
    awaitingRestoration.add(this);
    const giveBackIfUnwanted = (): void => {
      if (this.isReleased) this.release();
    };
    this.gl.canvas.addEventListener('webglcontextrestored', giveBackIfUnwanted, { once: true });
  };

  private static takeRestored(backend: WebGlBackend): WebGLRenderingContext | undefined {
    const old = [...awaitingRestoration].find((each) => each.backend === backend && !each.gl.isContextLost());
    if (!old) return undefined;
    const { gl } = old;
    awaitingRestoration.delete(old);
    [old.gl, old.gl2] = [INERT, old.gl2 && INERT];
    return gl;
  }
}

function createContext(backend: WebGlBackend): WebGLRenderingContext | null {
  const name = backend === 'webgl2' ? 'webgl2' : 'webgl';
  // Safari 16 has OffscreenCanvas but no WebGL on it, and some versions throw for a name that they do not know.
  const canvases = [() => new OffscreenCanvas(1, 1), () => document.createElement('canvas')];
  for (const createCanvas of canvases) {
    try {
      const gl = (createCanvas() as OffscreenCanvas).getContext(name as 'webgl', ATTRIBUTES);
      if (gl) return gl;
    } catch {
      // This thread has no such canvas.
    }
  }
  return null;
}

/** Firefox answers plainly and warns about the extension; Chromium and Safari answer only through it. */
function rendererOf(gl: WebGLRenderingContext): string {
  const plain = String(gl.getParameter(gl.RENDERER));
  const extension = /^(WebKit|Mozilla)/.test(plain) ? gl.getExtension('WEBGL_debug_renderer_info') : null;
  return extension ? String(gl.getParameter(extension.UNMASKED_RENDERER_WEBGL)) : plain;
}
