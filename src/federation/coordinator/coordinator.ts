// A federation's coordinator. It has no sockets or files, so the server and the simulator run this same class.

import { loadCore } from '../../base/core/load.js';
import type { DataModel } from '../../data/index.js';
import { type FloatTensor, HomegradError, type Tensor } from '../../index.js';
import type { Channel } from '../channel.js';
import { sameSecret } from '../secrets.js';
import { MIN_SECURE_MEMBERS } from '../secure/index.js';
import { declaredPlan, openTest } from '../sites/index.js';
import { ASK_FOR_PLAIN, checkTask, differences, plainUnlessSaid } from '../task.js';
import type { CheckedTask, FederationStatus } from '../types.js';
import { deferred, hasCode, messageOf } from '../waiting.js';
import { runFederation } from './lifecycle.js';
import { Driver } from './driver.js';
import { dryRun } from './dry-run.js';
import { Reports } from './reports.js';
import { dismiss } from './roster.js';
import { SharedModel } from './shared-model.js';
import { State } from './state.js';
import { newStored, readStored, type Stored } from './stored.js';
import type { CoordinatorOptions, DrivenResult, DrivenRound, DrivenScore, Peer } from './types.js';
import { PeerSession } from './session.js';

function checkStart({ quorum, secure }: CheckedTask, autoStart: CoordinatorOptions['autoStart']): void {
  if (typeof autoStart !== 'number' || autoStart >= quorum) return;
  const problem = `the option autoStart is ${autoStart}, but a round needs a quorum of ${quorum}`;
  const lower = `set the quorum to ${autoStart}`;
  const cure =
    secure && autoStart < MIN_SECURE_MEMBERS
      ? `since secure aggregation never sums fewer than ${MIN_SECURE_MEMBERS} updates; raise it, or ${ASK_FOR_PLAIN}${autoStart === 1 ? `, and ${lower}` : ''}`
      : `so none could begin; raise it, or ${lower}`;
  throw new HomegradError('invalidOption', `${problem}, ${cure}`);
}

async function storedFor({ task: given, store, driven = false, autoStart }: CoordinatorOptions): Promise<Stored> {
  const bytes = await store?.load();
  if (!bytes) {
    const task = await checkTask(given);
    checkStart(task, autoStart);
    await dryRun(task);
    return newStored(task, driven);
  }
  const stored = await readStored(bytes);
  const meant = stored.plainByDefault ? plainUnlessSaid(given) : given;
  const changed = meant === undefined ? [] : differences(await checkTask(meant), stored.task);
  if (driven !== stored.driven) changed.push('whether it is driven');
  if (changed.length === 0) return stored;
  const problem = `the stored federation, "${stored.task.title}", differs from this one in ${changed.join(', ')}`;
  throw new HomegradError('invalidOption', `${problem}; to begin anew, choose another with the option folder`);
}

const readTest: typeof openTest = (...given) =>
  openTest(...given).catch((error: unknown) => {
    if (!hasCode(error, 'invalidData')) throw error;
    throw new HomegradError('invalidData', `the test data does not suit the task: ${messageOf(error)}`);
  });

export class Coordinator {
  readonly task: CheckedTask;
  readonly federation: string;
  readonly invitationToken: string;
  readonly organiserKey: string;
  /** Whether it went on from a stored file. */
  readonly resumed: boolean;
  /** Resolves once it has ended, and any final weights are stored and sent. Those who come later get them, until `close`. */
  readonly finished: Promise<void>;
  /** Called when an organiser asks for the coordinator to be closed. */
  onShutDown: (() => void) | undefined;
  private readonly reports: Reports;
  private readonly driver: Driver | undefined;
  private readonly channels = new Set<Channel>();
  private readonly stopping = new AbortController();
  private readonly closing = new AbortController();
  private readonly outcome = deferred();
  private readonly running: Promise<void>;

  private constructor(private readonly state: State) {
    const { stored } = state;
    this.task = stored.task;
    this.federation = stored.federation;
    this.invitationToken = stored.invitationToken;
    this.organiserKey = stored.organiserKey;
    this.resumed = stored.life > 1;
    this.finished = this.outcome.promise;
    this.reports = new Reports(state);
    const [stopped, closed] = [this.stopping.signal, this.closing.signal];
    const driver = (this.driver = stored.driven ? new Driver(state, stopped) : undefined);
    this.running = runFederation(state, { stopped, closed, drive: driver && (() => driver.drive()) }).then(
      () => {
        this.reports.flush();
        this.outcome.resolve();
      },
      (error: unknown) => this.fail(error),
    );
  }

