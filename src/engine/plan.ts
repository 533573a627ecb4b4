// A model's latest fit: what it set out to do and how far it came, which is what `resume` goes on from.

import type { EpochMetrics, FitResult, PrivacyReport } from '../base/types/results.js';
import { HomegradError } from '../base/errors.js';
import { classOf, memberOf, plain } from './arguments.js';
import { type Bookmark, withNumbers } from './core.js';
import type { Identity, StreamIdentity } from './fit/identity.js';
import type { FitJob as Job } from './fit/fit-job.js';
import { type Notes, type NoteTexts, readNote } from './notes.js';
import { PrivacyRecord } from './privacy/record.js';
import type { Values } from './state.js';

/** The `fit` member of a model file. */
export interface SavedPlan extends Identity {
  stream?: StreamIdentity;
  /** The epochs in the model's history when the fit began. */
  before: number;
  finished: boolean;
  bookmark: Bookmark;
  privacy?: PrivacyReport;
}

/** How far a fit has come, with early stopping's weights. */
export interface Standing extends Pick<SavedPlan, 'finished' | 'bookmark' | 'privacy' | 'stream'> {
  best: Values | undefined;
}

/** How far the running fit has come, or had at its last snapshot. */
type Locate = (atSnapshot: boolean) => Standing | undefined;

export class Plan {
  /** Early stopping's weights, where `saved` is unfinished. */
  best: Values | undefined;
  private running: { identity: Identity; before: number; locate: Locate } | undefined;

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

  /** What such a fit goes on from, if anything. It refuses to drop an unfinished one by mistake. */
  toResume({ options, fingerprint }: Identity): SavedPlan | undefined {
    const { saved } = this;
    if (!saved?.bookmark.steps) return undefined;
    const [was, is] = [saved.options, options];
    const hasSameValues = (saved.fingerprint ?? fingerprint) === fingerprint;
    if (!hasSameValues || canonical(was['data']) !== canonical(is['data'])) {
      this.checkTakesOtherExamples();
      return undefined;
    }
    // A file that lacks it knows all of its data from here on.
    saved.fingerprint = fingerprint;
    const name = Object.keys({ ...was, ...is }).find((key) => canonical(was[key]) !== canonical(is[key]));
    if (name === undefined) return saved;
    if (saved.finished) return undefined;
    throw unfinished('invalidOption', `${name}: ${canonical(was[name])}, not ${canonical(is[name])}`);
  }

  /** Throws unless a fit that was to resume the saved one may start anew on other examples. */
  checkTakesOtherExamples(): void {
    if (!this.saved?.finished) throw unfinished('invalidData', 'other examples');
    // homegrad/data fits its encoding to the examples, so other ones come encoded in another way.
    if (this.notes.preprocessing?.['kind'] === undefined) return;
    const cure = 'train a new model on these, or if they are encoded as the first were, set resume to false';
    throw new HomegradError(
      'invalidData',
      `fit: this model's scaling and labels were fitted to other examples; ${cure}`,
    );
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
  follow(identity: Identity, resumed: SavedPlan | undefined, locate: Locate): void {
    this.running = { identity, before: resumed?.before ?? this.notes.epochs, locate };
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
  capture(atSnapshot: boolean): { fit?: string; best?: Values } {
    this.update(atSnapshot);
    return this.saved ? { fit: JSON.stringify(this.saved), best: this.best } : {};
  }

  /** Notes that the latest fit stands here. */
  moveTo({ best, ...progress }: Standing, fit: (Identity & { before: number }) | undefined = this.saved): void {
    if (!fit) return;
    this.saved = { ...fit, ...progress };
    this.best = progress.finished ? undefined : best;
  }

  private update(atSnapshot = false): void {
    const { running } = this;
    const standing = running?.locate(atSnapshot);
    if (running && standing) this.moveTo(standing, { ...running.identity, before: running.before });
  }
}

function unfinished(code: 'invalidData' | 'invalidOption', difference: string): HomegradError {
  return new HomegradError(code, `fit: the unfinished fit had ${difference}; give it the same, or start a new fit`);
}

export function standingOf({ engine, next, bestWeights, credit: meter }: Job, stream?: StreamIdentity): Standing {
  return {
    stream,
    finished: next === 'done',
    bookmark: engine.core.call('bookmark', { task: 'fit' }).value,
    privacy: meter && (plain(meter.report, 'privacy', 'internal') as PrivacyReport),
    best: bestWeights,
  };
}

/** JSON with the keys in order. */
function canonical(value: unknown): string {
  const sorted = (_key: string, item: unknown): unknown =>
    classOf(item) === 'Object'
      ? Object.fromEntries(Object.entries(item as object).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item;
  return value === undefined ? 'the default' : JSON.stringify(value, sorted);
}
