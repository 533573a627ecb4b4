// Finds out what a context can do by drawing and reading back, since drivers list features that do not work.

import { HomegradError } from '../../base/errors.js';
import { itemAt } from '../layout.js';
import type { BufferLayout, Target } from '../program.js';
import { GpuRefusal } from '../refusal.js';
import type { Context, WebGlBackend } from './context.js';
import { readNow } from './read.js';
import type { ShaderCache } from './shader.js';
import { Texture } from './texture.js';

const MAX_INPUTS = 32;
const MAX_OUTPUTS = 8;
/** Wide enough to show a gl_FragCoord that is only mediump, as WebGL 1 allows. */
const PROBE_WIDTH = 2048;
const FLOAT32_MANTISSA_BITS = 23;
const TOO_COARSE = 'would round away the updates to weights';
/** The same number in WebGL 2 and in WEBGL_draw_buffers, as is the next. */
const MAX_DRAW_BUFFERS = 0x8824;
const MAX_COLOR_ATTACHMENTS = 0x8cdf;

/** They show clamping, a half float's range, and a short mantissa from either end. */
const SAMPLES = new Float32Array([-3.5, 1e5, 1 + 2 ** -20, 2 ** 24 - 1]);
/** Exact as half floats under every `scaleOf`. They show clamping, the range from either end, and the last bit. */
const HALF_SAMPLES = new Float32Array([-3.5, 250, 1 + 2 ** -10, 2 ** -15]);

/** Throws a GpuRefusal if the context cannot compute in float32. */
export function probe(context: Context, shaders: ShaderCache): Target {
  const { gl, backend } = context;
  const refusal = (why: string, more = ''): GpuRefusal =>
    new GpuRefusal(`${backend} ${why} on ${context.renderer}${more}`);
  const noFloats = (why: string): GpuRefusal =>
    refusal(why, gl.getExtension('EXT_color_buffer_half_float') ? `, and half floats ${TOO_COARSE}` : '');

  if (context.gl2) {
    gl.getExtension('EXT_color_buffer_float');
  } else {
    if (!gl.getExtension('OES_texture_float')) throw noFloats('has no float textures');
    // Some drivers draw floats without listing this one, so the draw decides.
    gl.getExtension('WEBGL_color_buffer_float');
  }
  const precision = gl.getShaderPrecisionFormat(gl.FRAGMENT_SHADER, gl.HIGH_FLOAT)?.precision ?? 0;
  if (precision < FLOAT32_MANTISSA_BITS) {
    throw refusal(`has ${precision} bits of highp precision instead of 23`, `, and such floats ${TOO_COARSE}`);
  }

  const maxOutputs = countFloatTargets(context, shaders);
  if (maxOutputs === 0) throw noFloats('failed to draw to a float texture and read it back exactly');

  let side = Math.min(context.limit(gl.MAX_TEXTURE_SIZE), ...(gl.getParameter(gl.MAX_VIEWPORT_DIMS) as Int32Array));
  while (side > PROBE_WIDTH && !drawsFloats(context, shaders, 1, side)) side = Math.floor(side / 2);
  return {
    backend,
    maxInputs: Math.min(MAX_INPUTS, context.limit(gl.MAX_TEXTURE_IMAGE_UNITS)),
    maxOutputs,
    maxTextureSize: side,
    software: context.software,
  };
}

/** The float targets that one draw fills with exact values, or zero. Float textures must have been switched on. */
export function countFloatTargets(context: Context, shaders: ShaderCache): number {
  // The limits are promised only for 8-bit targets: a tiled GPU has room for fewer float ones.
  const listed = context.drawBuffers ? [MAX_DRAW_BUFFERS, MAX_COLOR_ATTACHMENTS].map((n) => context.limit(n)) : [1];
  let count = Math.min(MAX_OUTPUTS, ...listed);
  while (count > 0 && !drawsFloats(context, shaders, count, PROBE_WIDTH)) count = Math.floor(count / 2);
  return count;
}

