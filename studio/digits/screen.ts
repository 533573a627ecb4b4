// The digits screen: owns the model, and joins the training panel to the drawing panel.

import { createModel, HomegradError, loadModel, type Model, type Progress } from 'homegrad';
import './digits.css';
import { DrawPanel } from './draw-panel.js';
import { loadMnist, type Mnist, SIDE, SPEC } from './mnist.js';
import { type BackendChoice, TrainPanel } from './train-panel.js';

const BATCH_SIZE = 64;
/** Every run starts alike, so that back ends can be compared. */
const SEED = 1;

const hasCode = (error: unknown, code: string): boolean => error instanceof HomegradError && error.code === code;

class DigitsScreen {
  private readonly panel = new TrainPanel({
    train: () => void this.act(() => this.train()),
    stop: () => this.stopper.abort(),
    changeBackend: () => void this.act(() => this.changeBackend()),
  });
  private readonly drawing = new DrawPanel((pixels) => this.classify(pixels));
  private stopper = new AbortController();
  private data?: Mnist;
  private current?: { model: Model; choice: BackendChoice; trained: boolean };

  start(): Promise<void> {
    return this.act(async () => {
      await this.replaceModel(await createModel(SPEC, { backend: this.panel.backend }), false);
      await this.loadData();
      this.panel.showStatus('Ready. Press Train.');
    });
  }

  /** Runs one action with the settings locked, and shows its failure. */
  private async act(action: () => Promise<void>): Promise<void> {
    this.panel.showError('');
    this.panel.setPhase('waiting');
    try {
      await action();
    } catch (error) {
      this.report(error);
      this.panel.showStatus('');
    }
    this.panel.setPhase('idle');
  }

  private report(error: unknown): void {
    this.panel.showError(error instanceof Error ? error.message : String(error));
  }

  private async loadData(): Promise<Mnist> {
    if (!this.data) {
      this.data = await loadMnist();
      this.drawing.offerSamples(this.data.test);
    }
    return this.data;
  }

  private async replaceModel(model: Model, trained: boolean): Promise<NonNullable<DigitsScreen['current']>> {
    const old = this.current;
    const current = (this.current = { model, choice: this.panel.backend, trained });
    this.panel.showBackend(model);
    await old?.model.dispose();
    void this.drawing.refresh();
    return current;
  }

  /** Moves the network, with all that it has learned. If the back end is not to be had, the old one stays. */
  private async changeBackend(): Promise<void> {
    const options = { backend: this.panel.backend };
    // A model whose worker has died cannot be saved, and must not hold the page to its back end.
    const file = this.current?.trained ? await this.current.model.save().catch(() => undefined) : undefined;
    try {
      await this.replaceModel(await (file ? loadModel(file, options) : createModel(SPEC, options)), file !== undefined);
    } catch (error) {
      this.panel.backend = this.current?.choice ?? 'auto';
      throw error;
    }
  }

  private async train(): Promise<void> {
    const { panel } = this;
    const { backend, epochs } = panel;
    panel.showStatus('Compiling…');
    const data = await this.loadData();
    const current = await this.replaceModel(await createModel(SPEC, { backend, seed: SEED }), false);
    const { model } = current;
    panel.reset();

    let position = 0;
    const test = async (at: number): Promise<void> => {
      panel.showTest(at, await model.evaluate(data.test));
      await this.drawing.refresh();
    };
    const onProgress = (progress: Progress): void => {
      current.trained = true;
      position = (progress.step * epochs) / progress.totalSteps;
      panel.showProgress(position, progress);
      panel.showBackend(model);
      panel.showStatus(`Training: epoch ${progress.epoch} of ${epochs}.`);
      if (Number.isInteger(position) && position < epochs) test(position).catch((error: unknown) => this.report(error));
    };

    const { signal } = (this.stopper = new AbortController());
    const began = performance.now();
    panel.setPhase('training');
    try {
      await model.fit(data.train, { optimizer: { type: 'adam' }, epochs, batchSize: BATCH_SIZE, onProgress, signal });
    } catch (error) {
      if (!hasCode(error, 'aborted')) throw error;
    }
    const seconds = ((performance.now() - began) / 1000).toFixed(1);
    panel.setPhase('waiting');
    if (!current.trained) return panel.showStatus('Stopped before the first step.');

    await test(position);
    const outcome =
      position < epochs
        ? `Stopped after ${position.toFixed(2)} epochs`
        : `Trained for ${epochs} epoch${epochs > 1 ? 's' : ''}`;
    panel.showStatus(`${outcome} in ${seconds} s. Now draw a digit.`);
  }

  private async classify(pixels: Uint8Array): Promise<Float32Array | undefined> {
    if (!this.current?.trained) return undefined;
    try {
      return (await this.current.model.predict({ shape: [1, SIDE, SIDE], data: pixels })).data;
    } catch (error) {
      // A model that has just been replaced is no failure: its successor answers next.
      if (!hasCode(error, 'disposed')) this.report(error);
      return undefined;
    }
  }
}

export function startDigits(): Promise<void> {
  return new DigitsScreen().start();
}
