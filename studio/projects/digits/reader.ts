// What is on the pad, and the network's answer to it.

import { type ReadonlySignal, signal } from '@preact/signals';
import { HomegradError, type Model } from 'homegrad';

import { type Example, tensorOf } from './images.js';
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
