// A participant's part in a federation, from opening the invitation to keeping the model, across reloads.

import { batch, signal } from '@preact/signals';
import { HomegradError } from 'homegrad';
import {
  type Invitation,
  type LocalScores,
  openInvitation,
  type ParticipationStatus,
  type SharedModelFile,
} from 'homegrad/federation';

import type { Project } from '../../base/project.js';
import { agreedBudget } from './budgets.js';
import { patiently } from './patience.js';
import { restorePicked, sourceOf } from './picked.js';
import { isSameTask, linkOf, MODEL, type State, termsOf, UNCHECKED_MODEL } from './state.js';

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
  /** The latest trained model. */
  readonly file = signal<Blob>();

  private stop = new AbortController();
  private running: Promise<void>;

  constructor(private readonly project: Project<State>) {
    this.running = this.restoreModel().catch((error: unknown) => void (this.error.value = error));
    const { consent, outcome, model } = this.state;
    if (consent && !outcome && model?.final) project.update({ outcome: 'finished' });
    else if (!outcome) this.begin();
  }

  /** Opens the invitation, and goes on with the rounds if they were agreed to. */
  begin(): void {
    this.run(async (signal) => {
      const link = linkOf('join', this.state.token);
      const invitation = await this.reach(signal, () => openInvitation(link, { signal }));
      const { consent, data } = this.state;
      const hasChanged = consent !== undefined && consent.terms !== termsOf(invitation);
      const isAgreed = consent && !hasChanged && (consent.data ?? data?.storedAs) === data?.storedAs;
      // A change in what is disclosed needs a new consent, but leaves the scores true.
      const isOtherTask = consent && !isSameTask(consent.terms, invitation);
      batch(() => {
        this.invitation.value = invitation;
        this.hasChanged.value = hasChanged;
        if (consent && !isAgreed)
          this.project.update({ consent: undefined, ...(isOtherTask && { progress: undefined }) });
      });
      if (isAgreed) await this.takePart(invitation, signal, false);
    });
  }

  agree(invitation: Invitation, budget?: string): void {
    batch(() => {
      this.project.update({ consent: { terms: termsOf(invitation), data: this.state.data?.storedAs, budget } });
      this.run((signal) => this.takePart(invitation, signal, true));
    });
  }

  async leave(): Promise<void> {
    this.project.update({ outcome: 'left' });
    await this.close();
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

  private async takePart(invitation: Invitation, signal: AbortSignal, isAgreeing: boolean): Promise<void> {
    const picked = await restorePicked(this.project);
    if (!picked) throw new HomegradError('invalidData', 'the data is no longer in this browser; pick it again');
    const source = await sourceOf(invitation, picked);
    const budget = await agreedBudget(invitation, source, this.state, isAgreeing);
    const site = await invitation.prepare(source.data, { ...source.read, budget, signal });

    const { name, identity, backend } = this.state;
    const onStatus = (status: ParticipationStatus): void => void (signal.aborted || this.hear(status));
    const options = { name: name.trim() || undefined, identity, model: { backend }, onStatus, signal };
    const participation = await this.reach(signal, () => invitation.join(site, { ...options, onModel: this.keep }));
    const { consent } = this.state;
    if (consent && budget)
      this.project.update({ epsilon: undefined, consent: { ...consent, epsilon: budget.epsilon } });
    onStatus(participation.status);
    await participation.finished.catch((error: unknown) => {
      if (!['removed', 'stopped'].includes(participation.status.phase)) throw error;
    });
    if (signal.aborted) return;
    onStatus(participation.status);
    const { phase } = participation.status;
    this.project.update({ outcome: phase === 'removed' || phase === 'stopped' ? phase : 'finished' });
  }

  private hear(status: ParticipationStatus): void {
    const [before, { privacy }] = [this.state.progress, status];
    const progress = {
      round: Math.max(status.round, before?.round ?? 0),
      rounds: status.rounds,
      history: merged(before?.history ?? [], status.history),
      privacy: privacy && { spent: privacy.spent, epsilon: privacy.epsilon, delta: privacy.delta },
    };
    batch(() => {
      this.status.value = status;
      if (JSON.stringify(progress) !== JSON.stringify(before)) this.project.update({ progress });
    });
  }

  /** The organiser hears that the final model is here only once this has resolved. */
  private readonly keep = async (model: SharedModelFile): Promise<void> => {
    const file = (this.file.value = new Blob([model.file]));
    await this.project.putFile(MODEL, file).catch(async (error: unknown) => {
      // A full disk must not cost the model, which can still be exported.
      await this.project.keepFile(MODEL, file);
      this.project.update({ model: { round: model.round, final: false } });
      throw error;
    });
    this.project.update({ model: { round: model.round, final: model.final } });
  };

  private async restoreModel(): Promise<void> {
    const { project } = this;
    const { progress, outcome, model } = this.state;
    if (progress?.round === 0 && !model) {
      await project.deleteFile(UNCHECKED_MODEL);
      if (outcome === 'finished') project.update({ outcome: 'stopped' });
    }
    this.file.value = (await project.getFile(MODEL)) ?? (await project.getFile(UNCHECKED_MODEL));
  }
}
