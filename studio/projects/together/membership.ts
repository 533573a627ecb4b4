// A participant's part in a federation, from opening the invitation to keeping the model, across reloads.

import { batch, signal } from '@preact/signals';
import { HomegradError, loadModel } from 'homegrad';
import type { DataModel } from 'homegrad/data';
import {
  type Invitation,
  type LocalScores,
  openInvitation,
  type Participation,
  type ParticipationStatus,
  type Site,
} from 'homegrad/federation';

import type { Project } from '../../app/project.js';
import { budgetFor } from './budgets.js';
import { codeOf, patiently } from './patience.js';
import { preparePicked, restorePicked } from './picked.js';
import { linkOf, type State, termsOf } from './state.js';

const MODEL = 'shared-model';

/** A reload starts the library's history afresh, so it is laid over what was stored. */
function merged(stored: readonly LocalScores[], heard: readonly LocalScores[]): LocalScores[] {
  const byRound = new Map(stored.map((scores) => [scores.round, scores]));
  for (const scores of heard) {
    byRound.set(scores.round, { ...scores, alone: scores.alone ?? byRound.get(scores.round)?.alone });
  }
  return [...byRound.values()].sort((a, b) => a.round - b.round);
}

export class Membership {
  readonly invitation = signal<Invitation>();
  /** Why the coordinator gives no invitation, for now or for good. */
  readonly trouble = signal<unknown>();
  /** What ended the participation, or kept its model from being saved. */
  readonly error = signal<unknown>();
  readonly status = signal<ParticipationStatus>();
  readonly isRunning = signal(false);
  /** The task is not the one that was agreed to before the reload. */
  readonly hasChanged = signal(false);
  readonly model = signal<DataModel>();

  private stop = new AbortController();
  private participation: Participation | undefined;
  private running: Promise<void> = Promise.resolve();

  constructor(private readonly project: Project<State>) {
    if (this.state.outcome)
      this.running = this.restoreModel().catch((error: unknown) => void (this.error.value = error));
    else this.begin();
  }

  /** Opens the invitation, and goes on with the rounds if they were agreed to. */
  begin(): void {
    this.run(async (signal) => {
      const link = linkOf('join', this.state.token);
      const invitation = await this.reach(signal, () => openInvitation(link, { signal }));
      const { consent } = this.state;
      const isAgreed = consent?.terms === termsOf(invitation);
      batch(() => {
        this.invitation.value = invitation;
        this.hasChanged.value = consent !== undefined && !isAgreed;
        if (this.hasChanged.value) this.project.update({ consent: undefined, progress: undefined });
      });
      if (isAgreed) await this.takePart(invitation, signal);
    });
  }

  agree(invitation: Invitation, budget?: string): void {
    this.project.update({ consent: { terms: termsOf(invitation), budget } });
    this.run((signal) => this.takePart(invitation, signal));
  }

  async leave(): Promise<void> {
    const { participation } = this;
    this.project.update({ outcome: 'left' });
    this.stop.abort();
    await this.running;
    if (participation) await this.keepModel(participation).catch((error: unknown) => (this.error.value = error));
  }

  /** Back to the invitation, with the data still picked. */
  reconsider(): void {
    batch(() => {
      this.project.update({ consent: undefined, outcome: undefined });
      this.invitation.value = undefined;
      this.begin();
    });
  }

  /** The rounds go on when the project is next opened. */
  async close(): Promise<void> {
    this.stop.abort();
    await this.running;
    await this.model.peek()?.dispose();
  }

  private get state(): State {
    return this.project.state.peek();
  }

  private run(work: (signal: AbortSignal) => Promise<void>): void {
    this.stop.abort();
    const { signal } = (this.stop = new AbortController());
    batch(() => {
      this.error.value = this.trouble.value = this.status.value = undefined;
      this.isRunning.value = true;
    });
    this.running = this.running
      .then(() => work(signal))
      .catch((error: unknown) => {
        if (!signal.aborted) (this.invitation.peek() ? this.error : this.trouble).value = error;
      })
      .finally(() => {
        this.participation = undefined;
        if (signal === this.stop.signal) this.isRunning.value = false;
      });
  }

  private async reach<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    try {
      return await patiently(signal, (error) => (this.trouble.value = error), work);
    } finally {
      this.trouble.value = undefined;
    }
  }

  private async prepare(invitation: Invitation, signal: AbortSignal): Promise<Site> {
    const { consent, epsilon } = this.state;
    const picked = await restorePicked(this.project);
    if (!picked) throw new HomegradError('invalidData', 'the data is no longer in this browser; pick it again');
    const budget = consent?.budget === undefined ? undefined : await budgetFor(invitation, consent.budget, epsilon);
    return preparePicked(invitation, picked, { budget, signal });
  }

  private async takePart(invitation: Invitation, signal: AbortSignal): Promise<void> {
    const data = await this.prepare(invitation, signal);
    const { name, identity, backend } = this.state;
    const onStatus = (status: ParticipationStatus): void => void (signal.aborted || this.hear(status));
    const options = { name: name.trim() || undefined, identity, model: { backend }, onStatus, signal };
    const participation = (this.participation = await this.reach(signal, () => invitation.join(data, options)));
    onStatus(participation.status);
    await participation.finished.catch((error: unknown) => {
      if (participation.status.phase !== 'removed') throw error;
    });
    if (signal.aborted) return;
    onStatus(participation.status);
    await this.keepModel(participation);
    this.project.update({ outcome: participation.status.phase === 'removed' ? 'removed' : 'finished' });
  }

  private hear(status: ParticipationStatus): void {
    const before = this.state.progress;
    const progress = {
      round: Math.max(status.round, before?.round ?? 0),
      rounds: status.rounds,
      history: merged(before?.history ?? [], status.history),
      privacy: status.privacy && { spent: status.privacy.spent, epsilon: status.privacy.epsilon },
    };
    batch(() => {
      this.status.value = status;
      if (JSON.stringify(progress) !== JSON.stringify(before)) this.project.update({ progress });
    });
  }

  private async adopt(model: DataModel): Promise<void> {
    const before = this.model.peek();
    this.model.value = model;
    await before?.dispose();
  }

  private async keepModel(participation: Participation): Promise<void> {
    const model = await participation.model().catch((error: unknown) => {
      // No weights have come yet.
      if (codeOf(error) !== 'busy') throw error;
    });
    if (!model) return;
    await this.adopt(model);
    // A full disk must not cost the model, which can still be exported.
    const file = new Blob([await model.save()]);
    await this.project.putFile(MODEL, file).catch((error: unknown) => (this.error.value = error));
  }

  private async restoreModel(): Promise<void> {
    const file = await this.project.getFile(MODEL);
    if (file) await this.adopt((await loadModel(new Uint8Array(await file.arrayBuffer()))) as DataModel);
  }
}
