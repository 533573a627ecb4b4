// A program on the wasm device: its instance, its arena, and one table of addresses and arguments per call.

import { HomegradError } from '../../errors.js';
import type { DeviceBuffer, Executable } from '../device.js';
import { boundBuffer, disposedError, itemAt } from '../layout.js';
import type { Call, Program, ProgramBuffer } from '../program.js';
import type { WasmBuffer } from './buffer.js';
import type { Block, Heap } from './heap.js';

type KernelFunction = (table: number, step: number, begin: number, end: number, scratch: number) => void;

interface ReadyCall {
  name: string;
  kernel: KernelFunction;
  table: number;
  workItems: number;
}

/** A named buffer, and the words of the tables that hold its address. */
interface Binding {
  slot: ProgramBuffer;
  words: number[];
  buffer?: DeviceBuffer;
}

const WORD_BYTES = 4;

const wordCount = (call: Call): number => call.inputs.length + call.outputs.length + call.arguments.length;

export class WasmExecutable implements Executable {
  /** The arena, the scratch memory, then the tables. */
  private block: Block | undefined;
  private readonly scratch: number;
  private readonly calls: ReadyCall[];
  private readonly bindings: Binding[];

  constructor(
    private readonly heap: Heap,
    private readonly live: ReadonlySet<WasmBuffer>,
    program: Program,
    instance: WebAssembly.Instance,
  ) {
    const arenaBytes = Math.ceil(program.arenaBytes / WORD_BYTES) * WORD_BYTES;
    const scratchBytes = program.scratchBytes ?? 0;
    const tableBytes = WORD_BYTES * program.calls.reduce((sum, call) => sum + wordCount(call), 0);
    this.block = heap.allocate(arenaBytes + scratchBytes + tableBytes);
    const arena = this.block.address;
    const bindings = program.buffers.map((slot): Binding => ({ slot, words: [] }));
    const memory = new Uint32Array(heap.memory.buffer);
    this.scratch = arena + arenaBytes;
    let word = (this.scratch + scratchBytes) / WORD_BYTES;
    this.calls = program.calls.map((call) => {
      const table = word * WORD_BYTES;
      for (const index of [...call.inputs, ...call.outputs]) {
        const { slot, words } = itemAt(bindings, index);
        if (slot.name) words.push(word++);
        else memory[word++] = arena + slot.offset;
      }
      for (const argument of call.arguments) memory[word++] = argument;
      const { name, workItems } = itemAt(program.kernels, call.kernel);
      return { name, kernel: instance.exports[`k${call.kernel}`] as KernelFunction, table, workItems };
    });
    this.bindings = bindings.filter(({ words }) => words.length > 0);
  }

  run(buffers: ReadonlyMap<string, DeviceBuffer>, steps: number): void {
    if (!this.block) throw disposedError('program');
    this.bind(buffers);
    let call: ReadyCall | undefined;
    try {
      for (let step = 0; step < steps; step++) {
        for (call of this.calls) call.kernel(call.table, step, 0, call.workItems, this.scratch);
      }
    } catch (cause) {
      throw new HomegradError('internal', `kernel ${call?.name ?? ''} stopped: ${String(cause)}`, { cause });
    }
  }

  dispose(): void {
    if (this.block) this.heap.free(this.block);
    this.block = undefined;
  }

  /** Patches the tables for the buffers that differ from the last run's. */
  private bind(buffers: ReadonlyMap<string, DeviceBuffer>): void {
    for (const binding of this.bindings) {
      const buffer = boundBuffer(binding.slot, buffers, this.live);
      if (buffer === binding.buffer) continue;
      binding.buffer = buffer;
      const memory = new Uint32Array(this.heap.memory.buffer);
      for (const word of binding.words) memory[word] = buffer.block.address;
    }
  }
}
