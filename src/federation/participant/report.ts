// What a participant is told about its own part.

import type { DataWarning } from '../../data/index.js';
import type { PrivacyBudget } from '../../index.js';
import type { LocalScores, ParticipationStatus } from '../types.js';
import { notify } from '../waiting.js';

type Phase = ParticipationStatus['phase'];

const MESSAGES: Record<Phase, string> = {
  lobby: 'Waiting for the organiser to start.',
  agreeing: 'Agreeing with the others on the data.',
  training: 'Training on this device.',
  waiting: 'Waiting for the others.',
  reconnecting: 'The coordinator is out of reach. Trying again.',
  finished: 'The federation has finished.',
  stopped: 'The federation was stopped before any round had finished, so there is no model.',
  left: 'You have left the federation.',
  removed: 'The organiser has removed you.',
  failed: 'This participant has stopped.',
};
const SPENT = 'The privacy budget is spent. Waiting for the final model.';
const MAX_WARNINGS = 100;

/** Each change makes a new status, so a listener can keep what it is given. */
export class Report {
  status: ParticipationStatus;

  constructor(
    rounds: number,
    private readonly traffic: () => Pick<ParticipationStatus, 'bytesSent' | 'bytesReceived'>,
    private readonly listener: ((status: ParticipationStatus) => void) | undefined,
  ) {
    const counts = { round: 0, rounds, participants: 0, updates: 0, bytesSent: 0, bytesReceived: 0 };
    this.status = { phase: 'lobby', message: MESSAGES.lobby, ...counts, history: [], warnings: [] };
  }

  change(changes: Partial<ParticipationStatus>): void {
    const status = { ...this.status, ...changes, ...this.traffic() };
    const isSpent = status.phase === 'waiting' && status.privacy?.exhausted;
    if (changes.phase && !changes.message) status.message = isSpent ? SPENT : MESSAGES[status.phase];
    this.status = status;
    notify(this.listener, status);
  }

  warn(...warnings: readonly DataWarning[]): void {
    const known = this.status.warnings;
    const fresh = warnings.filter(({ message }) => !known.some((warning) => warning.message === message));
    if (fresh.length > 0) this.change({ warnings: [...known, ...fresh].slice(0, MAX_WARNINGS) });
  }

  score(scores: LocalScores): void {
    const { history } = this.status;
    const earlier = history.find(({ round }) => round === scores.round);
    const entry = { ...earlier, ...scores };
    this.change({
      history: earlier ? history.map((other) => (other === earlier ? entry : other)) : [...history, entry],
    });
  }

  async readBudget(
    budget: PrivacyBudget | undefined,
    exhausted = this.status.privacy?.exhausted ?? false,
  ): Promise<void> {
    if (budget)
      this.change({
        privacy: { spent: await budget.spent(), epsilon: budget.epsilon, delta: budget.delta, exhausted },
      });
  }
}
