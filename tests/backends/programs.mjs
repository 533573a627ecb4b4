// Small hand-written programs, so that the executors are tested apart from the compiler. It works in Node and in a page.

/** Rows of two groups in a texture three wide, so that rows begin and end in mid-line. */
const WIDTH = 3;
const FIXED = { type: 'float32', rows: 3, columns: 5, width: WIDTH, height: 2, growable: false };
const GROUPS = 6;

const KERNELS = [
  {
    name: 'accumulate',
    outputs: ['here(in0) + here(in1) * (arg0 + stepIndex)'],
    wgsl: ['$0[i] + $1[i] * f32(p.x + p.y)'],
  },
  { name: 'exchange', outputs: ['here(in1)', 'here(in0) + here(in1)'], wgsl: ['$1[i]', '$0[i] + $1[i]'] },
  {
    name: 'bytes',
    outputs: ['floor(255.0 * group(arg0 + floor(gl_FragCoord.y) * 3.0 + floor(gl_FragCoord.x)) + 0.5)'],
    wgsl: ['round(255.0 * unpack4x8unorm($0[i + u32(p.y)]))'],
  },
];

function shader(backend, outputs) {
  const modern = backend === 'webgl2';
  const output = (index) => (modern ? `out${index}` : `gl_FragData[${index}]`);
  return `${modern ? '#version 300 es' : outputs.length > 1 ? '#extension GL_EXT_draw_buffers : require' : ''}
    precision highp float;
    uniform highp sampler2D in0, in1;
    uniform float arg0, stepIndex, in0Height;
    ${modern ? outputs.map((_, index) => `layout(location = ${index}) out vec4 ${output(index)};`).join('\n') : ''}
    vec4 here(highp sampler2D from) { return ${modern ? 'texture' : 'texture2D'}(from, gl_FragCoord.xy / vec2(3, 2)); }
    vec4 group(float index) {
      float y = floor((index + 0.5) / 3.0);
      vec2 place = vec2(index - y * 3.0, y);
      return ${modern ? 'texelFetch(in0, ivec2(place), 0)' : 'texture2D(in0, (place + 0.5) / vec2(3, in0Height))'};
    }
    void main() { ${outputs.map((value, index) => `${output(index)} = ${value};`).join(' ')} }`;
}

/** A compute shader belongs to one call, since its bindings depend on which inputs are also outputs. */
function computeShader([kernel, inputs, outputs]) {
  const binding = (input, i) => (outputs.includes(input) ? outputs.indexOf(input) : outputs.length + i);
  const declare = (index, access, name) =>
    `@group(0) @binding(${index}) var<storage, ${access}> b${index}: array<${name === 'pixels' ? 'u32' : 'vec4f'}>;`;
  const values = KERNELS.find(({ name }) => name === kernel).wgsl.map((value) =>
    value.replace(/\$(\d)/g, (_, i) => `b${binding(inputs[i], Number(i))}`),
  );
  return `${outputs.map((name, j) => declare(j, 'read_write', name)).join('\n')}
    ${inputs.map((name, i) => (outputs.includes(name) ? '' : declare(binding(name, i), 'read', name))).join('\n')}
    @group(1) @binding(0) var<uniform> p: vec4i;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      let i = id.x + id.y * 64u * 32768u;
      if (i >= arrayLength(&b0)) { return; }
      ${values.map((value, j) => `let v${j} = ${value};`).join(' ')}
      ${values.map((_, j) => `b${j}[i] = v${j};`).join(' ')}
    }`;
}

/** Tools for one device. `wasmModule` is kernels.wat, assembled. */
export function toolsFor(device, wasmModule) {
  const { backend, maxOutputs = Infinity } = device.target;
  const forDevice = (layout) => (backend.startsWith('webgl') ? layout : { ...layout, width: 0, height: 0 });
  const fixed = forDevice(FIXED);
  const growable = (type, columns = 5) =>
    forDevice({ type, rows: 3000, columns, width: WIDTH, height: 2000, growable: true });

  /** Calls are `[kernel, inputs, outputs, arguments]`. "pixels" is growable, and names like "t0" are temporaries. */
  function program(...calls) {
    const names = [...new Set(calls.flatMap(([, inputs, outputs]) => [...inputs, ...outputs]))];
    const indices = (list) => list.map((name) => names.indexOf(name));
    const sources =
      backend === 'webgpu'
        ? calls.map((call) => [call[0], computeShader(call)])
        : KERNELS.map(({ name, outputs }) => [
            name,
            backend === 'wasm' ? '' : shader(backend, outputs.slice(0, maxOutputs)),
          ]);
    return {
      buffers: names.map((name, index) => ({
        name: /^t\d/.test(name) ? '' : name,
        layout: name === 'pixels' ? growable('uint8') : fixed,
        offset: 128 * index,
        blocks: 1,
        shard: 0,
      })),
      kernels: sources.map(([name, source]) => ({
        name,
        source,
        workItems: GROUPS,
        usesStep: name === 'accumulate',
        flops: 0,
        slices: 1,
      })),
      calls: calls.map(([kernel, inputs, outputs, extra = []], index) => ({
        kernel: backend === 'webgpu' ? index : KERNELS.findIndex(({ name }) => name === kernel),
        inputs: indices(inputs),
        outputs: indices(outputs),
        arguments: extra,
        flushesFirst: false,
      })),
      loops: [],
      arenaBytes: 128 * names.length,
      scratchBytes: 0,
      module: new Uint8Array(wasmModule),
    };
  }

  /** A fixed buffer that holds `scale` times 1 to 15. */
  function ramp(scale = 1) {
    const buffer = device.allocate(fixed);
    buffer.write(Float32Array.from({ length: 15 }, (_, index) => scale * (index + 1)));
    return buffer;
  }

  return {
    device,
    fixed,
    growable,
    program,
    ramp,
    bind: (buffers) => new Map(Object.entries(buffers)),
    values: async (buffer) => [...(await buffer.read())],
    codeOf: (action) =>
      (async () => action())().then(
        () => 'no error',
        (error) => error.code ?? String(error),
      ),
  };
}
