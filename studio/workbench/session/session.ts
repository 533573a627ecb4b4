// A project's training: the run in progress, the runs before it, and the trained model with its report.

import { batch, computed, type ReadonlySignal, signal } from '@preact/signals';
import { HomegradError, loadModel, type Model, type Progress } from 'homegrad';
import { type DataModel, modelFor, type Problem } from 'homegrad/data';
import { useEffect, useMemo } from 'preact/hooks';
import type { Project } from '../../app/project.js';
import { bundle, unbundle } from './bundle.js';
import { type Checkpoint, Fit } from './fit.js';
import { type Run, scoreOf } from './run.js';
import { DEFAULT_SEED, fitOf, optimizerOf, type Settings, specOf } from './settings.js';

const RESULT = 'workbench-result';
const CHECKPOINT = 'workbench-checkpoint';
const MOST_RUNS = 10;

export type Status = 'restoring' | 'idle' | 'starting' | 'training' | 'paused' | 'scoring';

/** A project's `state.workbench`. */
interface Stored {
  version: 1;
  settings: Settings;
  runs: Run[];
}

/** The file of a trained model. `network` is the part that was trained, where that is not the whole. */
interface Result<Report> {
  model: Uint8Array;
  network?: Uint8Array;
  report: Report;
}

/** A project of any kind. */
type Home = Pick<Project<object>, 'onClose' | 'putFile' | 'getFile' | 'deleteFile'> & {
  state: ReadonlySignal<object>;
  update: (patch: never) => void;
};

/** Why a run is cut short: to keep what it has learned, to drop it, or to go on when the project is opened again. */
type Ending = 'stop' | 'discard' | 'leave';

export class Session<Report = unknown> {
  /** The latest trained model, which takes raw data. It stays while another trains. */
  readonly model = signal<DataModel | undefined>(undefined);
  readonly report = signal<Report | undefined>(undefined);
  readonly status = signal<Status>('restoring');
  readonly busy = computed(() => this.status.value !== 'idle');
  /** Whether a run was cut off by a reload. `start` goes on with it. */
  readonly interrupted = signal(false);
  readonly error = signal<unknown>(undefined);
  /** The network that is training, or else the one behind `model`. It takes the problem's tensors. */
  readonly network = computed(() => this.learner.value ?? this.trained.value);
  readonly progress = signal<Progress | undefined>(undefined);
  readonly settings = computed(() => this.stored.value.settings);
  /** The runs that have ended, oldest first. */
  readonly runs = computed(() => this.stored.value.runs);
  /** The run in progress, or else the last one. */
  readonly run = computed(() => this.current.value ?? this.runs.value.at(-1));
  /** The run that last ended in this tab. */
  readonly ended = signal<Run | undefined>(undefined);

  private readonly learner = signal<Model | undefined>(undefined);
  private readonly trained = signal<Model | undefined>(undefined);
  private readonly current = signal<Run | undefined>(undefined);
  private readonly stored = computed<Stored>(
    () => (this.project.state.value as { workbench?: Stored }).workbench ?? { version: 1, settings: {}, runs: [] },
  );
  /** Restoring, runs, saves and forgetting take turns. */
  private queue = Promise.resolve();
  private control: { abort: AbortController; ending?: Ending } | undefined;
  private fit: Fit | undefined;

  constructor(private readonly project: Home) {
    void this.inTurn(() => this.restore().finally(() => this.control || (this.status.value = 'idle')));
  }

  configure(settings: Settings): void {
    this.store({ settings });
  }

  /** Trains, scores and saves, in place of any run in progress. A failure goes to `error`. */
  start(problem: Problem<Report>): Promise<void> {
    this.cut('discard');
    const control: typeof this.control = (this.control = { abort: new AbortController() });
    this.status.value = 'starting';
    this.error.value = undefined;
    return this.inTurn(async () => {
      try {
        if (!control.ending) await this.conduct(problem, control);
      } finally {
        batch(() => {
          this.interrupted.value = false;
          this.current.value = this.fit = undefined;
          if (this.control !== control) return;
          this.control = undefined;
          this.status.value = 'idle';
        });
      }
    });
  }

  pause = (): Promise<void> => this.steer('paused', (fit) => fit.pause());
  step = (): Promise<void> => this.steer('paused', (fit) => fit.step());
  resume = (): Promise<void> => this.steer('training', (fit) => fit.resume());
  /** Ends the run, and keeps what it has learned. */
  stop = (): void => this.cut('stop');

  /** Stores `model` again, after it has been changed in place. */
  save(): Promise<void> {
    return this.inTurn(() => this.storeResult());
  }

  /** Drops the model, its report and the runs, which other data would make meaningless. */
  forget(): Promise<void> {
    this.cut('discard');
    const clear = (): Promise<void> =>
      batch(() => {
        this.interrupted.value = false;
        this.progress.value = undefined;
        if (this.runs.value.length > 0) this.store({ runs: [] });
        return this.adopt();
      });
    void clear();
    return this.inTurn(async () => {
      await Promise.all([clear(), this.project.deleteFile(RESULT), this.project.deleteFile(CHECKPOINT)]);
    });
  }

  /** Frees the models. A run in progress goes on when the project is next opened. */
  async close(): Promise<void> {
    await this.fit?.save();
    this.cut('leave');
    await this.inTurn(() => this.adopt());
  }

  private inTurn(work: () => Promise<unknown>): Promise<void> {
    return (this.queue = this.queue.then(work).then(
      () => undefined,
      (error: unknown) => void (this.error.value = error),
    ));
  }

