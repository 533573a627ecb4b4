// A model's latest fit: what it set out to do and how far it came, which is what `resume` goes on from.

import type { EpochMetrics, FitResult, PrivacyReport } from '../api/results.js';
import { HomegradError } from '../errors.js';
import { classOf, describeTensor, type FitArguments, memberOf, plain } from './arguments.js';
import { type Bookmark, withNumbers } from './core.js';
import type { Engine, Job } from './job.js';
import { checkSize, type Notes, type NoteTexts, readNote } from './notes.js';
import { PrivacyRecord } from './privacy-record.js';
import type { Values } from './state.js';

/** How many of a tensor's first bytes tell one data set from another. */
const SAMPLE_BYTES = 1 << 14;

/** The `fit` member of a model file. */
export interface SavedPlan {
  /** The options that decide the result, and under `data` what tells its examples from others. */
  options: Record<string, unknown>;
  /** The epochs in the model's history when the fit began. */
  before: number;
  finished: boolean;
  bookmark: Bookmark;
  privacy?: PrivacyReport;
}

/** How far a fit has come, with early stopping's weights. */
export interface Standing extends Pick<SavedPlan, 'finished' | 'bookmark' | 'privacy'> {
  best: Values | undefined;
}

export class Plan {
  /** Early stopping's weights, where `saved` is unfinished. */
  best: Values | undefined;
  private running: (Pick<SavedPlan, 'options' | 'before'> & { locate: () => Standing | undefined }) | undefined;

  constructor(
    readonly notes: Notes,
    readonly privacy: PrivacyRecord,
    private saved?: SavedPlan,
  ) {}

  static read(notes: Notes, { fit, privacy }: NoteTexts): Plan {
    const holds = ({ options, before, bookmark }: SavedPlan): boolean =>
      classOf(options) === 'Object' &&
      [before, ...['epochs', 'steps', 'chunks'].map((name) => memberOf(bookmark, name))].every(Number.isSafeInteger);
    return new Plan(
      notes,
      new PrivacyRecord(privacy),
      readNote('fit', fit, 'what save() wrote', holds) as SavedPlan | undefined,
    );
  }

  /** What a fit with these `options` goes on from, if anything. It refuses to drop an unfinished one by mistake. */
  toResume(options: SavedPlan['options']): SavedPlan | undefined {
    const { saved } = this;
    if (!saved?.bookmark.steps) return undefined;
    const [was, is] = [saved.options, options];
    const name = Object.keys({ ...was, ...is }).find((key) => canonical(was[key]) !== canonical(is[key]));
    if (name === undefined) return saved;
    if (saved.finished) return undefined;
    const problem = name === 'data' ? 'other examples' : `${name}: ${canonical(was[name])}, not ${canonical(is[name])}`;
    const message = `fit: the unfinished fit had ${problem}; give it the same, or start a new fit`;
    throw new HomegradError(name === 'data' ? 'invalidData' : 'invalidOption', message);
  }

  /** What the saved fit has given so far. */
  resultOf({ before, bookmark: { epochs, bestEpoch }, privacy }: SavedPlan): FitResult {
    const history = this.notes.history
      .filter(({ epoch }) => epoch > before && epoch <= before + epochs)
      .map((metrics) => ({ ...structuredClone(metrics), epoch: metrics.epoch - before }));
    return {
      history,
      findings: [],
      ...(bestEpoch > 0 && { bestEpoch }),
      ...(privacy && { privacy: withNumbers({ ...privacy }) }),
    };
  }

  /** Moves a job that has just been staged to where the `resumed` fit stopped. */
  seek(job: Job, { bookmark }: SavedPlan): void {
    job.next = job.engine.core.call('seek', { task: 'fit', bookmark }).value;
    job.bestWeights = this.best;
  }

  /** Makes a fit the latest one. Until `release`, `locate` says how far it has come, if it knows better. */
  follow(options: SavedPlan['options'], resumed: SavedPlan | undefined, locate: () => Standing | undefined): void {
    this.running = { options, before: resumed?.before ?? this.notes.epochs, locate };
  }

  /** Adds an epoch of the running fit to the model's history. After a rollback it may come twice. */
  record(metrics: EpochMetrics): void {
    const { notes } = this;
    const epoch = (this.running?.before ?? 0) + metrics.epoch;
    // The history is saved, and a private epoch's metrics are exact.
    const { epsilon } = metrics;
    const kept = epsilon === undefined ? structuredClone(metrics) : { loss: NaN, epsilon };
    if (epoch > notes.epochs) notes.history.push({ ...kept, epoch });
  }

  /** Call it before the job ends. */
  release(): void {
    this.update();
    this.running = undefined;
  }

  /** For a file. It needs a turn. */
  capture(): { fit?: string; best?: Values } {
    this.update();
    if (!this.saved) return {};
    const fit = JSON.stringify(this.saved);
    checkSize('fit', fit);
    return { fit, best: this.best };
  }

  private update(): void {
    const { running } = this;
    const standing = running?.locate();
    if (!running || !standing) return;
    const { best, ...progress } = standing;
    this.saved = { options: running.options, before: running.before, ...progress };
    this.best = progress.finished ? undefined : best;
  }
}

export function standingOf({ engine, next, bestWeights, meter }: Job): Standing {
  return {
    finished: next === 'done',
    bookmark: engine.core.call('bookmark', { task: 'fit' }).value,
    privacy: meter && (plain(meter.report, 'privacy', 'internal') as PrivacyReport),
    best: bestWeights,
  };
}

/** All that a resumed fit must share with the one that it finishes. */
export function describeFit({ core }: Engine, data: unknown, { json, validation }: FitArguments): SavedPlan['options'] {
  const describe = (set: unknown): unknown[] =>
    ['x', 'y', 'sampleWeights'].map((name) => {
      const tensor = memberOf(set, name);
      const values = memberOf(tensor, 'data');
      if (!ArrayBuffer.isView(values) || values.byteLength === 0) return null;
      const sample = new Uint8Array(values.buffer, values.byteOffset, Math.min(values.byteLength, SAMPLE_BYTES));
      return [describeTensor(tensor, name, 'invalidData'), core.call('checksum', {}, sample).value];
    });
  // Even a count or a checksum of private examples would tell of them.
  const sets = memberOf(json, 'privacy') ? [] : [data, validation];
  return { ...(json as object), resume: undefined, doctor: undefined, data: sets.flatMap(describe) };
}

/** JSON with the keys in order. */
function canonical(value: unknown): string {
  const sorted = (_key: string, item: unknown): unknown =>
    classOf(item) === 'Object'
      ? Object.fromEntries(Object.entries(item as object).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item;
  return value === undefined ? 'the default' : JSON.stringify(value, sorted);
}
