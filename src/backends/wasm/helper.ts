// A helper thread's script. It takes work items of whichever program is running, and sleeps when there are none.

import { nodeModule } from '../../base/core/node.js';
import { type KernelFunction, kernelsOf } from './kernels.js';
import { Control, type HelperMessage, type SharedProgram, spin, takeItems } from './work-stealing.js';

const programs = new Map<number, { program: SharedProgram; kernels: KernelFunction[] }>();
let place: { control: Int32Array; thread: number } | undefined;
let messagesRead = 0;

function receive(message: HelperMessage): void {
  messagesRead++;
  if ('control' in message) {
    place = message;
  } else if (message.program) {
    const { module, memory, loops } = message.program;
    const kernels = kernelsOf(new WebAssembly.Instance(module, { env: { memory } }), loops);
    programs.set(message.id, { program: message.program, kernels });
  } else {
    programs.delete(message.id);
  }
  if (place) help(place.control, place.thread);
}

/** Returns only when a message is on its way, which needs the event loop. */
function help(control: Int32Array, thread: number): void {
  for (;;) {
    const signal = Atomics.load(control, Control.signal);
    if (Atomics.load(control, Control.messages) > messagesRead) return;
    const running = programs.get(Atomics.load(control, Control.program));
    if (running && thread < running.program.scratch.length) {
      takeItems(running.program, running.kernels, thread);
      if (spin(control, Control.signal, signal)) continue;
    }
    Atomics.wait(control, Control.signal, signal);
  }
}

const parent = nodeModule('node:worker_threads')?.parentPort;
if (parent) {
  parent.on('message', receive);
} else {
  addEventListener('message', ({ data }: MessageEvent<HelperMessage>) => {
    receive(data);
  });
  // Without the message this thread is of no use. Throwing tells the pool.
  addEventListener('messageerror', () => {
    throw new Error('it could not be sent the kernels');
  });
}
