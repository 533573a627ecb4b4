// Answers a loop of short calls on the page's thread, from a copy of a model that is in the worker. A message there and
// back takes many times as long as such a call.

import { nextTask } from '../backends/tasks.js';
import { EXPORT_STATE, IMPORT_STATE } from '../base/handover-keys.js';
import { copyOutlined, hasForm, type Outline, outlineOf } from '../base/outline.js';
import type { Model, ModelSpec } from '../base/types/model.js';
import type { Handover } from '../engine/handover.js';
import type { LocalModel } from '../engine/model.js';
import type { Client, Handle } from './client.js';

/** A call is short if the worker answers within this time. */
const SHORT_MILLISECONDS = 4;
/** How long a loop of calls may hold the page before it lets input and frames in. */
const SLICE_MILLISECONDS = 8;
/** Calls that are made together run with no pause between them, so any beyond these go to the worker. */
const MOST_AT_ONCE = 4;
/** So many short calls in the worker take about as long as bringing the copy up to date. */
const CALLS_PER_UPDATE = 32;
/** So many show that there is a loop. */
const CALLS_BEFORE_COPY = 8;
/** The kinds of call to remember, as the engine's kept jobs do, and the most values in one. */
const MOST = { kinds: 8, values: 1 << 18 };
/** From so many values, new arrays cost more than keeping track of old ones. */
const LEAST_REUSED = 1024;
/** A page has room for few WebAssembly memories, and each copy takes two. */
const MOST_COPIES = 8;

type Method = keyof Model;
type Call = (...parameters: unknown[]) => Promise<unknown>;

const READERS: readonly Method[] = ['predict', 'evaluate', 'getGradients', 'getInputGradients', 'getWeights'];
/** What the copy can do as well as the model. */
const OF_COPY: readonly Method[] = [...READERS, 'learn', 'setWeights', 'setLearningRate'];
const CHANGE_NOTHING: readonly Method[] = [...READERS, 'summary', 'save'];

/** Calls that differ only in their values. */
interface Kind extends Outline {
  method: Method;
  isShort: boolean;
  /** Whether it was short at the copy's latest update, which then brought its program. */
  isOnPage: boolean;
  /** The arguments of an earlier call, which the copy is done with. */
  spare?: unknown;
}

let copies = 0;
/** When a copy first answered in the present task, and the start of a later task. */
let slice: { start: number; end: Promise<unknown> } | undefined;

export class PageCopy {
  private copy: LocalModel | undefined;
  /** Stands for the latest request for a copy. While it is set, no other is made, even if that one has failed. */
  private request: object | undefined;
  /** Which of the two has the model's latest state. */
  private latest: 'worker' | 'page' | 'both' = 'worker';
  private readonly kinds: Kind[] = [];
  private readonly programs = new Set<string>();
  /** The calls that have been made, those that the worker has yet to answer, and its short ones since the last update. */
  private readonly calls = { made: 0, waiting: 0, short: CALLS_PER_UPDATE - CALLS_BEFORE_COPY };
  /** How many calls the copy has yet to answer, and the last that it was given. */
  private readonly queue: { length: number; last?: Promise<unknown> } = { length: 0 };
  /** Settles once the worker has all that the copy has learnt. */
  private sent: Promise<unknown> | undefined;

  /** `open` makes a model in this thread, with the options of the worker's. */
  constructor(
    private readonly client: Client,
    private readonly handle: Handle,
    private readonly open: (spec: ModelSpec) => Promise<Model>,
  ) {}

  /** Makes any call of the model, wherever it belongs. */
  call(method: Method, parameters: unknown[]): Promise<unknown> {
    this.calls.made++;
    const { copy, queue } = this;
    const traits = method === 'setLearningRate' ? [{ learningRate: parameters[0] }] : parameters;
    let kind: Kind | undefined;
    for (const each of this.kinds) if (each.method === method && hasForm(traits, each.form)) kind = each;
    if (!kind && OF_COPY.includes(method)) this.addKind(method, traits);
    if (!copy || !kind?.isOnPage || this.latest === 'worker' || queue.length === MOST_AT_ONCE || this.client.failure) {
      return this.callWorker(method, parameters, kind);
    }
    if (!READERS.includes(method)) this.latest = 'page';
    // As with the worker, the caller may change its arrays at once.
    const given = copyOutlined(parameters, kind.spare);
    kind.spare = undefined;
    queue.length++;
    queue.last = Reflect.apply(Reflect.get(copy, method) as Call, copy, given);
    return this.answer(queue.last, kind, given);
  }

