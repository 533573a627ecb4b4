// Writes an open project. All that waits goes in one transaction, so a stored state never names a file that is missing.
// What cannot be written stays in memory, where reads and the export find it, and goes with the next write.

import { computed, type Signal, signal } from '@preact/signals';
import { HomegradError } from 'homegrad';

import { type Claim, type Contents, readContents, readFile, write } from './database.js';
import { bounded, type History, type Step, stepsOf } from './history.js';

interface Snapshot {
  name: string;
  state: object;
  history: History;
}

type Live = { [Key in keyof Snapshot]: Signal<Snapshot[Key]> };

/** So that it comes back from storage exactly as it would from a project file. */
const throughJson = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;

const removalOf = (names: string[]): Map<string, undefined> => new Map(names.map((name) => [name, undefined]));

export class Saver {
  /** Why the latest changes are not in storage. */
  readonly failure = signal<unknown>(undefined);
  readonly isWriting = computed(() => this.writes.value > 0);

  private readonly writes = signal(0);
  private saved: Snapshot;
  /** The files to write, and without a blob those to delete. */
  private readonly waiting = new Map<string, { blob?: Blob }>();
  /** The files that the stored state or its history names. Each is deleted when neither does any more. */
  private named: Set<string>;
  private readonly sizes: Map<string, number>;
  private readonly footprints = new WeakMap<Step, { files: string[]; bytes: number }>();
  private queue: Promise<unknown> = Promise.resolve();
  private next: Promise<void> | undefined;
  /** A write of files that has not begun, and the `queue` that ends with it. */
  private lastPut: { files: Map<string, Blob>; written: Promise<void>; queue: Promise<unknown> } | undefined;
  private isClosed = false;

  constructor(
    private readonly claim: Claim,
    private readonly live: Live,
    private readonly filesOf: (state: object) => string[],
  ) {
    this.saved = this.snapshot();
    this.named = this.namesIn(this.saved);
    this.sizes = new Map(claim.replaced);
  }

  get hasChanged(): boolean {
    const [now, { name, state, history }] = [this.snapshot(), this.saved];
    return now.name !== name || now.state !== state || now.history !== history || this.waiting.size > 0;
  }

  /** Changes made while it waits for its turn go with it. It never rejects: see `failure`. */
  save = (): Promise<void> => {
    if (this.isClosed) return Promise.resolve();
    return (this.next ??= this.store(async () => {
      this.next = undefined;
      try {
        if (this.hasChanged) await this.flush();
        this.failure.value = undefined;
      } catch (error) {
        this.failure.value = error;
      }
    }));
  };

  setFile(name: string, blob?: Blob): Promise<void> {
    this.waiting.set(name, { blob });
    return this.save();
  }

  /** Files that are put one after another, before the first one's turn, share its transaction and its failure. */
  putFile(name: string, blob: Blob): Promise<void> {
    if (this.lastPut?.queue !== this.queue || this.isClosed) {
      const [files, earlier] = [new Map<string, Blob>(), new Map(this.waiting)];
      const written = this.store(async () => {
        if (this.lastPut?.files === files) this.lastPut = undefined;
        await write(this.claim, { files });
        for (const put of files.keys()) if (this.waiting.get(put) === earlier.get(put)) this.waiting.delete(put);
      });
      this.lastPut = { files, written, queue: this.queue };
    }
    this.lastPut.files.set(name, blob);
    return this.lastPut.written;
  }

  getFile(name: string): Promise<Blob | undefined> {
    return this.inTurn(() => this.read(name));
  }

  /** Deletes the stored files that nothing names, as a reload leaves them between a file's write and the state's. */
  sweep(): Promise<void> {
    const strays = this.claim.files.filter((name) => !this.named.has(name));
    return strays.length > 0 ? this.store(() => write(this.claim, { files: removalOf(strays) })) : Promise.resolve();
  }

