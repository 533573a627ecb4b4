// The panel with the training controls, the live figures and the loss curve. It shows; screen.ts decides.

import type { Backend, Metrics, Model, Progress } from 'homegrad';
import { element, setText } from '../ui/dom.js';
import { LossChart } from '../ui/loss-chart.js';

export type BackendChoice = Backend | 'auto';

export interface TrainActions {
  train(): void;
  stop(): void;
  changeBackend(): void;
}

const FIGURES = ['accuracy', 'loss', 'step-time', 'throughput'];
/** A point of the curve is the mean of at least this many steps, so that a slow device's curve is no noisier. */
const STEPS_PER_POINT = 50;

export class TrainPanel {
  private readonly backendSelect = element('backend', HTMLSelectElement);
  private readonly epochsSelect = element('epochs', HTMLSelectElement);
  private readonly trainButton = element('train', HTMLButtonElement);
  private readonly stopButton = element('stop', HTMLButtonElement);
  private readonly progressBar = element('progress', HTMLProgressElement);
  private readonly chart = new LossChart(element('chart', HTMLElement));
  private lastUsed?: HTMLElement;
  /** Sums over the run. The speed shown is its mean, since a single report may cover one short batch. */
  private spent = { ms: 0, images: 0 };
  /** The steps after `first` and up to `last`, which the curve does not show yet. */
  private pending = { first: 0, last: 0, lossSum: 0, position: 0 };

  constructor(actions: TrainActions) {
    this.trainButton.addEventListener('click', () => actions.train());
    this.stopButton.addEventListener('click', () => actions.stop());
    this.backendSelect.addEventListener('change', () => actions.changeBackend());
    this.reset();
  }

  get backend(): BackendChoice {
    return this.backendSelect.value as BackendChoice;
  }

  set backend(choice: BackendChoice) {
    this.backendSelect.value = choice;
  }

  get epochs(): number {
    return Number(this.epochsSelect.value);
  }

  setPhase(phase: 'idle' | 'waiting' | 'training'): void {
    const settings = [this.backendSelect, this.epochsSelect, this.trainButton];
    this.lastUsed = settings.find((control) => control === document.activeElement) ?? this.lastUsed;
    const focusIsFree = [document.body, this.stopButton, this.lastUsed].some((it) => it === document.activeElement);
    for (const control of settings) control.disabled = phase !== 'idle';
    this.stopButton.disabled = phase !== 'training';
    // A control that is disabled drops the keyboard's focus, so hand it on.
    if (focusIsFree && this.lastUsed)
      (phase === 'training' ? this.stopButton : this.lastUsed).focus({ preventScroll: true });
  }

  reset(): void {
    this.chart.reset(this.epochs);
    this.progressBar.value = 0;
    this.spent = { ms: 0, images: 0 };
    this.pending = { first: 0, last: 0, lossSum: 0, position: 0 };
    for (const id of FIGURES) setText(id, '–');
  }

  showBackend({ backend, backendReason, device }: Model): void {
    const option = [...this.backendSelect.options].find(({ value }) => value === backend);
    setText('backend-name', `${option?.text ?? backend}:`);
    setText('backend-reason', this.backend === 'auto' ? backendReason : device);
  }

  /** `position` is in epochs, from 0. */
  showProgress(position: number, { step, totalSteps, loss, msPerStep, examplesPerSecond }: Progress): void {
    const { first, last, lossSum } = this.pending;
    const ms = msPerStep * (step - last);
    this.spent = { ms: this.spent.ms + ms, images: this.spent.images + (examplesPerSecond * ms) / 1000 };
    this.pending = { first, last: step, lossSum: lossSum + loss * (step - last), position };
    if (first === 0 || step - first >= STEPS_PER_POINT || Number.isInteger(position)) this.plotPending();
    this.progressBar.value = step / totalSteps;
    this.trainButton.textContent = 'Train again';
  }

  showTest(position: number, { loss, accuracy = 0 }: Metrics): void {
    if (position === this.pending.position) this.plotPending();
    this.chart.addTest(position, loss);
    setText('accuracy', `${(100 * accuracy).toFixed(2)}%`);
  }

  showStatus(text: string): void {
    setText('status', text);
  }

  showError(text: string): void {
    setText('error', text);
  }

  private plotPending(): void {
    const { first, last, lossSum, position } = this.pending;
    if (last === first) return;
    this.pending = { first: last, last, lossSum: 0, position };
    const loss = lossSum / (last - first);
    const msPerStep = this.spent.ms / last;
    this.chart.addTraining(position, loss);
    setText('loss', loss.toFixed(3));
    setText('step-time', `${msPerStep.toFixed(msPerStep < 10 ? 2 : 1)} ms`);
    setText('throughput', Math.round((1000 * this.spent.images) / this.spent.ms).toLocaleString('en'));
  }
}
