// RGBA textures, and the framebuffers that draw into them.

import { ELEMENT_BYTES, itemAt, LANES, noRoom } from '../layout.js';
import type { BufferLayout } from '../program.js';
import type { Context } from './context.js';

interface Framebuffer {
  handle: WebGLFramebuffer;
  targets: readonly Texture[];
}

/** WebGL 1's; WebGL 2 has another number for it. */
const HALF_FLOAT_OES = 0x8d61;

export type TextureShape = Pick<BufferLayout, 'type' | 'width' | 'height'>;

export class Texture {
  readonly handle: WebGLTexture;
  readonly width: number;
  readonly height: number;
  private readonly elementType: number;
  /** Each framebuffer that this is attached to. They are kept, because changing attachments is slow. */
  private framebuffers: Framebuffer[] = [];

  /** A texture of zeros. It stalls, to learn whether the driver had room. */
  constructor(
    private readonly context: Context,
    { type, width, height }: TextureShape,
  ) {
    const { gl, gl2 } = context;
    context.requireNoError();
    this.width = width;
    this.height = height;
    this.elementType = { float32: gl.FLOAT, float16: HALF_FLOAT_OES, uint8: gl.UNSIGNED_BYTE }[type];
    this.handle = gl.createTexture();
    context.bindTexture(this.handle);
    // With the default filter and wrap, a texture with no mipmaps reads as black.
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    if (gl2) {
      const format = { float32: gl2.RGBA32F, float16: gl2.RGBA16F, uint8: gl2.RGBA8 }[type];
      gl2.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
    } else {
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, this.elementType, null);
    }
    if (context.takeError()) {
      this.dispose();
      context.requireAlive();
      throw noRoom(width * height * LANES * ELEMENT_BYTES[type], 'the GPU');
    }
  }

  /** Writes texels in line order from `first` on: the rest of a line, whole lines, then the start of a line. */
  upload(texels: Float32Array | Uint8Array, first: number): void {
    const { gl } = this.context;
    this.context.bindTexture(this.handle);
    const end = first + texels.length / LANES;
    for (let next = first; next < end;) {
      const x = next % this.width;
      const width = Math.min(this.width - x, end - next);
      const height = width === this.width ? Math.floor((end - next) / width) : 1;
      const part = texels.subarray((next - first) * LANES, (next - first + width * height) * LANES);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, x, (next - x) / this.width, width, height, gl.RGBA, this.elementType, part);
      next += width * height;
    }
  }

  /** Binds the framebuffer whose colour attachments are `targets`, making it on first use. */
  static bindFramebuffer(targets: readonly Texture[]): void {
    const first = itemAt(targets, 0);
    for (const framebuffer of first.framebuffers) {
      if (sameTextures(framebuffer.targets, targets)) {
        first.context.bindFramebuffer(framebuffer.handle);
        return;
      }
    }
    const { gl, drawBuffers } = first.context;
    const framebuffer = { handle: gl.createFramebuffer(), targets: [...targets] };
    first.context.bindFramebuffer(framebuffer.handle);
    targets.forEach((target, index) => {
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + index, gl.TEXTURE_2D, target.handle, 0);
      target.framebuffers.push(framebuffer);
    });
    if (targets.length > 1) drawBuffers?.(targets.map((_, index) => gl.COLOR_ATTACHMENT0 + index));
  }

  dispose(): void {
    const { gl } = this.context;
    for (const framebuffer of this.framebuffers) {
      gl.deleteFramebuffer(framebuffer.handle);
      for (const target of framebuffer.targets) {
        target.framebuffers = target.framebuffers.filter((other) => other !== framebuffer);
      }
    }
    this.context.unbindTexture(this.handle);
    gl.deleteTexture(this.handle);
  }
}

function sameTextures(a: readonly Texture[], b: readonly Texture[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
