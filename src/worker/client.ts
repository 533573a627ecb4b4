// The page's end of a call: sends it, serves its callbacks, signals and streams, and settles it even if the worker dies.

import { closeStream, openStream, type StreamIterator } from '../base/stream.js';
import { HomegradError } from '../base/errors.js';
import { packArguments } from './pack.js';
import {
  applyChanges,
  type AskMessage,
  type PullMessage,
  ROOT,
  type State,
  type ToPage,
  type ToWorker,
} from './protocol.js';

/** An object in the worker, and the latest copy of its properties. */
export interface Handle {
  readonly id: number;
  readonly state: State;
}

interface PendingCall {
  object: Handle;
  /** The callbacks, signals, streams and budgets, by slot. */
  kept: unknown[];
  signals: AbortSignal[];
  /** The stream that the worker is reading. */
  stream?: StreamIterator;
  /** What a callback or a stream threw. The call rejects with it once the worker has stopped working on it. */
  thrown?: { error: unknown };
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** The seconds of silence after which a worker counts as dead. A slow driver can block a live one for many. */
const MOST_SILENT_SECONDS = 60;

export class Client {
  /** Why the worker is gone, once it is. */
  failure: string | undefined;
  /** Whether its script has run. */
  hasStarted = false;
  private readonly worker: Worker;
  private readonly pending = new Map<number, PendingCall>();
  private lastId = ROOT;
  /** Without a lock to watch, the worker is asked for a sign of life while calls wait for it. */
  private readonly pulse = {
    isNeeded: true,
    silentSeconds: 0,
    timer: undefined as ReturnType<typeof setInterval> | undefined,
  };

