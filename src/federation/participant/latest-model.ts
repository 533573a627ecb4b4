// The latest trained weights that a participant has been sent, and their handing over to whoever stores them.

import type { DataModel } from '../../data/index.js';
import { HomegradError, type ModelOptions } from '../../index.js';
import type { JoinOptions } from '../types.js';
import { messageOf, mutex } from '../waiting.js';
import { HERE } from '../weights.js';
import type { Learner } from './learner.js';
import type { Report } from './report.js';

interface Shared {
  learner: Learner;
  payload: Uint8Array;
  round: number;
  final: boolean;
}

export class LatestModel {
  private latest: Shared | undefined;
  private readonly exclusively = mutex();

  constructor(
    private readonly report: Report,
    private readonly onModel: JoinOptions['onModel'],
  ) {}

  /** Takes the weights that came of `round` rounds. The first weights are random, and are no model. */
  keep(learner: Learner, round: number, payload: Uint8Array): void {
    if (round <= (this.latest?.round ?? 0) || this.latest?.final) return;
    this.hand({ learner, payload, round, final: false }).catch((error: unknown) => {
      this.report.warn({ code: 'notStored', message: `the shared model was not stored: ${messageOf(error)}` });
    });
  }

  /** Resolves once they are stored. */
  keepFinal(learner: Learner, round: number, payload: Uint8Array): Promise<void> {
    return this.hand({ learner, payload, round, final: true });
  }

  async model(options: ModelOptions): Promise<DataModel> {
    if (!this.latest) throw new HomegradError('busy', 'no trained model has come; there is one only after a round');
    return this.latest.learner.modelWith(this.latest.payload, options);
  }

  /** Resolves once nothing is being stored. */
  settled(): Promise<void> {
    return this.exclusively(() => Promise.resolve());
  }

  private hand(shared: Shared): Promise<void> {
    const { learner, payload, round, final } = shared;
    this.latest = shared;
    this.report.change({ modelRound: round });
    return this.exclusively(async () => {
      if (!this.onModel || shared !== this.latest) return;
      const model = await learner.modelWith(payload, HERE);
      await this.onModel({ file: await model.save().finally(() => model.dispose()), round, final });
    });
  }
}
