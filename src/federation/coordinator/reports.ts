// Tells listeners, organisers and participants how the federation stands, no more often than they can use it.

import type { DataWarning } from '../../data/index.js';
import type { Channel } from '../channel.js';
import { MAX_SECURE_MEMBERS } from '../secure/index.js';
import { ASK_FOR_PLAIN } from '../task.js';
import type { FederationStatus } from '../types.js';
import { notify } from '../waiting.js';
import { writeMessage } from '../wire.js';
import type { State } from './state.js';

const PAUSE_MILLISECONDS = 200;

function crowding({ task, roster, options }: State): DataWarning[] {
  const expected = Math.max(roster.members.length, Number(options.autoStart ?? 0));
  if (!task.secure || task.perRound !== undefined || expected <= MAX_SECURE_MEMBERS) return [];
  const problem = `a secure round takes at most ${MAX_SECURE_MEMBERS} participants, so each draws that many at random`;
  return [{ code: 'crowded', message: `${problem}; to have everyone in every round, ${ASK_FOR_PLAIN}` }];
}

const heldBack = ({ core, task: { secure }, roster }: State): DataWarning[] =>
  roster.members.flatMap(({ name, heldBack: units }) => {
    const why = units && core.call('explainHeldBack', { units, secure });
    return why ? { code: 'heldBack', subject: name, message: `${name} is held back: ${why}` } : [];
  });

export class Reports {
  readonly listeners = new Set<(status: FederationStatus) => void>();
  /** Whether an organiser has ever connected. */
  watched = false;
  /** With the number of records that each has. */
  private readonly organisers = new Map<Channel, number>();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private lastProgress = '';

  constructor(private readonly state: State) {
    state.watchers.add(this.schedule);
  }

  status(): FederationStatus {
    const { task, phase, message, waitingFor, round, roster, stored, model } = this.state;
    const participants = roster.summaries(model !== undefined);
    const warnings = [...(model?.warnings ?? []), ...crowding(this.state), ...heldBack(this.state)];
    const [hasModel, history] = [model?.isTrained ?? false, [...stored.history]];
    return {
      task,
      phase,
      message,
      ...(waitingFor && { waitingFor }),
      round,
      hasModel,
      participants,
      history,
      warnings,
    };
  }

  progress(): Uint8Array {
    const { phase, round, roster } = this.state;
    return writeMessage({ type: 'progress', phase, round, participants: roster.connected().length });
  }

  watch(channel: Channel): void {
    this.watched = true;
    this.organisers.set(channel, 0);
    this.tell(channel, this.status());
  }

  unwatch(channel: Channel): void {
    this.organisers.delete(channel);
  }

  /** Reports now. */
  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const progress = this.progress();
    if (progress.join() !== this.lastProgress) this.state.roster.broadcast(progress);
    this.lastProgress = progress.join();
    if (this.listeners.size + this.organisers.size === 0) return;
    const status = this.status();
    for (const channel of this.organisers.keys()) this.tell(channel, status);
    for (const listener of this.listeners) notify(listener, status);
  }

  close(): void {
    this.state.watchers.delete(this.schedule);
    clearTimeout(this.timer);
  }

  private readonly schedule = (): void => {
    this.timer ??= setTimeout(() => this.flush(), PAUSE_MILLISECONDS);
  };

  /** Of the records that an organiser has, only the last can change, when its score comes. */
  private tell(channel: Channel, status: FederationStatus): void {
    const kept = Math.max(0, (this.organisers.get(channel) ?? 0) - 1);
    channel.send(writeMessage({ type: 'status', status: { ...status, history: status.history.slice(kept) }, kept }));
    this.organisers.set(channel, status.history.length);
  }
}
