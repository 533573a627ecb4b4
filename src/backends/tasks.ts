// Ways to wait for the event loop that keep their pace in a hidden tab, where timers slow down and frames stop.

let channel: MessageChannel | undefined;
const waiting: (() => void)[] = [];

/** Resolves in a later task, so that messages, input and fences get their turn. */
export function nextTask(): Promise<void> {
  // An open MessageChannel would keep a Node process alive.
  const { setImmediate } = globalThis as { setImmediate?: (task: () => void) => unknown };
  if (setImmediate) return new Promise((resolve) => setImmediate(resolve));
  return new Promise((resolve) => {
    if (!channel) {
      channel = new MessageChannel();
      channel.port1.onmessage = () => waiting.shift()?.();
    }
    waiting.push(resolve);
    channel.port2.postMessage(0);
  });
}

const EAGER_MILLISECONDS = 1;

/** Resolves once `ready` returns true. A long wait sleeps between tries: a software driver needs the CPU. */
export async function until(ready: () => boolean): Promise<void> {
  const start = performance.now();
  while (!ready()) {
    const timersAreSlow = typeof document !== 'undefined' && document.hidden;
    if (!timersAreSlow && performance.now() - start > EAGER_MILLISECONDS) {
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
    // Passing through a message also keeps the timers from counting as nested, which would clamp them to 4 ms.
    await nextTask();
  }
}
