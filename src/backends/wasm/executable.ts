// A program on the wasm device: its instance, its arena, and one table of addresses and arguments per call.

import { HomegradError } from '../../base/errors.js';
import type { DeviceBuffer, Executable, Timing } from '../device.js';
import { boundBuffer, disposedError, itemAt } from '../layout.js';
import { type Block as CallBlock, blocksOf, findCall, type Performer, performStep } from '../loops.js';
import type { Call, Program, ProgramBuffer } from '../program.js';
import type { WasmBuffer } from './buffer.js';
import type { LazyThreadPool } from './lazy-pool.js';
import { ALIGNMENT, type Block, type Heap } from './heap.js';
import type { SharedCall, ParallelProgram } from './pool.js';
import { type BlockLoop, type KernelFunction, kernelsOf } from './kernels.js';
import { callsToShare, microsecondsOf } from './threads.js';

/** A kernel's call, or a loop of blocks, which runs as one. */
interface ReadyCall extends SharedCall {
  name: string;
}

/** A named buffer, and the words of the tables that hold its address. */
interface Binding {
  slot: ProgramBuffer;
  words: number[];
  buffer?: DeviceBuffer;
}

const WORD_BYTES = 4;

const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
const wordCount = (call: Call): number => call.inputs.length + call.outputs.length + call.arguments.length;

export class WasmExecutable implements Executable, Performer<ReadyCall> {
  /** The arena, each thread's scratch memory, then the tables. */
  private block: Block | undefined;
  private readonly scratch: number[];
  private readonly kernels: KernelFunction[];
  private readonly module: WebAssembly.Module;
  private parallel: ParallelProgram | undefined;
  /** The calls as the program lists them, and as a step makes them. */
  private readonly listed: CallBlock<ReadyCall>[];
  private readonly step: CallBlock<ReadyCall>[];
  private readonly loops: BlockLoop[] = [];
  /** The calls of a step that are worth sharing among threads. */
  private readonly shared: ReadonlySet<ReadyCall>;
  /** Whether the present step is shared among threads. */
  private shares = false;
  private readonly bindings: Binding[];

  constructor(
    private readonly heap: Heap,
    private readonly live: ReadonlySet<WasmBuffer>,
    program: Program,
    { module, instance }: WebAssembly.WebAssemblyInstantiatedSource,
    private readonly threadPool: LazyThreadPool,
  ) {
    this.module = module;
    const listed = program.calls.map(({ kernel }): ReadyCall => {
      const own = itemAt(program.kernels, kernel);
      return { name: own.name, kernel, table: 0, workItems: own.workItems, microseconds: microsecondsOf(own) };
    });
    this.listed = blocksOf(program, listed);
    this.step = this.listed.map((block) => (block.blocks > 1 ? this.asOneCall(block, program) : block));
    const shared = threadPool.threads > 1 ? callsToShare(this.step) : new Set<ReadyCall>();
    // A call of a loop runs by itself only to be timed, and is then shared if its loop is.
    for (const [index, { calls }] of this.step.entries()) {
      if (calls.every((call) => shared.has(call)))
        for (const call of itemAt(this.listed, index).calls) shared.add(call);
    }
    this.shared = shared;

    const threads = this.shared.size > 0 ? threadPool.threads : 1;
    const arenaBytes = aligned(program.arenaBytes);
    const scratchBytes = aligned(program.scratchBytes);
    const tableBytes = WORD_BYTES * program.calls.reduce((sum, call) => sum + wordCount(call), 0);
    this.block = heap.allocate(arenaBytes + threads * scratchBytes + tableBytes);
    const arena = this.block.address;
    const bindings = program.buffers.map((slot): Binding => ({ slot, words: [] }));
    const memory = new Uint32Array(heap.memory.buffer);
    this.scratch = Array.from({ length: threads }, (_, thread) => arena + arenaBytes + thread * scratchBytes);
    let word = (arena + arenaBytes + threads * scratchBytes) / WORD_BYTES;
    for (const [number, call] of program.calls.entries()) {
      itemAt(listed, number).table = word * WORD_BYTES;
      for (const index of [...call.inputs, ...call.outputs]) {
        const { slot, words } = itemAt(bindings, index);
        if (slot.name) words.push(word++);
        else memory[word++] = slot.blocks > 1 ? slot.offset : arena + slot.offset;
      }
      for (const argument of call.arguments) memory[word++] = argument;
    }
    this.kernels = kernelsOf(instance, this.loops);
    this.bindings = bindings.filter(({ words }) => words.length > 0);
  }

  run(buffers: ReadonlyMap<string, DeviceBuffer>, steps: number): void {
    this.prepare(buffers);
    const threading = this.parallel?.threading;
    for (let step = 0; step < steps; step++) {
      const start = threading ? performance.now() : 0;
      this.shares = threading?.shares ?? false;
      performStep(this.step, step, this);
      threading?.note(performance.now() - start);
    }
  }

  time(buffers: ReadonlyMap<string, DeviceBuffer>, index: number, times: number): Promise<Timing> {
    this.prepare(buffers);
    const { call, timeOf } = findCall(this.listed, index);
    // Not as adaptive threading says: it may be trying one thread, and the programs being compared each adapt on their own.
    this.shares = this.parallel !== undefined;
    const start = performance.now();
    for (let i = 0; i < times; i++) this.perform(call, 0, timeOf(i));
    return Promise.resolve({ milliseconds: performance.now() - start, method: 'sync' });
  }

  perform(call: ReadyCall, step: number, time: number): void {
    try {
      if (this.shares && this.shared.has(call)) this.parallel?.run(call, step, time);
      else itemAt(this.kernels, call.kernel)(call.table, step, 0, call.workItems, this.scratch[0] ?? 0, time);
    } catch (cause) {
      if (cause instanceof HomegradError) throw cause;
      throw new HomegradError('internal', `kernel ${call.name} stopped: ${String(cause)}`, { cause });
    }
  }

  flush(): void {
    // Nothing is ever queued.
  }

  dispose(): void {
    if (this.block) this.heap.free(this.block);
    this.block = undefined;
    this.parallel?.dispose();
  }

  private asOneCall(loop: CallBlock<ReadyCall>, program: Program): CallBlock<ReadyCall> {
    const { calls, trips, blocks } = loop;
    const call = {
      name: calls.map(({ name }) => name).join(', or '),
      kernel: program.kernels.length + this.loops.push(loop) - 1,
      table: 0,
      workItems: blocks,
      microseconds: trips * calls.reduce((sum, { microseconds }) => sum + microseconds, 0),
    };
    return { ...loop, trips: 1, calls: [call] };
  }

  private prepare(buffers: ReadonlyMap<string, DeviceBuffer>): void {
    if (!this.block) throw disposedError('program');
    this.bind(buffers);
    this.startParallelProgram();
  }

  /** The pool's code arrives after the run that asks for it, so starting threads never holds up a first step. */
  private startParallelProgram(): void {
    const { threadPool, module, loops, scratch } = this;
    if (this.parallel || scratch.length === 1) return;
    if (threadPool.pool)
      this.parallel = new threadPool.pool.ParallelProgram(
        { module, memory: this.heap.memory, loops, scratch },
        this.kernels,
      );
    else threadPool.start();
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
