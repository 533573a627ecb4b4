// What the parts of a coordinator share: what is stored, who is there and what is happening, and ways to wait on them.

import type { CoreModule } from '../../base/core/module.js';
import { HomegradError } from '../../index.js';
import type { TestSet } from '../sites/index.js';
import type { CheckedTask, FederationStatus } from '../types.js';
import { throwIfAborted, mutex } from '../waiting.js';
import { type Exchange, Roster } from './roster.js';
import type { SharedModel } from './shared-model.js';
import { type Stored, writeStored } from './stored.js';
import type { CoordinatorOptions } from './types.js';

/** What a request waits for, and the words for it. */
export interface Shortage {
  waitingFor: NonNullable<FederationStatus['waitingFor']>;
  message: string;
}

export class State {
  readonly task: CheckedTask;
  readonly roster: Roster;
  /** Set once the sites have agreed. */
  model: SharedModel | undefined;
  phase: FederationStatus['phase'] = 'lobby';
  message = 'Waiting for participants to join.';
  waitingFor: FederationStatus['waitingFor'];
  /** Each is called after every change, and must be quick. */
  readonly watchers = new Set<() => void>();
  private exchanges = 0;
  private readonly exclusively = mutex();
  private nextSave: Promise<void> | undefined;

  constructor(
    readonly stored: Stored,
    readonly core: CoreModule<'federation'>,
    readonly options: CoordinatorOptions,
    readonly test: TestSet | undefined,
  ) {
    this.task = stored.task;
    this.roster = new Roster(stored.members);
    if (stored.stage !== 'lobby') this.announce('waiting', 'Waiting for the participants to return.');
  }

  /** The rounds that are finished. */
  get round(): number {
    return this.stored.history.length;
  }

  /** In seconds. A simulation has none, so that its result does not depend on the clock. */
  get deadline(): number {
    return this.options.simulated ? Infinity : this.task.deadline;
  }

  get hasEnded(): boolean {
    return this.phase === 'finished' || this.phase === 'stopped';
  }

  changed(): void {
    for (const watcher of this.watchers) watcher();
  }

  announce(phase: FederationStatus['phase'], message: string, waitingFor?: Shortage['waitingFor']): void {
    if (phase === this.phase && message === this.message) return;
    Object.assign(this, { phase, message, waitingFor });
    this.changed();
  }

  announceShortage({ message, waitingFor }: Shortage): void {
    this.announce('waiting', message, waitingFor);
  }

  /** Resolves with true once the condition holds, or with false when the time is up. */
  async until(condition: () => boolean, signal: AbortSignal, seconds = Infinity): Promise<boolean> {
    const isMet =
      signal.aborted ||
      condition() ||
      (await new Promise<boolean>((resolve) => {
        const end = (result: boolean): void => {
          clearTimeout(timer);
          this.watchers.delete(look);
          signal.removeEventListener('abort', look);
          resolve(result);
        };
        const look = (): void => {
          if (signal.aborted || condition()) end(true);
        };
        const timer = seconds < Infinity ? setTimeout(() => end(false), 1000 * seconds) : undefined;
        this.watchers.add(look);
        signal.addEventListener('abort', look);
      }));
    throwIfAborted(signal);
    return isMet;
  }

  /** Keeps a question open for as long as `run` takes. */
  async exchange<T>(handlers: Pick<Exchange, 'take' | 'greet'>, run: (exchange: Exchange) => Promise<T>): Promise<T> {
    const exchange: Exchange = {
      ...handlers,
      id: `${this.stored.life}.${++this.exchanges}`,
      waiting: new Set(),
      passed: new Set(),
    };
    this.roster.exchange = exchange;
    try {
      return await run(exchange);
    } finally {
      this.roster.exchange = undefined;
      this.changed();
    }
  }

  /** Resolves once everything that has changed so far is stored. Calls that wait for their turn share one write. */
  save(): Promise<void> {
    const { store } = this.options;
    if (!store) return Promise.resolve();
    return (this.nextSave ??= this.exclusively(async () => {
      this.nextSave = undefined;
      await store.save(await writeStored({ ...this.stored, members: this.roster.stored() }));
    }));
  }

  /** Resolves once no save is under way. */
  saved(): Promise<void> {
    return this.exclusively(() => Promise.resolve());
  }

  requireModel(): SharedModel {
    if (this.model) return this.model;
    throw new HomegradError(
      'busy',
      'there is no model until the sites have agreed on their data; start the federation',
    );
  }
}
