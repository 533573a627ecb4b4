// The worker's end of a call: finds the object, puts stand-ins for callbacks, signals and streams, and replies.

import { adoptCopies, freeCopy } from '../base/copies.js';
import { BUDGET_METHODS } from '../engine/arguments.js';
import { HomegradError } from '../base/errors.js';
import { buffersOf } from './pack.js';
import { APPENDED, type CallMessage, type ItemMessage, ROOT, type State, type ToPage } from './protocol.js';

type Method = (...parameters: unknown[]) => Promise<unknown>;

interface RunningCall {
  controller: AbortController;
  interrupted: boolean;
  /** Takes the answer to the one pull or ask that may be under way. */
  receive?: (item: ItemMessage) => void;
}

export class Server {
  private readonly objects = new Map<number, object>();
  private readonly running = new Map<number, RunningCall>();
  /** Each property as the page has it, with a list's length. */
  private readonly told = new WeakMap<object, Map<string, [unknown, number]>>();

  /** Each method of `root` makes an object, which lives until its `dispose` is called and shows its `properties`. */
  constructor(
    root: object,
    private readonly properties: readonly string[],
    private readonly post: (message: ToPage, transfer: ArrayBuffer[]) => void,
  ) {
    this.objects.set(ROOT, root);
  }

  async call(message: CallMessage): Promise<void> {
    const { id, method, copies } = message;
    adoptCopies(copies);
    const object = this.objects.get(message.object);
    try {
      if (!object) throw new HomegradError('disposed', `${method}: this model has been disposed of; create a new one`);
      if (method === 'dispose') this.objects.delete(message.object);
      this.running.set(id, this.fillSlots(message, object));
      const call = Reflect.get(object, method in object ? method : Symbol.for(method)) as Method;
      const value = await call.apply(object, message.arguments);
      if (message.object === ROOT) {
        this.objects.set(id, value as object);
        this.post({ type: 'result', id, value: undefined, state: this.stateOf(value as object) }, []);
      } else {
        this.post({ type: 'result', id, value, state: this.stateOf(object) }, [...buffersOf(value)]);
      }
    } catch (error) {
      const known = error instanceof HomegradError;
      const text = known ? error.message : `${method} failed in the worker: ${String(error)}`;
      this.post(
        { type: 'error', id, code: known ? error.code : 'internal', message: text, state: this.stateOf(object) },
        [],
      );
    } finally {
      this.running.delete(id);
      copies.forEach(freeCopy);
    }
  }

  abort(id: number): void {
    this.running.get(id)?.controller.abort();
  }

  ping(): void {
    this.post({ type: 'ready', lock: undefined }, []);
  }

  interrupt(id: number): void {
    const call = this.running.get(id);
    if (call) call.interrupted = true;
  }

  item(message: ItemMessage): void {
    this.running.get(message.id)?.receive?.(message);
  }

  private fillSlots({ id, slots }: CallMessage, object: object): RunningCall {
    const call: RunningCall = { controller: new AbortController(), interrupted: false };
    slots.forEach(({ kind, holder, key, aborted, limit }, slot) => {
      const callback = (...parameters: unknown[]): void => {
        if (call.interrupted) throw new HomegradError('aborted', 'a callback threw');
        this.post({ type: 'callback', id, slot, arguments: parameters, state: this.stateOf(object) }, []);
      };
      const pull = (open?: unknown[]): Promise<ItemMessage> => {
        this.post({ type: 'pull', id, slot, open, state: this.stateOf(object) }, []);
        return new Promise((resolve) => (call.receive = resolve));
      };
      const streams = (...parameters: unknown[]): AsyncIterable<unknown> => pullAll(pull, parameters);
      const ask = (method: string) => async (argument: unknown) => {
        this.post({ type: 'ask', id, slot, method, argument, state: this.stateOf(object) }, []);
        const { outcome, value } = await new Promise<ItemMessage>((resolve) => (call.receive = resolve));
        if (outcome === 'value') return value;
        throw new HomegradError(outcome === 'refused' ? 'budgetSpent' : 'aborted', String(value));
      };
      const budget = limit && { ...limit, ...Object.fromEntries(BUDGET_METHODS.map((name) => [name, ask(name)])) };
      holder[key] = { budget, callback, signal: call.controller.signal, streams, stream: streams() }[kind];
      if (aborted) call.controller.abort();
    });
    return call;
  }

  /** What the page has not been told yet. A property is replaced whole, unless it is a list that grows. */
  private stateOf(object: object | undefined): State {
    const changes: State = {};
    if (!object) return changes;
    const told = this.told.get(object) ?? new Map<string, [unknown, number]>();
    this.told.set(object, told);
    for (const name of this.properties) {
      const value: unknown = Reflect.get(object, name);
      const items: unknown[] = Array.isArray(value) ? value : [];
      const [before, length = 0] = told.get(name) ?? [];
      if (value !== before) changes[name] = value;
      else if (items.length > length) changes[APPENDED + name] = items.slice(length);
      told.set(name, [value, items.length]);
    }
    return changes;
  }
}

/** A stream of the page's. It asks for an item only when it is asked, so the page never runs ahead. */
async function* pullAll(pull: (open?: unknown[]) => Promise<ItemMessage>, open: unknown[]): AsyncGenerator {
  for (let item = await pull(open); item.outcome !== 'done'; item = await pull()) {
    if (item.outcome === 'threw') throw new HomegradError('aborted', 'a stream threw');
    yield item.value;
  }
}
