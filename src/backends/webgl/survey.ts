// Tests a context's features one by one, for a report. The probe asks only whether they all work together.
// Each answer comes back through an 8-bit target, which every device has, so one missing feature hides no other.

import type { BackendReport } from '../../base/types/device.js';
import { HomegradError } from '../../base/errors.js';
import { LANES } from '../layout.js';
import type { BufferLayout } from '../program.js';
import { GpuRefusal } from '../refusal.js';
import { Context, type WebGlBackend } from './context.js';
import { countFloatTargets } from './probe.js';
import { ShaderCache } from './shader.js';
import { Texture } from './texture.js';

const EXTENSIONS = [
  'OES_texture_float',
  'OES_texture_half_float',
  'EXT_color_buffer_float',
  'WEBGL_color_buffer_float',
  'EXT_color_buffer_half_float',
];

/** They show clamping, the range, and the last bits of the mantissa. */
const SAMPLES = { float32: [-3.5, 1e5, 1 + 2 ** -20, 2 ** 24 - 1], float16: [-3.5, 250, 1 + 2 ** -10, 2 ** -14] };

/** `one` is a uniform, so the shader's compiler cannot work this out in a precision of its own. */
const COUNT_BITS = `float bits = 0.0;
  float bit = one;
  for (int i = 0; i < 23; i++) {
    bit *= 0.5;
    if (bit > 0.0 && fract(one + bit) == bit) bits += 1.0;
  }
  result = vec4(bits / 255.0);`;

/** Works on a context of its own, which takes all that was made with it. Throws a GpuRefusal if there is none. */
export function surveyWebGl(backend: WebGlBackend): Pick<BackendReport, 'device' | 'software' | 'features'> {
  const context = new Context(backend);
  try {
    for (const name of EXTENSIONS) context.gl.getExtension(name);
    const survey = new Survey(context);
    const features = {
      floatSampling: survey.samplesFloats(),
      floatTargets: survey.keeps('float32'),
      halfFloatTargets: survey.keeps('float16'),
      highpBits: survey.byteOf(COUNT_BITS),
      renderTargets: countFloatTargets(context, survey.shaders),
    };
    context.requireAlive();
    return { device: context.renderer, software: context.software, features };
  } finally {
    context.release();
  }
}

class Survey {
  readonly shaders: ShaderCache;

  constructor(private readonly context: Context) {
    this.shaders = new ShaderCache(context);
  }

  samplesFloats(): boolean {
    return this.holds(SAMPLES.float32, () => {
      const texture = this.newTexel('float32');
      texture.upload(new Float32Array(SAMPLES.float32), 0);
      return texture;
    });
  }

  keeps(type: keyof typeof SAMPLES): boolean {
    return this.holds(SAMPLES[type], () => this.draw(`result = one * ${vectorOf(SAMPLES[type])};`, type));
  }

  /** The first channel of what `body` draws, or zero if the driver refuses any of it. */
  byteOf(body: string, makeInput?: () => Texture): number {
    const { gl } = this.context;
    const texel = new Uint8Array(LANES);
    try {
      this.draw(body, 'uint8', makeInput?.());
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, texel);
    } catch (error) {
      if (!(error instanceof HomegradError)) throw error;
    }
    return this.context.takeError() ? 0 : (texel[0] ?? 0);
  }

  private holds(values: number[], makeTexture: () => Texture): boolean {
    // Equality alone would pass where both sides were rounded alike.
    const body = `vec4 value = fetch(in0, vec2(0.5));
  result = vec4(value == ${vectorOf(values)} && value.z > one ? 1.0 : 0.0);`;
    return this.byteOf(body, makeTexture) === 255;
  }

  private newTexel(type: BufferLayout['type']): Texture {
    return new Texture(this.context, { type, width: 1, height: 1 });
  }

  private draw(body: string, type: BufferLayout['type'], input?: Texture): Texture {
    const { context } = this;
    const { gl } = context;
    const target = this.newTexel(type);
    Texture.bindFramebuffer([target]);
    if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) throw new GpuRefusal('no such target');
    const shader = this.shaders.acquire(sourceOf(context.backend, body));
    shader.finish('survey');
    context.useProgram(shader.program);
    shader.uniforms.get('one')?.set(1);
    shader.draw(input ? [input] : [], [target]);
    return target;
  }
}

const vectorOf = (values: number[]): string => `vec4(${values.map((value) => value.toExponential()).join(', ')})`;

/** WebGL 1 need not have highp at all. */
function sourceOf(backend: WebGlBackend, body: string): string {
  const dialect =
    backend === 'webgl2'
      ? '#version 300 es\n#define fetch texture\nout highp vec4 result;'
      : '#define fetch texture2D\n#define result gl_FragColor';
  return `${dialect}
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
precision highp sampler2D;
#else
precision mediump float;
precision mediump sampler2D;
#endif
uniform sampler2D in0;
uniform float one;
void main() {
  ${body}
}`;
}
