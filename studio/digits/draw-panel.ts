// The panel where one draws a digit, or picks a test image, and sees the network's answer.

import type { Dataset } from 'homegrad';
import { context2d, element, setText } from '../ui/dom.js';
import { randomExample, SIDE } from './mnist.js';
import { Pad } from './pad.js';
import { toMnist } from './strokes.js';

/** Gives each digit's probability, or nothing while there is no trained network. It never rejects. */
export type Classify = (pixels: Uint8Array) => Promise<Float32Array | undefined>;

interface Question {
  pixels: Uint8Array;
  /** Known for a test image. */
  label?: number;
}

function addBar(digit: number): { item: HTMLElement; meter: HTMLElement } {
  const meter = Object.assign(document.createElement('div'), { role: 'meter', ariaLabel: `Digit ${digit}` });
  const item = document.createElement('li');
  item.append(meter, String(digit));
  element('bars', HTMLElement).append(item);
  return { item, meter };
}

export class DrawPanel {
  private readonly pad = new Pad(element('pad', HTMLCanvasElement), (strokes) =>
    this.ask({ pixels: toMnist(strokes) }),
  );
  private readonly bars = Array.from({ length: 10 }, (_, digit) => addBar(digit));
  private question?: Question;
  private answering = false;
  private outdated = false;

  constructor(private readonly classify: Classify) {
    element('clear', HTMLButtonElement).addEventListener('click', () => {
      this.pad.clear();
      this.ask(undefined);
    });
    this.ask(undefined);
  }

  /** Test images also let someone without a pointer try the network. */
  offerSamples(test: Dataset): void {
    const button = element('sample', HTMLButtonElement);
    button.disabled = false;
    button.addEventListener('click', () => {
      this.pad.clear();
      this.ask(randomExample(test));
    });
  }

  /** Answers the question again. One prediction is under way at a time, so a fast pen builds no queue. */
  async refresh(): Promise<void> {
    this.outdated = true;
    if (this.answering) return;
    this.answering = true;
    while (this.outdated) {
      this.outdated = false;
      const { question } = this;
      this.showAnswer(question, question && (await this.classify(question.pixels)));
    }
    this.answering = false;
  }

  private ask(question: Question | undefined): void {
    this.question = question;
    element('pad-hint', HTMLElement).hidden = question !== undefined && question.label === undefined;
    const image = new ImageData(SIDE, SIDE);
    question?.pixels.forEach((ink, i) => image.data.set([ink, ink, ink, 255], 4 * i));
    context2d(element('seen', HTMLCanvasElement)).putImageData(image, 0, 0);
    void this.refresh();
  }

  private showAnswer(question?: Question, probabilities?: Float32Array): void {
    const best = probabilities?.indexOf(Math.max(...probabilities));
    const percentFor = (digit: number): number => Math.round(100 * (probabilities?.[digit] ?? 0));
    this.bars.forEach(({ item, meter }, digit) => {
      item.classList.toggle('best', digit === best);
      meter.ariaValueNow = String(percentFor(digit));
      meter.style.setProperty('--share', `${percentFor(digit)}%`);
    });

    setText('digit', String(best ?? '?'));
    if (!question) return setText('verdict', 'The answer appears here.');
    if (best === undefined) return setText('verdict', 'Train the network, and it will read this.');
    const truth = question.label === undefined ? '' : ` The test image is labelled ${question.label}.`;
    setText('verdict', `${percentFor(best) > 99 ? 'Over 99' : percentFor(best)}% sure.${truth}`);
  }
}