  constructor({ worker }: { worker: Worker }) {
    this.worker = worker;
    worker.onmessage = ({ data }: MessageEvent<ToPage>) => {
      this.pulse.silentSeconds = 0;
      this.hasStarted = true;
      this.receive(data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop(event.message || 'it failed');
    };
    worker.onmessageerror = () => {
      this.stop('its reply could not be read');
    };
  }

  /** Calls a function of the worker that makes an object. */
  async create(method: string, parameters: unknown[]): Promise<Handle> {
    const handle = { id: ++this.lastId, state: {} };
    await this.send(handle.id, { id: ROOT, state: handle.state }, method, parameters);
    return handle;
  }

  /** The arguments are copied at once, and sent once `after` has resolved. */
  call(object: Handle, method: string, parameters: unknown[], after?: Promise<unknown>): Promise<unknown> {
    return this.send(++this.lastId, object, method, parameters, after);
  }

  /** Ends the worker, and rejects every call that is waiting for it. */
  stop(reason: string): void {
    this.failure ??= reason;
    this.worker.terminate();
    for (const call of this.pending.values()) call.reject(this.lostError());
    this.pending.clear();
  }

  private async send(
    id: number,
    object: Handle,
    method: string,
    parameters: unknown[],
    after?: Promise<unknown>,
  ): Promise<unknown> {
    const { kept, transfer, ...packed } = packArguments(parameters);
    if (after) await after;
    if (this.failure) throw this.lostError();
    try {
      this.post({ type: 'call', id, object: object.id, method, ...packed, copies: transfer }, transfer);
    } catch (cause) {
      const cure = 'pass plain objects, arrays and typed arrays';
      throw new HomegradError('invalidOption', `an argument cannot go to the worker (${String(cause)}); ${cure}`, {
        cause,
      });
    }
    const signals = kept.filter((_, slot) => packed.slots[slot]?.kind === 'signal') as AbortSignal[];
    const abort = (): void => {
      this.post({ type: 'abort', id });
    };
    for (const signal of signals) signal.addEventListener('abort', abort);
    if (after && signals.some(({ aborted }) => aborted)) abort();
    let call: PendingCall | undefined;
    try {
      return await new Promise((resolve, reject) => {
        this.pending.set(id, (call = { object, kept, signals, resolve, reject }));
        this.watchPulse();
      });
    } finally {
      this.watchPulse();
      closeStream(call?.stream);
      for (const signal of signals) signal.removeEventListener('abort', abort);
    }
  }

  private watchLock(lock: string): void {
    const ended = (): void => {
      this.stop('the browser ended it');
    };
    this.pulse.isNeeded = false;
    this.watchPulse();
    navigator.locks.request(lock, ended).catch(() => {
      this.pulse.isNeeded = true;
      this.watchPulse();
    });
  }

  /** It counts ticks and not time, so that a tab that was frozen or a machine that slept loses no worker. */
  private watchPulse(): void {
    const { pulse } = this;
    if (this.pending.size === 0 || !pulse.isNeeded) {
      clearInterval(pulse.timer);
      pulse.timer = undefined;
    } else {
      pulse.timer ??= setInterval(() => {
        if (++pulse.silentSeconds < MOST_SILENT_SECONDS) this.post({ type: 'ping', id: ROOT });
        else this.stop(`it gave no sign of life for ${MOST_SILENT_SECONDS} seconds`);
      }, 1000);
    }
  }

  private receive(message: ToPage): void {
    if (message.type === 'ready') {
      if (message.lock) this.watchLock(message.lock);
      return;
    }
    const call = this.pending.get(message.id);
    if (!call) return;
    applyChanges(call.object.state, message.state);
    if (message.type === 'callback') {
      this.callBack(message.id, call, message.slot, message.arguments);
      return;
    }
    if (message.type === 'pull') {
      void this.feed(call, message);
      return;
    }
    if (message.type === 'ask') {
      void this.answer(call, message);
      return;
    }
    this.pending.delete(message.id);
    const aborted = call.signals.find((signal) => signal.aborted);
    if (call.thrown) {
      call.reject(call.thrown.error);
    } else if (message.type === 'error') {
      const options = aborted && message.code === 'aborted' ? { cause: aborted.reason as unknown } : undefined;
      call.reject(new HomegradError(message.code, message.message, options));
    } else if (aborted) {
      // The abort and the result crossed. To the caller the abort came first, so that is what counts.
      const text = 'the call was aborted; the model keeps the finished steps';
      call.reject(new HomegradError('aborted', text, { cause: aborted.reason }));
    } else {
      call.resolve(message.value);
    }
  }

  private callBack(id: number, call: PendingCall, slot: number, parameters: unknown[]): void {
    if (call.thrown) return;
    try {
      (call.kept[slot] as (...parameters: unknown[]) => void)(...parameters);
    } catch (error) {
      call.thrown = { error };
      this.post({ type: 'interrupt', id });
    }
  }

  private async feed(call: PendingCall, { id, slot, open }: PullMessage): Promise<void> {
    try {
      if (open) call.stream = openStream(call.kept[slot], open);
      const item = await call.stream?.next();
      if (!item || item.done) call.stream = undefined;
      const { arguments: values, transfer } = packArguments(call.stream ? [{ value: item?.value }] : []);
      this.post({ type: 'item', id, outcome: call.stream ? 'value' : 'done', ...(values[0] as object) }, transfer);
    } catch (error) {
      call.thrown ??= { error };
      this.post({ type: 'item', id, outcome: 'threw' });
    }
  }

  private async answer(call: PendingCall, { id, slot, method, argument }: AskMessage): Promise<void> {
    try {
      const budget = call.kept[slot] as Record<string, (argument: unknown) => Promise<number>>;
      this.post({ type: 'item', id, outcome: 'value', value: await budget[method]?.(argument) });
    } catch (error) {
      const isSpent = error instanceof HomegradError && error.code === 'budgetSpent';
      if (!isSpent) call.thrown ??= { error };
      this.post({ type: 'item', id, outcome: isSpent ? 'refused' : 'threw', value: isSpent && error.message });
    }
  }

  private post(message: ToWorker, transfer: ArrayBuffer[] = []): void {
    this.worker.postMessage(message, transfer);
  }

  private lostError(): HomegradError {
    const cure = 'create the model again, or load a saved copy';
    return new HomegradError('deviceLost', `homegrad's worker stopped because ${this.failure ?? ''}; ${cure}`);
  }
}