/** Throws a GpuRefusal if a context that passed `probe` cannot draw into as many half-float targets, and sample them. */
export function probeHalves(context: Context, shaders: ShaderCache, { maxOutputs = 1 }: Target): void {
  const { gl, gl2, backend, renderer } = context;
  gl.getExtension('EXT_color_buffer_half_float');
  if ((gl2 ?? gl.getExtension('OES_texture_half_float')) && drawsHalves(context, shaders, maxOutputs)) return;
  throw new GpuRefusal(`${backend} failed to draw to a half-float texture on ${renderer}, which float16 needs`);
}

/** What target `index` is multiplied by: exact in float32, and different for each target. */
const scaleOf = (index: number): number => 2 ** (index + 1);

/** Whether one draw puts the right numbers in the last texel of each of `count` float targets. */
function drawsFloats(context: Context, shaders: ShaderCache, count: number, width: number): boolean {
  return passes(context, shaders, SAMPLES, (input, draw) =>
    draw(input, count, 'float32', width).every((target, index) => {
      const values = readNow(context, target).slice(-SAMPLES.length);
      return SAMPLES.every((sample, lane) => values[lane] === sample * scaleOf(index));
    }),
  );
}

/** A half-float target is never read back, so a second draw samples it, as a kernel would. */
function drawsHalves(context: Context, shaders: ShaderCache, count: number): boolean {
  return passes(context, shaders, HALF_SAMPLES, (input, draw) =>
    draw(input, count, 'float16', 1).every((target, index) => {
      const values = readNow(context, itemAt(draw(target, 1, 'float32', 1), 0));
      return HALF_SAMPLES.every((sample, lane) => values[lane] === sample * scaleOf(index) * scaleOf(0));
    }),
  );
}

/** Scales the one texel of `input` into the last texel of `count` new targets. */
type Draw = (input: Texture, count: number, type: BufferLayout['type'], width: number) => Texture[];

/** Runs a check on a texture of `samples`, and frees all that it made. A check that the driver refuses has failed. */
function passes(
  context: Context,
  shaders: ShaderCache,
  samples: Float32Array,
  check: (input: Texture, draw: Draw) => boolean,
): boolean {
  const { gl } = context;
  const textures: Texture[] = [];
  const sources: string[] = [];
  const newTexture = (type: BufferLayout['type'], width: number): Texture => {
    const texture = new Texture(context, { type, width, height: 1 });
    textures.push(texture);
    return texture;
  };
  const draw: Draw = (input, count, type, width) => {
    const source = probeSource(context.backend, count, width);
    const shader = shaders.acquire(source);
    sources.push(source);
    const targets = Array.from({ length: count }, () => newTexture(type, width));
    Texture.bindFramebuffer(targets);
    if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) throw new GpuRefusal('no such target');
    shader.finish('probe');
    context.useProgram(shader.program);
    shader.draw([input], targets);
    return targets;
  };
  try {
    const input = newTexture('float32', 1);
    input.upload(samples, 0);
    return check(input, draw);
  } catch (error) {
    if (error instanceof HomegradError) return false;
    throw error;
  } finally {
    for (const texture of textures) texture.dispose();
    for (const source of sources) shaders.release(source);
    context.takeError();
  }
}

function probeSource(backend: WebGlBackend, count: number, width: number): string {
  const modern = backend === 'webgl2';
  const indices = Array.from({ length: count }, (_, index) => index);
  const output = (index: number): string => (modern ? `out${index}` : `gl_FragData[${index}]`);
  return [
    ...(modern ? ['#version 300 es'] : count > 1 ? ['#extension GL_EXT_draw_buffers : require'] : []),
    'precision highp float;',
    'uniform highp sampler2D in0;',
    ...(modern ? indices.map((index) => `layout(location = ${index}) out vec4 ${output(index)};`) : []),
    'void main() {',
    `  vec4 value = ${modern ? 'texture' : 'texture2D'}(in0, vec2(0.5));`,
    '  vec2 centre = gl_FragCoord.xy;',
    `  value *= floor(centre.x) + 2.0 - ${width}.0;`,
    ...indices.map((index) => `  ${output(index)} = value * ${scaleOf(index)}.0;`),
    '}',
  ].join('\n');
}
