// Fragment shaders: compiled side by side, shared by every program on a context, and drawn over their targets.

import { HomegradError } from '../../base/errors.js';
import { itemAt } from '../layout.js';
import { nextTask, until } from '../tasks.js';
import type { Context, Rectangle } from './context.js';
import { Texture } from './texture.js';

const VERTEX_MAIN = 'vec2 corner;\nvoid main() { gl_Position = vec4(corner, 0.0, 1.0); }';
const VERTEX_SOURCES = { webgl1: `attribute ${VERTEX_MAIN}`, webgl2: `#version 300 es\nin ${VERTEX_MAIN}` };

/** A float uniform that remembers its value. */
export class Uniform {
  private value = 0;

  constructor(
    private readonly gl: WebGLRenderingContext,
    private readonly location: WebGLUniformLocation,
  ) {}

  /** Its shader must be in use. */
  set(value: number): void {
    if (value !== this.value) this.gl.uniform1f(this.location, (this.value = value));
  }
}

export class Shader {
  readonly program: WebGLProgram;
  /** The float uniforms that the driver kept, by name. `finish` fills it in. */
  readonly uniforms = new Map<string, Uniform>();
  private readonly fragment: WebGLShader;
  private finished = false;

  /** Starts the compiler and does not wait for it. */
  constructor(
    private readonly context: Context,
    vertex: WebGLShader,
    source: string,
  ) {
    const { gl } = context;
    this.fragment = compile(context, gl.FRAGMENT_SHADER, source);
    this.program = gl.createProgram();
    gl.attachShader(this.program, vertex);
    gl.attachShader(this.program, this.fragment);
    gl.bindAttribLocation(this.program, 0, 'corner');
    gl.linkProgram(this.program);
  }

  /** Waits for the compiler, without blocking where the driver allows it. */
  async ready(name: string): Promise<void> {
    if (this.finished) return;
    const { gl, parallelCompile } = this.context;
    if (parallelCompile) {
      const status = parallelCompile.COMPLETION_STATUS_KHR;
      await until(() => this.context.lost || gl.getProgramParameter(this.program, status) !== false);
    } else {
      await nextTask();
    }
    this.finish(name);
  }

  /** Blocks until the shader is linked. Then it points sampler `in<i>` at unit `i`, and finds the other uniforms. */
  finish(name: string): void {
    if (this.finished) return;
    const { gl } = this.context;
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      this.context.requireAlive();
      const log = `${gl.getShaderInfoLog(this.fragment) ?? ''}${gl.getProgramInfoLog(this.program) ?? ''}`.trim();
      throw new HomegradError('internal', `the driver refused kernel ${name}; try backend 'wasm'. It said: ${log}`);
    }
    this.context.useProgram(this.program);
    const count = gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS) as number;
    for (let index = 0; index < count; index++) {
      const info = gl.getActiveUniform(this.program, index);
      const location = info && gl.getUniformLocation(this.program, info.name);
      if (!location) continue;
      if (info.type === gl.SAMPLER_2D) gl.uniform1i(location, Number(info.name.slice('in'.length)));
      else this.uniforms.set(info.name, new Uniform(gl, location));
    }
    this.finished = true;
  }

  /**
   * Runs the shader, which must be in use, once for every texel of `targets`, or of a `region` of them. The GPU is handed
   * each slice apart.
   */
  draw(inputs: readonly Texture[], targets: readonly Texture[], slices = 1, region?: Rectangle): void {
    const { context } = this;
    for (let unit = 0; unit < inputs.length; unit++) context.bindTexture(itemAt(inputs, unit).handle, unit);
    for (const target of targets) context.unbindTexture(target.handle);
    Texture.bindFramebuffer(targets);
    const { width, height } = region ?? itemAt(targets, 0);
    const left = region?.left ?? 0;
    const bottom = region?.bottom ?? 0;
    context.setScissor(region);
    // Bands of lines, or where there are too few lines for that, parts of one.
    const lines = Math.max(1, Math.floor(height / slices));
    const columns = Math.ceil(width / Math.ceil(slices / height));
    for (let y = 0; y < height; y += lines) {
      for (let x = 0; x < width; x += columns) {
        context.setViewport(left + x, bottom + y, Math.min(columns, width - x), Math.min(lines, height - y));
        context.gl.drawArrays(context.gl.TRIANGLES, 0, 3);
        if (slices > 1) context.gl.flush();
      }
    }
  }

  dispose(): void {
    // A program that is in use would outlive its deletion.
    this.context.useProgram(null);
    this.context.gl.deleteProgram(this.program);
    this.context.gl.deleteShader(this.fragment);
  }
}

/** Keeps one shader per source for as long as anything uses it. */
export class ShaderCache {
  private readonly vertex: WebGLShader;
  private readonly entries = new Map<string, { shader: Shader; users: number }>();

  constructor(private readonly context: Context) {
    this.vertex = compile(context, context.gl.VERTEX_SHADER, VERTEX_SOURCES[context.backend]);
  }

  acquire(source: string): Shader {
    const entry = this.entries.get(source) ?? { shader: new Shader(this.context, this.vertex, source), users: 0 };
    this.entries.set(source, entry);
    entry.users++;
    return entry.shader;
  }

  release(source: string): void {
    const entry = this.entries.get(source);
    if (!entry || --entry.users > 0) return;
    this.entries.delete(source);
    entry.shader.dispose();
  }
}

function compile(context: Context, type: number, source: string): WebGLShader {
  const shader = context.gl.createShader(type);
  context.requireAlive();
  if (!shader) throw new HomegradError('internal', "the driver made no shader; try backend 'wasm'");
  context.gl.shaderSource(shader, source);
  context.gl.compileShader(shader);
  return shader;
}
