// Driven mode: another program, such as Flower, hands in the weights of each round.

import { type FloatTensor, HomegradError, type Tensor } from '../../index.js';
import { throwIfAborted } from '../waiting.js';
import { noteScore, scoreRound, trainRound } from './round.js';
import type { State } from './state.js';
import type { DrivenResult, DrivenRound, DrivenScore } from './types.js';

const IDLE = 'Waiting to be handed a round.';

function checkRate(name: string, value: unknown): void {
  if (value === undefined || (typeof value === 'number' && value >= 0 && value < 1e38)) return;
  throw new HomegradError('invalidOption', `${name} must be a number from 0 up`);
}

export class Driver {
  private isOpen = false;
  private isBusy = false;

  constructor(
    private readonly state: State,
    private readonly stopped: AbortSignal,
  ) {}

  /** Takes calls until the federation is stopped, and the last call is over. */
  async drive(): Promise<void> {
    this.isOpen = true;
    this.state.announce('waiting', IDLE);
    await this.state.until(() => false, this.stopped).catch(() => undefined);
    await this.state.until(() => !this.isBusy, new AbortController().signal);
    throwIfAborted(this.stopped);
  }

  async currentWeights(signal?: AbortSignal): Promise<Record<string, FloatTensor>> {
    await this.awaitOrRefuse(() => this.state.model !== undefined, signal ?? new AbortController().signal);
    return this.state.requireModel().tensors();
  }

  runRound({ weights, mu, learningRate, signal }: DrivenRound): Promise<DrivenResult> {
    return this.call(signal, async (either) => {
      const { state } = this;
      checkRate('mu', mu);
      checkRate('learningRate', learningRate);
      await this.awaitOrRefuse(() => this.isOpen, either);
      await state.requireModel().adopt(weights);
      // An optimiser on the coordinator is the driver's business.
      const strategy = state.task.strategy.type === 'fedAdam' ? ({ type: 'fedAvg' } as const) : state.task.strategy;
      const { record, score } = await trainRound(state, { strategy, mu, learningRate, once: true, signal: either });
      return {
        weights: state.requireModel().tensors(),
        examples: record.examples,
        participants: record.participants,
        score,
      };
    });
  }

  scoreWeights(weights: Record<string, Tensor>, signal?: AbortSignal): Promise<DrivenScore> {
    return this.call(signal, async (either) => {
      const { state } = this;
      await this.awaitOrRefuse(() => this.isOpen, either);
      await state.requireModel().adopt(weights);
      const result = {
        ...(await scoreRound(state, state.task.quorum, either)),
        test: await state.requireModel().measure(),
      };
      noteScore(state, result);
      await state.save();
      return result;
    });
  }

  adopt(weights: Record<string, Tensor>): Promise<void> {
    return this.call(undefined, () => this.state.requireModel().adopt(weights));
  }

  private async awaitOrRefuse(condition: () => boolean, signal: AbortSignal): Promise<void> {
    const { state } = this;
    if (await state.until(condition, signal, state.deadline)) return;
    const there = `${state.roster.connected().length} of a quorum of ${state.task.quorum} connected`;
    throw new HomegradError('noQuorum', `the federation has not begun after ${state.deadline} s, with ${there}`);
  }

  private async call<T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { state, stopped } = this;
    if (stopped.aborted || state.stored.stage === 'closing' || state.stored.stage === 'finished') {
      throw new HomegradError('refused', 'the federation has ended; start a new one');
    }
    if (this.isBusy) throw new HomegradError('busy', 'a round is under way; wait for it to end');
    this.isBusy = true;
    try {
      return await work(signal ? AbortSignal.any([signal, stopped]) : stopped);
    } finally {
      this.isBusy = false;
      if (this.isOpen) state.announce('waiting', IDLE);
      state.changed();
    }
  }
}
