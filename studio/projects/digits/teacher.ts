// Applies the user's corrections to a project's model: teaches, scores, and saves as a step that can be undone.

import { signal } from '@preact/signals';
import { HomegradError, type Model } from 'homegrad';
import type { ClassScore } from 'homegrad/data';

import type { Project } from '../../base/project.js';
import type { Session } from '../../workbench/index.js';
import { type Example, restored, stored } from './images.js';
import type { Mnist } from './mnist.js';
import type { State } from './state.js';
import { teach } from './teach.js';
import { t } from './texts.js';

export interface Outcome {
  /** Of the model that it tells of. */
  modelId: string | undefined;
  isSure: boolean;
  seconds: number;
  /** The accuracy on MNIST's test images. */
  before?: number;
  after?: number;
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
    return this.apply(() => t.changes.teach(example.label), [example], earlier.map(restored), [...earlier, entry]);
  }

  /** For a network that has been trained anew. */
  repeat(): Promise<void> {
    const { taught } = this.project.state.value;
    return this.apply(() => t.changes.repeat, taught.map(restored), [], taught);
  }

  private async apply(
    label: () => string,
    fresh: Example[],
    earlier: Example[],
    taught: State['taught'],
  ): Promise<void> {
    const model: Model | undefined = this.session.model.value;
    if (!model) return;
    this.outcome.value = undefined;
    const [weights, before] = [await model.getWeights(), this.session.report.value?.metrics.accuracy.model.value];
    const began = performance.now();
    try {
      const isSure = await teach(model, { fresh, earlier, rehearsal: this.mnist.train, onRound: this.onChange });
      const seconds = (performance.now() - began) / 1000;
      const report = await this.mnist.problem.score(model);
      if (!(await this.session.revise(model, label, report, { taught })))
        throw new HomegradError('aborted', t.replaced);
      const after = report.metrics.accuracy.model.value;
      this.outcome.value = { modelId: this.session.modelId.value, isSure, seconds, before, after };
    } catch (error) {
      if (model !== this.session.model.value) throw new HomegradError('aborted', t.replaced, { cause: error });
      // The model that answers must be the one that is stored.
      await model.setWeights(weights);
      this.onChange();
      throw error;
    }
  }
}
