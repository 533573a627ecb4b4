// What is on the pad, and the network's answers to it and to the drawings that it was taught.

import { type ReadonlySignal, signal, useSignal } from '@preact/signals';
import { HomegradError, type Model } from 'homegrad';
import type { ClassScore } from 'homegrad/data';
import { useEffect } from 'preact/hooks';

import { useTask } from '../../ui/index.js';
import type { Session } from '../../workbench/index.js';
import { datasetOf, type Example, tensorOf } from './images.js';
import { type Stroke, toMnist } from './strokes.js';

export class Reader {
  readonly strokes = signal<Stroke[]>([]);
  /** Only a test image has a label. */
  readonly question = signal<{ pixels: Uint8Array; label?: number }>();
  readonly probabilities = signal<number[]>();
  readonly error = signal<unknown>();
  private answering = false;
  private outdated = false;

  constructor(private readonly model: ReadonlySignal<Model | undefined>) {}

  draw(strokes: Stroke[]): void {
    this.strokes.value = strokes;
    this.question.value = strokes.length > 0 ? { pixels: toMnist(strokes) } : undefined;
    void this.refresh();
  }

  show(example: Example): void {
    this.strokes.value = [];
    this.question.value = example;
    void this.refresh();
  }

  /** Answers the question again. One prediction is under way at a time, so a fast pen builds no queue. */
  async refresh(): Promise<void> {
    this.outdated = true;
    if (this.answering) return;
    this.answering = true;
    while (this.outdated) {
      this.outdated = false;
      this.probabilities.value = await this.answer();
    }
    this.answering = false;
  }

  private async answer(): Promise<number[] | undefined> {
    const [model, question] = [this.model.peek(), this.question.peek()];
    this.error.value = undefined;
    try {
      return model && question && [...(await model.predict(tensorOf([question.pixels]))).data];
    } catch (error) {
      // A model that has just been replaced is no failure: its successor answers next.
      if (!(error instanceof HomegradError && error.code === 'disposed')) this.error.value = error;
      return undefined;
    }
  }
}

/** How many of the examples the model in use reads as another digit. */
export function useMisread(session: Session<ClassScore>, examples: readonly Example[]): number {
  const [task, count] = [useTask(), useSignal(0)];
  const model: Model | undefined = session.model.value;
  useEffect(() => {
    count.value = 0;
    if (!model || examples.length === 0) return task.cancel();
    const read = async (): Promise<number> => {
      const { accuracy = 1 } = await model.evaluate(datasetOf(examples));
      return Math.round((1 - accuracy) * examples.length);
    };
    void task.run(read).then((found) => found && (count.value = found));
  }, [session.modelId.value, examples]);
  return count.value;
}
