// What the compiler and an executor say to each other, as plain data. core/abi/program.cpp declares each field.
//
// A kernel's conventions depend on the back end.
//
// **wasm.** The module imports `env.memory` and exports kernel `i` as `k<i>(table, step, begin, end, scratch, time)`,
// which does work items `begin` to `end`. `table` is the address of 32-bit words: the addresses of the call's inputs, then of its
// outputs, then its arguments. Buffers start at multiples of 64, and memory goes on for 64 bytes after each.
// For a buffer with `blocks`, the word is its offset from `scratch`.
//
// **WebGL.** `source` is a fragment shader, drawn once over its outputs, which are equal in size, or over their `region`.
// It has samplers `in0`, `in1`, ..., and may have the float uniforms `stepIndex`, `time`, `arg0`, `arg1`, ..., `left` and
// `bottom` for the corner of the region and, in WebGL 1, `in<i>Height` for a growable input's allocated height. Output
// `i` is colour attachment `i`.
//
// **WebGPU.** `source` is a compute shader whose entry `main` has workgroups of 64. It does work item
// `id.x + id.y * 64 * 32768` if that is below `workItems`. In group 0, output `j` is a read_write storage buffer at
// binding `j`, and input `i` a read-only one at binding `outputs.length + i`, unless it is also an output: then that
// binding does not exist. A buffer is an `array<vec4f>`, or for uint8 an `array<u32>`. A kernel that uses the step or
// has arguments reads `[step, argument 0, argument 1, ...]` from a uniform at group 1, binding 0. A kernel in a loop
// reads the quotient and the remainder of the time by 256 from the uniforms at group 2, bindings 0 and 1.

export type { Call, Kernel, BufferLayout, Loop, Program, ProgramBuffer, Target } from '../base/core/commands.js';
