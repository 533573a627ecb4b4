// Runs a fit with a progress bar and the doctor's findings. A signal ends it after the present steps.

import { describe } from '../data/index.js';
import {
  type Dataset,
  type EpochMetrics,
  type Finding,
  type FitOptions,
  HomegradError,
  type Model,
  type Progress,
} from '../index.js';
import { Failure } from './failure.js';
import { interruption } from './interruption.js';
import { note, ProgressBar } from './terminal.js';

export interface Run {
  history: EpochMetrics[];
  findings: Finding[];
  steps: number;
  /** Whether a privacy budget cut the run short. */
  exhausted: boolean;
  /** The exit code of the signal that cut the run short, if any. */
  interruption?: number;
  /** What else ended the run, after its first step. */
  failure?: Error;
}

export async function fitWithProgress(model: Pick<Model, 'fit'>, data: Dataset, options: FitOptions): Promise<Run> {
  const run: Run = { history: [], findings: [], steps: 0, exhausted: false };
  const bar = new ProgressBar(options.epochs ?? 1);
  const onEpoch = (metrics: EpochMetrics): void => {
    run.history.push(metrics);
    bar.finishEpoch(metrics);
  };
  const onProgress = (progress: Progress): void => {
    run.steps = progress.step;
    bar.update(progress);
  };

  const told: Promise<void>[] = [];
  const onFinding = (finding: Finding): void => {
    run.findings.push(finding);
    const show = (text: string): void => {
      bar.clear();
      note(text);
    };
    told.push(describe('finding', finding).then(show));
  };

  const controller = new AbortController();
  const signalled = interruption();
  void signalled.then(() => controller.abort());

  try {
    const result = await model.fit(data, { ...options, onProgress, onEpoch, onFinding, signal: controller.signal });
    run.history = result.history;
    run.exhausted = result.privacy?.exhausted ?? false;
  } catch (error) {
    if (error instanceof HomegradError && error.code === 'aborted') run.interruption = await signalled;
    else if (run.steps > 0 && error instanceof Error) run.failure = error;
    else throw error;
  } finally {
    await Promise.all(told);
    bar.clear();
  }
  if (run.findings.some(({ symptom }) => symptom === 'diverged')) run.failure = new Failure('training diverged');
  return run;
}