  /** Begins a federation, or goes on with the one in the store. */
  static async open(options: CoordinatorOptions): Promise<Coordinator> {
    const stored = await storedFor(options);
    const test = options.test === undefined ? undefined : await readTest(stored.task, options.test, options.read);
    const state = new State(stored, await loadCore('federation'), options, test);
    const plan = state.stored.plan ?? (await declaredPlan(state.task));
    if (plan) state.model = await SharedModel.open(state, plan);
    state.stored.life++;
    await state.save();
    return new Coordinator(state);
  }

  /** Whether an organiser has connected since it was opened. */
  get watched(): boolean {
    return this.reports.watched;
  }

  isOrganiserKey(text: string): boolean {
    return sameSecret(text, this.organiserKey);
  }

  /** Takes a new connection, and sets the channel's handlers. */
  accept(channel: Channel): Peer {
    const session = new PeerSession(channel, this.state, this.reports, this);
    if (this.closing.signal.aborted) {
      channel.close();
      return session;
    }
    this.channels.add(channel);
    channel.onFrame = (frame) => {
      if (this.channels.has(channel)) void session.receive(frame);
    };
    channel.onClose = () => {
      if (this.channels.delete(channel)) session.closed();
    };
    return session;
  }

  status(): FederationStatus {
    return this.reports.status();
  }

  /** The listener is called at most five times a second, and at the end. Gives a function that removes it. */
  onStatus(listener: (status: FederationStatus) => void): () => void {
    this.reports.listeners.add(listener);
    return () => void this.reports.listeners.delete(listener);
  }

  /** Begins as soon as there is a quorum. */
  start(): void {
    if (this.state.stored.stage !== 'lobby') return;
    this.state.stored.stage = 'running';
    this.state.changed();
  }

  /** Drops the round that is under way, and ends with the last one's weights. */
  stop(): void {
    this.stopping.abort();
  }

  shutDown(): void {
    this.onShutDown?.();
  }

  remove(participant: number): void {
    const { state } = this;
    const member = state.roster.members.find(({ id }) => id === participant);
    if (!member) throw new HomegradError('invalidOption', `there is no participant ${participant}`);
    if (member.seat) dismiss(member.seat.channel, 'removed', 'the organiser has removed this participant');
    state.roster.unseat(member, 'removed');
    state.changed();
    state.save().catch((error: unknown) => this.fail(error));
  }

  /** A new model with the latest weights. The caller disposes of it. */
  async model(): Promise<DataModel> {
    const { model } = this.state;
    if (model?.isTrained) return model.copy();
    throw new HomegradError('busy', 'there is no model, since no round has finished');
  }

  async saveModel(): Promise<Uint8Array<ArrayBuffer>> {
    const model = await this.model();
    return model.save().finally(() => model.dispose());
  }

  /** Driven mode: the shared weights, once the sites have agreed on a model. */
  async currentWeights({ signal }: { signal?: AbortSignal } = {}): Promise<Record<string, FloatTensor>> {
    return this.driven().currentWeights(signal);
  }

  /** Driven mode: one round from the given weights. Rejects with `noQuorum` at the task's deadline. */
  async runRound(round: DrivenRound): Promise<DrivenResult> {
    return this.driven().runRound(round);
  }

  /** Driven mode: makes the weights the shared ones, and has everyone score them. */
  async scoreWeights(weights: Record<string, Tensor>, { signal }: { signal?: AbortSignal } = {}): Promise<DrivenScore> {
    return this.driven().scoreWeights(weights, signal);
  }

  /** Driven mode: ends the federation, and sends everyone these weights or else the latest. */
  async finish(weights?: Record<string, Tensor>): Promise<void> {
    if (weights) await this.driven().adopt(weights);
    this.stop();
    return this.finished;
  }

  /** Drops every connection, as a kill would. Participants keep trying, and the store has all that is needed to resume. */
  async close(): Promise<void> {
    this.halt();
    this.reports.close();
    const channels = [...this.channels];
    this.channels.clear();
    for (const channel of channels) channel.close();
    await this.running;
    await this.state.saved();
    await this.state.model?.dispose();
  }

  private driven(): Driver {
    if (this.driver) return this.driver;
    throw new HomegradError('invalidOption', 'this coordinator runs its own rounds; start it in driven mode');
  }

  private halt(): void {
    this.closing.abort();
    this.stopping.abort();
  }

  private fail(error: unknown): void {
    if (this.closing.signal.aborted) {
      return this.outcome.reject(
        new HomegradError('aborted', 'the coordinator was closed before the federation ended'),
      );
    }
    this.halt();
    this.state.announce('failed', `The coordinator stopped: ${messageOf(error)}.`);
    this.reports.flush();
    this.outcome.reject(error);
  }
}
