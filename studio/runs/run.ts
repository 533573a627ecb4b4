// The record of one run: plain JSON whose size does not grow with the run's length.

import type { Backend, BackendTiming, EpochMetrics, Finding, Metrics, Progress } from 'homegrad';
import type { Settings } from './settings.js';

const MOST_POINTS = 240;

/** The mean over some neighbouring measurements, which end at `epoch`. */
export interface Point extends Metrics {
  epoch: number;
  count: number;
}

export interface Run {
  number: number;
  settings: Settings;
  optimizer: string;
  learningRate: number;
  batchSize: number;
  parameters: number;
  /** Time spent training, without pauses. */
  seconds: number;
  training: Point[];
  validation: Point[];
  findings: Finding[];
  /** Where it trained, and why there. */
  choice?: { backend: Backend; device: string; reason: string; timings: readonly BackendTiming[] };
  outcome?: 'finished' | 'stopped' | 'diverged';
  /** The project's file that holds its model. */
  model?: string;
  /** Equal for runs on equal examples, prepared alike. */
  data?: string;
  /** Equal for runs on the same stored data, however it was prepared. */
  source?: string;
  /** The main figure of its report, on the held-out examples. */
  score?: { metric: 'accuracy' | 'r2'; value: number };
}

function merge(a: Point, b: Point): Point {
  const count = a.count + b.count;
  const mean = (x: number, y: number): number => (x * a.count + y * b.count) / count;
  const accuracy = a.accuracy === undefined || b.accuracy === undefined ? undefined : mean(a.accuracy, b.accuracy);
  return { epoch: b.epoch, count, loss: mean(a.loss, b.loss), accuracy };
}

/** Adds a measurement. A full curve halves its resolution, and what a resumed fit takes again is replaced. */
function extend(curve: Point[], epoch: number, { loss, accuracy }: Metrics): Point[] {
  if (!Number.isFinite(loss)) return curve;
  const points = curve.filter((point) => point.epoch < epoch);
  const [point, last] = [{ epoch, loss, accuracy, count: 1 }, points.at(-1)];
  if (last && last.count < points[0].count) return points.with(-1, merge(last, point));
  if (points.length < MOST_POINTS) return [...points, point];
  return [...points.flatMap((first, i) => (i % 2 ? [] : [merge(first, points[i + 1])])), point];
}

export function withProgress(run: Run, progress: Progress, epochs: number): Run {
  return { ...run, training: extend(run.training, (progress.step / progress.totalSteps) * epochs, progress) };
}

export function withEpoch(run: Run, { epoch, validation }: EpochMetrics): Run {
  return validation ? { ...run, validation: extend(run.validation, epoch, validation) } : run;
}

export function withFinding(run: Run, finding: Finding): Run {
  const others = run.findings.filter(({ symptom }) => symptom !== finding.symptom);
  return { ...run, findings: [...others, { ...finding, evidence: { step: finding.evidence.step } }] };
}

/** Reports differ by kind, but most are a score. */
export function scoreOf(report: unknown): Run['score'] {
  const { metrics } = (report ?? {}) as { metrics?: Record<string, { model?: { value: number } } | undefined> };
  for (const metric of ['accuracy', 'r2'] as const) {
    const value = metrics?.[metric]?.model?.value;
    if (value !== undefined && Number.isFinite(value)) return { metric, value };
  }
  return undefined;
}
