// Applies the user's corrections to a project's model: teaches, scores, saves, and can take the last one back.

import { signal } from '@preact/signals';
import type { Model } from 'homegrad';
import type { ClassScore } from 'homegrad/data';

import type { Project } from '../../app/project.js';
import type { Session } from '../../workbench/index.js';
import { type Example, restored, stored } from './images.js';
import type { Mnist } from './mnist.js';
import type { State } from './state.js';
import { teach } from './teach.js';

/** The corrections that are kept, and rehearsed with each new one. */
const MOST_KEPT = 100;

export interface Outcome {
  isSure: boolean;
  seconds: number;
  /** The accuracy on MNIST's test images. */
  before?: number;
  after?: number;
  undo: () => Promise<void>;
}

export class Teacher {
  readonly outcome = signal<Outcome>();

  constructor(
    private readonly project: Project<State>,
    private readonly session: Session<ClassScore>,
    private readonly mnist: Mnist,
    private readonly onChange: () => unknown,
  ) {}

  /** A second answer for the same drawing replaces the first. */
  correct(example: Example): Promise<void> {
    const entry = stored(example);
    const earlier = this.project.state.value.taught.filter(({ pixels }) => pixels !== entry.pixels);
    return this.apply([example], earlier.map(restored), [...earlier, entry].slice(-MOST_KEPT));
  }

  /** For a network that has been trained anew. */
  repeat(): Promise<void> {
    const { taught } = this.project.state.value;
    return this.apply(taught.map(restored), [], taught);
  }

  private async apply(fresh: Example[], earlier: Example[], taught: State['taught']): Promise<void> {
    const model: Model | undefined = this.session.model.value;
    if (!model) return;
    this.outcome.value = undefined;
    const [weights, taughtBefore] = [await model.getWeights(), this.project.state.value.taught];
    const accuracy = async (): Promise<number | undefined> => (await model.evaluate(this.mnist.test)).accuracy;
    const before = await accuracy();
    const began = performance.now();
    const isSure = await teach(model, { fresh, earlier, rehearsal: this.mnist.train, onRound: this.onChange });
    const seconds = (performance.now() - began) / 1000;
    const undo = async (): Promise<void> => {
      this.outcome.value = undefined;
      await model.setWeights(weights);
      this.onChange();
      await this.keep(model, taughtBefore);
    };
    this.outcome.value = { isSure, seconds, before, after: await accuracy(), undo };
    await this.keep(model, taught);
  }

  private async keep(model: Model, taught: State['taught']): Promise<void> {
    this.project.update({ taught });
    const report = await this.mnist.problem.score(model);
    if (model !== this.session.model.value) return;
    this.session.report.value = report;
    await this.session.save();
  }
}