  /** An answer from the page comes within the task, so a loop that awaits nothing else would never leave it. */
  private async answer(work: Promise<unknown>, kind: Kind, given: unknown): Promise<unknown> {
    const now = performance.now();
    const { start, end } = (slice ??= { start: now, end: nextTask().then(() => (slice = undefined)) });
    try {
      return await work;
    } finally {
      this.queue.length--;
      if (kind.values >= LEAST_REUSED) kind.spare = given;
      if (now - start >= SLICE_MILLISECONDS) await end;
    }
  }

  private async callWorker(method: Method, parameters: unknown[], kind: Kind | undefined): Promise<unknown> {
    const { client, handle, calls } = this;
    if (this.latest === 'page' && method !== 'dispose') this.updateWorker();
    if (!CHANGE_NOTHING.includes(method)) this.latest = 'worker';
    // The copy was made from the spec, which has the layers' flags.
    if (method === 'dispose' || method === 'setTrainable') this.close();
    const start = performance.now();
    calls.waiting++;
    const result = await client.call(handle, method, parameters, this.sent).finally(() => calls.waiting--);
    if (kind) kind.isShort = performance.now() - start < SHORT_MILLISECONDS;
    if (kind?.isShort && ++calls.short >= CALLS_PER_UPDATE && calls.waiting === 0) await this.updateCopy();
    return result;
  }

  private addKind(method: Method, traits: unknown[]): void {
    const outline = outlineOf(traits);
    if (!outline || outline.values > MOST.values) return;
    if (this.kinds.push({ ...outline, method, isShort: false, isOnPage: false }) > MOST.kinds) this.kinds.shift();
  }

  private updateWorker(): void {
    const { client, handle } = this;
    this.latest = 'both';
    const handover = this.copy?.[EXPORT_STATE]();
    this.sent = Promise.all([handover, this.sent])
      .then(([state]) => client.call(handle, 'importState', [state]))
      .catch((error: unknown) => {
        // The calls that were waiting fail, and the copy keeps what it has learnt for the next try.
        this.sent = undefined;
        if (this.copy) this.latest = 'page';
        throw error;
      });
  }

  /** A loop that awaits each call stands still meanwhile. If another call comes all the same, the update is dropped. */
  private async updateCopy(): Promise<void> {
    const { client, handle, calls, copy } = this;
    calls.short = 0;
    if (handle.state['backend'] !== 'wasm' || this.latest === 'page') return;
    if (!copy && (this.request || copies === MOST_COPIES)) return;
    const { made } = calls;
    const asked = client.call(handle, 'exportState', [[...this.programs]], this.sent);
    const handover = (await asked.catch(() => undefined)) as Handover | undefined;
    if (calls.made !== made) return;
    if (!handover) {
      this.close();
      this.request = {};
    } else if (copy) {
      await copy[IMPORT_STATE](handover);
      for (const key of handover.programs.keys()) this.programs.add(key);
      if (calls.made !== made) return;
      for (const kind of this.kinds) kind.isOnPage = kind.isShort;
      this.latest = 'both';
    } else {
      void this.openCopy(handover.spec);
    }
  }

  /** It may have to fetch the engine, so no call waits for it. */
  private async openCopy(spec: ModelSpec): Promise<void> {
    const request = (this.request = {});
    copies++;
    const copy = await this.open(spec).catch(() => undefined);
    if (copy && request === this.request) {
      this.copy = copy as LocalModel;
      this.calls.short = CALLS_PER_UPDATE;
    } else {
      copies--;
      await copy?.dispose();
    }
  }

  private close(): void {
    const { copy } = this;
    [this.copy, this.request, this.latest] = [undefined, undefined, 'worker'];
    this.programs.clear();
    if (!copy) return;
    copies--;
    // Disposing of it at once would reject the calls that are waiting for their turns.
    void Promise.allSettled([this.sent, this.queue.last]).then(() => copy.dispose());
  }
}