  private store(patch: Partial<Stored>): void {
    this.project.update({ workbench: { ...this.stored.value, ...patch } } as never);
  }

  private cut(ending: Ending): void {
    if (!this.control) return;
    this.control.ending = ending;
    this.control.abort.abort();
  }

  private async steer(status: Status, act: (fit: Fit) => Promise<void>): Promise<void> {
    const { fit } = this;
    if (!fit) return;
    try {
      await act(fit);
      if (this.fit === fit && !this.control?.ending) this.status.value = status;
    } catch (error) {
      if (this.fit === fit) this.error.value = error;
    }
  }

  private async read<Value>(name: string): Promise<Value | undefined> {
    const file = await this.project.getFile(name);
    return file && unbundle<Value>(file);
  }

  private async restore(): Promise<void> {
    this.interrupted.value = (await this.project.getFile(CHECKPOINT)) !== undefined;
    const result = await this.read<Result<Report>>(RESULT);
    if (!result) return;
    const model = await loadModel(result.model);
    await this.adopt(model, result.network ? await loadModel(result.network) : model, result.report);
  }

  private async adopt(model?: Model, network?: Model, report?: Report): Promise<void> {
    const before = [this.model.peek(), this.trained.peek()];
    batch(() => {
      this.model.value = model as DataModel | undefined;
      this.trained.value = network;
      this.report.value = report;
    });
    for (const old of before) await old?.dispose();
  }

  private async storeResult(
    model: Model | undefined = this.model.value,
    network = this.trained.value,
    report = this.report.value,
  ): Promise<void> {
    if (!model) return;
    const result = {
      model: await model.save(),
      network: network === model ? undefined : await network?.save(),
      report,
    };
    await this.project.putFile(RESULT, bundle(result));
  }

  private async conduct(problem: Problem<Report>, control: NonNullable<typeof this.control>): Promise<void> {
    try {
      const saved = this.interrupted.value ? await this.read<Checkpoint>(CHECKPOINT) : undefined;
      this.interrupted.value = false;
      const run = await this.train(problem, saved, control.abort.signal).catch((error: unknown) => {
        // The data is no longer what the checkpoint was learning.
        if (!saved || !(error instanceof HomegradError) || !error.code.startsWith('invalid')) throw error;
        return this.train(problem, undefined, control.abort.signal);
      });
      if (run.training.length > 0 || run.findings.length > 0) await this.conclude(problem, run, control);
    } finally {
      await this.release();
      if (control.ending !== 'leave') await this.project.deleteFile(CHECKPOINT);
    }
  }

  private async release(): Promise<void> {
    const learner = this.learner.value;
    this.learner.value = undefined;
    if (learner !== this.trained.value) await learner?.dispose();
  }

  private async train(problem: Problem<Report>, saved: Checkpoint | undefined, signal: AbortSignal): Promise<Run> {
    await this.release();
    const settings = saved?.run.settings ?? this.settings.value;
    const { backend, seed = DEFAULT_SEED } = settings;
    const options = fitOf(problem, settings);
    const model = (this.learner.value = saved?.model
      ? await loadModel(saved.model, { backend })
      : await modelFor(problem, specOf(problem, settings), { backend, seed }));
    const { type: optimizer, learningRate } = optimizerOf(options);
    const from = saved ?? {
      run: {
        number: (this.runs.value.at(-1)?.number ?? 0) + 1,
        settings,
        optimizer,
        learningRate,
        batchSize: options.batchSize ?? 32,
        parameters: (await model.summary()).trainableParameters,
        seconds: 0,
        training: [],
        validation: [],
        findings: [],
      },
    };
    const fit = (this.fit = new Fit(model, from, {
      report: (run, progress) => batch(() => void ([this.current.value, this.progress.value] = [run, progress])),
      store: (checkpoint) => this.project.putFile(CHECKPOINT, bundle(checkpoint)),
      warn: (error) => (this.error.value = error),
    }));
    const training = fit.train(problem.data, options, signal);
    if (!saved) void fit.save();
    this.status.value = saved?.paused ? 'paused' : 'training';
    await training;
    this.fit = undefined;
    return fit.run;
  }

  /** Scores the run and keeps its model. One that blew up, or that was dropped, leaves the earlier model in place. */
  private async conclude(problem: Problem<Report>, run: Run, control: NonNullable<typeof this.control>): Promise<void> {
    const isWanted = (): boolean => control.ending === undefined || control.ending === 'stop';
    const network = this.learner.value;
    if (!network || !isWanted()) return;
    let record: Run = { ...run, outcome: 'diverged' };
    if (!run.findings.some(({ symptom }) => symptom === 'diverged')) {
      const outcome = control.ending ? 'stopped' : 'finished';
      this.status.value = 'scoring';
      const report = await problem.score(network);
      const model = (await problem.complete?.(network, { backend: run.settings.backend })) ?? network;
      if (control.ending === 'discard') return model.dispose();
      // A full disk must not cost the model, which can still be exported.
      await this.storeResult(model, network, report).catch((error: unknown) => (this.error.value = error));
      await this.project.deleteFile(CHECKPOINT);
      await this.adopt(model, network, report);
      record = { ...run, outcome, score: scoreOf(report) };
    }
    this.store({ runs: [...this.runs.value, record].slice(-MOST_RUNS) });
    this.ended.value = record;
  }
}

/** The project's session, until the project closes. Call it once for a project. */
export function useSession<Report = unknown>(project: Home): Session<Report> {
  const session = useMemo(() => new Session<Report>(project), [project]);
  useEffect(() => project.onClose(() => session.close()), [session]);
  return session;
}
