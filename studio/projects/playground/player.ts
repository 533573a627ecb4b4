// Holds the set-up, keeps the address in step with it, and plays its run.

import { batch, computed, signal } from '@preact/signals';
import type { Finding, FitResult } from 'homegrad';

import { type LinkFault, readQuery, writeQuery } from './link.js';
import { pointsOf } from './points.js';
import { type Frame, Run, type Trace } from './run.js';
import { FIRST_SETUP, type Setup } from './setup.js';

const ROUTE = '#/playground';
/** A slider or a brush makes many changes, and only the last needs a model. */
const SETTLE_MS = 120;
const MOST_STEPS_A_FRAME = 64;
const MOST_UNDOS = 100;
const FRAME_MS = 30;
/** With reduced motion, the picture changes once in this many frames. */
const CALM_FRAMES = 20;

export const prefersCalm = (): boolean => matchMedia('(prefers-reduced-motion: reduce)').matches;
const wait = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export interface Progress {
  history: FitResult['history'];
  findings: Finding[];
  finished: boolean;
}

/** A neuron: column 0 holds the inputs, and the last column the output. */
export interface Spot {
  column: number;
  unit: number;
}

const NO_PROGRESS: Progress = { history: [], findings: [], finished: false };

export class Player {
  readonly setup = signal(FIRST_SETUP);
  readonly points = computed(() => pointsOf(this.setup.value));
  readonly hasPoints = computed(() => this.points.value.train.length >= 2);
  readonly frame = signal<Frame>();
  readonly hasModel = computed(() => this.frame.value !== undefined);
  readonly progress = signal(NO_PROGRESS);
  readonly playing = signal(false);
  /** Epochs for each frame. */
  readonly speed = signal(1);
  readonly trace = signal<Trace>();
  /** How far the trace is shown. See stages.ts. */
  readonly stage = signal(0);
  readonly selected = signal<Spot>();
  readonly fault = signal<LinkFault>();
  readonly error = signal<unknown>();
  /** The queries of the set-ups before this one, oldest first. The tab's history keeps them through a reload. */
  readonly earlier = signal<string[]>([]);
  run?: Run;

  /** Counts the restarts, so that work for an earlier set-up is dropped. */
  private generation = 0;
  private queue = Promise.resolve();

  /** Follows the address until the function that it gives is called. */
  open(): () => void {
    const follow = (): void => {
      if (!location.hash.startsWith(ROUTE)) return;
      const { setup, fault } = readQuery(location.hash.slice(ROUTE.length + 1));
      this.earlier.value = (history.state as { earlier?: string[] } | null)?.earlier ?? [];
      this.load(setup, false);
      this.fault.value = fault;
    };
    follow();
    addEventListener('hashchange', follow);
    return () => {
      removeEventListener('hashchange', follow);
      this.discard();
    };
  }

  /** Starts again with new weights. The change can be undone. */
  restart(change: Partial<Setup> = {}, playing = this.playing.value): void {
    this.remember(change);
    this.load(change, playing);
  }

  undo(): void {
    const query = this.earlier.value.at(-1);
    if (query === undefined) return;
    this.earlier.value = this.earlier.value.slice(0, -1);
    this.load(readQuery(query).setup);
  }

  /** As `restart`, but it is undone together with the change before it, as the dabs of one stroke are. */
  load(change: Partial<Setup>, playing = this.playing.value): void {
    this.discard();
    batch(() => {
      this.setup.value = { ...this.setup.value, ...change };
      this.frame.value = this.trace.value = this.selected.value = this.error.value = this.fault.value = undefined;
      this.progress.value = NO_PROGRESS;
      this.playing.value = playing && this.hasPoints.value;
    });
    const settled = wait(SETTLE_MS);
    this.enqueue(async (isCurrent) => {
      await settled;
      if (!isCurrent()) return;
      this.writeAddress();
      if (!this.hasPoints.value) return;
      const run = await Run.open(this.setup.value);
      if (!isCurrent()) return run.model.dispose();
      this.run = run;
      await this.show(run);
    });
    if (this.playing.value) this.play();
  }

  /** A run that is under way goes on at the new rate. */
  setRate(rate: number): void {
    const { run } = this;
    if (!run || run.finished || run.history.length === 0) return this.restart({ rate });
    this.remember({ rate });
    this.setup.value = { ...this.setup.value, rate };
    this.writeAddress();
    run.model.setLearningRate(rate).catch((error: unknown) => run === this.run && (this.error.value = error));
  }

  play(): void {
    if (this.run?.finished) return this.restart({}, true);
    this.trace.value = undefined;
    this.playing.value = true;
    this.enqueue(async (isCurrent) => {
      const { run } = this;
      while (run && isCurrent() && this.playing.value) {
        const frames = prefersCalm() ? CALM_FRAMES : 1;
        const shown = wait(FRAME_MS * frames);
        const steps = Math.ceil(Math.min(run.stepsPerEpoch, MOST_STEPS_A_FRAME) * this.speed.value);
        for (let i = 0; i < frames && !run.finished; i++) await run.advance(steps);
        await this.show(run);
        await shown;
      }
    });
  }

  pause(): void {
    this.playing.value = false;
  }

  step(): void {
    this.pause();
    this.enqueue(async (isCurrent) => {
      const { run } = this;
      if (!run) return;
      await this.show(run);
      const trace = await run.trace();
      if (!isCurrent() || this.playing.value) return;
      batch(() => {
        this.trace.value = trace;
        this.stage.value = 0;
      });
    });
  }

  /** Shows the weights that the traced step has left. */
  refresh(): void {
    this.enqueue(async () => this.run && (await this.show(this.run)));
  }

  private remember(change: Partial<Setup>): void {
    const query = writeQuery(this.setup.value);
    if (query === writeQuery({ ...this.setup.value, ...change })) return;
    this.earlier.value = [...this.earlier.value, query].slice(-MOST_UNDOS);
  }

  private async show(run: Run): Promise<void> {
    const frame = await run.look();
    if (run !== this.run) return;
    batch(() => {
      this.frame.value = frame;
      this.progress.value = { history: [...run.history], findings: [...run.findings], finished: run.finished };
      if (run.finished) this.pause();
    });
  }

  private enqueue(work: (isCurrent: () => boolean) => Promise<void>): void {
    const { generation } = this;
    const isCurrent = (): boolean => generation === this.generation;
    this.queue = this.queue
      .then(() => (isCurrent() ? work(isCurrent) : undefined))
      .catch((error: unknown) => {
        if (!isCurrent()) return;
        this.error.value = error;
        this.pause();
      });
  }

  private discard(): void {
    this.generation++;
    void this.run?.model.dispose();
    this.run = undefined;
  }

  private writeAddress(): void {
    if (!location.hash.startsWith(ROUTE)) return;
    history.replaceState({ earlier: this.earlier.value }, '', `${ROUTE}?${writeQuery(this.setup.value)}`);
  }
}
