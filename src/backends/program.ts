// What the compiler and an executor say to each other, as plain data. core/compile/program.h is the other side.

/** What the compiler must know about a device. A limit that is left out takes the compiler's default. */
export interface Target {
  backend: 'wasm' | 'webgl1' | 'webgl2' | 'webgpu';
  /** The buffers that one kernel may read: texture units. WebGPU: storage bindings, its outputs included. */
  maxInputs?: number;
  /** The buffers that one kernel may write: float render targets. */
  maxOutputs?: number;
  /** WebGL: the side of the largest texture that can also be drawn to. */
  maxTextureSize?: number;
  maxBufferBytes?: number;
  /** A GPU: the operations and bytes that it is handed at once. */
  maxWork?: number;
  /** wasm: whether the engine has relaxed multiply-add. */
  relaxedSimd?: boolean;
  /** wasm: whether the kernels' memory is shared among threads. */
  sharedMemory?: boolean;
  /** Whether a GPU API is served by the CPU. */
  software?: boolean;
  /** A GPU: whether the temporaries that feed products are stored as half floats. */
  halfStorage?: boolean;
  /** A GPU: whether exp, or log, is written in base two, because the driver gets the plain one wrong. */
  exp2?: boolean;
  log2?: boolean;
}

/** How a tensor lies in a buffer: rows of `columns` elements, each padded with zeros to whole groups of four. */
export interface Layout {
  /** A kernel reads a uint8 as its value divided by 255, and never writes one. Only temporaries are float16. */
  type: 'float32' | 'float16' | 'uint8';
  rows: number;
  columns: number;
  /** WebGL: groups are RGBA texels, and fill a texture of this size line by line. */
  width: number;
  height: number;
  /** Whether `rows` is only a capacity. Such a buffer is allocated with the rows, and texture lines, that it needs. */
  growable: boolean;
  /** A tensor above a GPU's limit: its groups fill `count` buffers in turn, each with a group to a row. */
  pieces?: { count: number; layout: Layout };
}

export interface ProgramBuffer {
  /** The name under which the host binds it; empty for a temporary, which the executor allocates. */
  name: string;
  layout: Layout;
  /** wasm: a temporary's place in the arena, in bytes. On a GPU each temporary is a texture or buffer of its own. */
  offset: number;
  /** A named tensor that is in pieces is listed once for each. This says which. */
  piece?: number;
}

/**
 * A kernel's conventions depend on the back end.
 *
 * **wasm.** The module imports `env.memory` and exports kernel `i` as `k<i>(table, step, begin, end, scratch, time)`,
 * which does work items `begin` to `end`. `table` is the address of 32-bit words: the addresses of the call's inputs, then of its
 * outputs, then its arguments. Buffers start at multiples of 64, and memory goes on for 64 bytes after each.
 *
 * **WebGL.** `source` is a fragment shader, drawn once over its outputs, which are equal in size, or over their `region`.
 * It has samplers `in0`, `in1`, ..., and may have the float uniforms `stepIndex`, `time`, `arg0`, `arg1`, ..., `left` and
 * `bottom` for the corner of the region and, in WebGL 1, `in<i>Height` for a growable input's allocated height. Output
 * `i` is colour attachment `i`.
 *
 * **WebGPU.** `source` is a compute shader whose entry `main` has workgroups of 64. It does work item
 * `id.x + id.y * 64 * 32768` if that is below `workItems`. In group 0, output `j` is a read_write storage buffer at
 * binding `j`, and input `i` a read-only one at binding `outputs.length + i`, unless it is also an output: then that
 * binding does not exist. A buffer is an `array<vec4f>`, or for uint8 an `array<u32>`. A kernel that uses the step or
 * has arguments reads `[step, argument 0, argument 1, ...]` from a uniform at group 1, binding 0. A kernel in a loop
 * reads the quotient and the remainder of the time by 256 from the uniforms at group 2, bindings 0 and 1.
 */
export interface Kernel {
  name: string;
  /** Shader source. On wasm it is empty, unless a listing was asked for. */
  source: string;
  /** The number of independent pieces of work. */
  workItems: number;
  /** Whether it reads the index of the step within the run. */
  usesStep: boolean;
  flops: number;
  /** What one call reads and writes. */
  bytes: number;
  /** The same for kernels that do the same work on the same shapes. */
  key: string;
  /** Which of its `schedules` it was compiled with. */
  schedule: number;
  schedules: number;
  /** WebGL: the draws among which a call's texels are shared, with a flush after each. Default: 1. */
  slices?: number;
  /**
   * WebGL, for outputs that stack the steps of a loop: the size of what a call draws. Such rectangles fill the textures
   * line by line, and a call draws number `time % period`.
   */
  region?: { width: number; height: number; period: number };
}

/** One use of a kernel. A buffer among both inputs and outputs is updated in place: later calls read the new values. */
export interface Call {
  kernel: number;
  inputs: number[];
  outputs: number[];
  arguments: number[];
  /** In a training step: 0 for the forward pass, 1 for the backward pass and 2 for the update. */
  section: number;
  /** Whether so much is queued before it that the GPU should be handed that first. */
  flushesFirst?: boolean;
}

/** The calls from `firstCall` up to `endCall` are made `trips` times over. Each trip gives its kernels another time. */
export interface Loop {
  firstCall: number;
  endCall: number;
  firstTime: number;
  trips: number;
  /** What each trip adds to the time. */
  direction: 1 | -1;
  /** Whether the GPU is handed what is queued before the first trip, and after how many trips it is again. */
  flushesFirst: boolean;
  tripsPerFlush: number;
}

export interface Program {
  buffers: ProgramBuffer[];
  kernels: Kernel[];
  /** One step. */
  calls: Call[];
  /** In the order of their calls. They do not nest. */
  loops?: Loop[];
  /** wasm: the room that all temporaries need. */
  arenaBytes: number;
  /** wasm: the room at `scratch`, which a kernel uses within one call. */
  scratchBytes?: number;
  /** wasm: the module that holds the kernels. */
  module: Uint8Array<ArrayBuffer>;
}
