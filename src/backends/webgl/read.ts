// Brings a float texture's values back to the CPU.

import { LANES } from '../layout.js';
import { until } from '../tasks.js';
import type { Context } from './context.js';
import { Texture } from './texture.js';

/** Blocks until the GPU has done all its work. WebGL 1 has no other way. */
export function readNow({ gl }: Context, texture: Texture): Float32Array {
  const texels = new Float32Array(texture.width * texture.height * LANES);
  Texture.bindFramebuffer([texture]);
  gl.readPixels(0, 0, texture.width, texture.height, gl.RGBA, gl.FLOAT, texels);
  return texels;
}

/** The texels as they are after the work queued so far, whatever is queued while the caller waits. */
export async function readTexture(context: Context, texture: Texture): Promise<Float32Array> {
  context.requireAlive();
  // A fence keeps a page responsive, but is noticed milliseconds late, with the GPU idle. A worker can afford to block.
  const gl2 = typeof document === 'undefined' ? undefined : context.gl2;
  const texels = gl2 ? await readBehindFence(context, gl2, texture) : readNow(context, texture);
  // A lost context reads as zeros.
  context.requireNoError();
  return texels;
}

async function readBehindFence(context: Context, gl: WebGL2RenderingContext, texture: Texture): Promise<Float32Array> {
  const texels = new Float32Array(texture.width * texture.height * LANES);
  const staging = gl.createBuffer();
  Texture.bindFramebuffer([texture]);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, staging);
  gl.bufferData(gl.PIXEL_PACK_BUFFER, texels.byteLength, gl.STREAM_READ);
  gl.readPixels(0, 0, texture.width, texture.height, gl.RGBA, gl.FLOAT, 0);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();

  await until(() => !fence || context.lost || gl.clientWaitSync(fence, 0, 0) !== gl.TIMEOUT_EXPIRED);

  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, staging);
  gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, texels);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
  gl.deleteSync(fence);
  gl.deleteBuffer(staging);
  return texels;
}