  /** Erases the stored history, and what the stored state loses by `prune`. It only deletes, so a full disk allows it. */
  erase(prune: (state: object) => object): Promise<void> {
    return this.store(async () => {
      const wanted = new Set([...this.filesOf(prune(this.saved.state)), ...this.namesIn(this.snapshot())]);
      const files = removalOf([...this.named].filter((name) => !wanted.has(name)));
      await write(this.claim, { files, history: null });
    });
  }

  /** The project as it is in this tab, without what only its history holds. */
  contents(): Promise<Contents> {
    return this.inTurn(async () => {
      const { kind, files } = await readContents(this.claim.entry.id, 'with history');
      const now = this.snapshot();
      const present = new Set(this.filesOf(now.state));
      for (const [name, { blob }] of this.waiting) {
        if (blob) files.set(name, blob);
        else files.delete(name);
      }
      for (const name of [...this.named, ...this.namesIn(now)]) if (!present.has(name)) files.delete(name);
      return { kind, name: now.name, state: now.state, files };
    });
  }

  /** Resolves when no write is under way, after one more try at what has failed. */
  async settle(): Promise<void> {
    if (this.hasChanged) void this.save();
    while (this.isWriting.peek()) await this.queue;
  }

  async close(): Promise<void> {
    await this.settle();
    this.isClosed = true;
  }

  private snapshot(): Snapshot {
    const { name, state, history } = this.live;
    return { name: name.peek(), state: state.peek(), history: history.peek() };
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private store(work: () => Promise<void>): Promise<void> {
    if (this.isClosed) return Promise.reject(new HomegradError('aborted', 'the project has been closed'));
    this.writes.value = this.writes.peek() + 1;
    return this.inTurn(() => work().finally(() => this.writes.value--));
  }

  private async read(name: string): Promise<Blob | undefined> {
    return this.waiting.has(name) ? this.waiting.get(name)?.blob : readFile(this.claim.entry.id, name);
  }

  private footprintOf(step: Step): { files: string[]; bytes: number } {
    const known = this.footprints.get(step) ?? {
      files: this.filesOf(step.values),
      bytes: JSON.stringify(step).length,
    };
    this.footprints.set(step, known);
    return known;
  }

  private namesIn({ state, history }: Snapshot): Set<string> {
    const names = new Set(this.filesOf(state));
    for (const step of stepsOf(history)) for (const name of this.footprintOf(step).files) names.add(name);
    return names;
  }

  private async trim({ state, history }: Snapshot): Promise<History> {
    const counted = new Set(this.filesOf(state));
    const kept = await bounded(history, async (step) => {
      let { bytes } = this.footprintOf(step);
      for (const name of this.footprintOf(step).files) {
        if (counted.has(name)) continue;
        counted.add(name);
        if (!this.sizes.has(name)) this.sizes.set(name, (await this.read(name))?.size ?? 0);
        bytes += this.sizes.get(name) ?? 0;
      }
      return bytes;
    });
    // A change that came meanwhile is trimmed by its own write.
    if (kept.undo.length === history.undo.length || this.live.history.peek() !== history) return history;
    return (this.live.history.value = kept);
  }

  private async flush(): Promise<void> {
    const [now, waiting] = [this.snapshot(), new Map(this.waiting)];
    now.history = await this.trim(now);
    const [named, present] = [this.namesIn(now), new Set(this.filesOf(now.state))];
    const stored = new Set(stepsOf(this.saved.history));
    const replaced = [...named].filter((name) => !present.has(name));
    await write(this.claim, {
      name: now.name,
      state: now.state === this.saved.state ? undefined : throughJson(now.state),
      files: new Map([
        ...removalOf([...this.named].filter((name) => !named.has(name))),
        ...Array.from(waiting, ([name, { blob }]) => [name, blob] as const),
      ]),
      history: {
        undo: now.history.undo.map(({ id }) => id),
        redo: now.history.redo.map(({ id }) => id),
        replaced: replaced.map((name) => [name, this.sizes.get(name) ?? 0]),
      },
      steps: throughJson(stepsOf(now.history).filter((step) => !stored.has(step))),
    });
    [this.saved, this.named] = [now, named];
    for (const [name, item] of waiting) if (this.waiting.get(name) === item) this.waiting.delete(name);
  }
}
