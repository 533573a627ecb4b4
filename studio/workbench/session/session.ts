// A project's training: the run in progress, the runs before it, and the trained model with its report.

import { batch, computed, effect, signal } from '@preact/signals';
import { HomegradError, loadModel, type Model, type Progress } from 'homegrad';
import { type DataModel, modelFor, type Problem } from 'homegrad/data';
import { useEffect, useMemo } from 'preact/hooks';
import { bundle, unbundle } from './bundle.js';
import { type Checkpoint, Fit } from './fit.js';
import { type Home, Models, serialize } from './models.js';
import { type Run, scoreOf } from '../../runs/run.js';
import { DEFAULT_SEED, fitOf, optimizerOf, type Settings, specOf } from '../../runs/settings.js';
import { CHECKPOINT, type Stored, type TrainingState } from '../../runs/stored.js';

const MOST_RUNS = 20;

export type Status = 'restoring' | 'idle' | 'starting' | 'training' | 'paused' | 'scoring';

/** Why a run is cut short: to keep what it has learned, or to go on when the project is opened again. */
type Ending = 'stop' | 'leave';

type Origin = Pick<Run, 'data' | 'source'>;

interface Control {
  abort: AbortController;
  ending?: Ending;
}

export class Session<Report = unknown> {
  /** The model in use, which takes raw data. It stays while another trains. */
  readonly model = computed(() => this.models.current.value?.model as DataModel | undefined);
  /** Changes with `model`, and with each `revise`. A reload keeps it. */
  readonly modelId = computed(() => this.models.current.value?.file);
  /** The number of the run that trained `model`. */
  readonly modelRun = computed(() => this.models.current.value?.run);
  readonly report = computed(() => this.models.current.value?.report);
  readonly status = signal<Status>('restoring');
  readonly busy = computed(() => this.status.value !== 'idle');
  /** Whether a run was cut off by a reload. `start` goes on with it. */
  readonly interrupted = signal(false);
  readonly error = signal<unknown>(undefined);
  /** The network that is training, or else the one behind `model`. It takes the problem's tensors. */
  readonly network = computed(() => this.learner.value ?? this.models.current.value?.network);
  readonly progress = signal<Progress | undefined>(undefined);
  readonly settings = computed(() => this.stored.value.settings);
  /** The runs that have ended, oldest first. */
  readonly runs = computed(() => this.stored.value.runs);
  /** The run in progress, or else the last one. */
  readonly run = computed(() => this.current.value ?? this.runs.value.at(-1));
  /** The run that last ended in this tab, with no other waiting to start. */
  readonly ended = signal<Run | undefined>(undefined);

  private readonly learner = signal<Model | undefined>(undefined);
  private readonly models: Models<Report>;
  private readonly current = signal<Run | undefined>(undefined);
  private readonly stored = computed<Stored>(
    () => (this.project.state.value as TrainingState).workbench ?? { version: 1, settings: {}, runs: [] },
  );
  /** Restoring and runs take turns. */
  private queue = Promise.resolve();
  private readonly stopNoting: () => void;
  private control: Control | undefined;
  private fit: Fit | undefined;

  /** `dataOf` and `sourceOf` give what a run that started now would have as its `data` and `source`. */
  constructor(
    private readonly project: Home,
    private readonly dataOf: () => string | undefined,
    private readonly sourceOf: () => string | undefined,
  ) {
    this.models = new Models(project, (error) => (this.error.value = error));
    this.stopNoting = effect(() => {
      const [source, { runs, source: noted }] = [sourceOf(), this.stored.value];
      if (source !== noted && runs.some((run) => run.source !== undefined)) this.store({ source });
    });
    void this.inTurn(() => this.restore().finally(() => this.control || (this.status.value = 'idle')));
  }

  configure(settings: Settings): void {
    this.store({ settings });
  }

  /** Trains, scores and saves, after it has stopped any run in progress. A failure goes to `error`. */
  start(problem: Problem<Report>): Promise<void> {
    this.cut('stop');
    const control: Control = (this.control = { abort: new AbortController() });
    const origin = { data: this.dataOf(), source: this.sourceOf() };
    this.status.value = 'starting';
    this.error.value = undefined;
    return this.inTurn(async () => {
      try {
        if (!control.ending) await this.conduct(problem, origin, control);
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
  /** Ends the run, and keeps what it has learned beside the model in use. */
  stop = (): void => this.cut('stop');

  isOnOtherData({ data }: Run): boolean {
    return data !== undefined && data !== this.dataOf();
  }

  /** Puts an earlier run's model in use. It can be undone. */
  use({ number, model }: Run): void {
    if (model) this.models.use(model, number);
  }

  /**
   * Stores `model` after it has been changed in place, as a step that can be undone together with `patch`. It gives
   * false, and stores nothing, if another model has taken its place meanwhile.
   */
  revise(model: Model, label: () => string, report: Report, patch?: object): Promise<boolean> {
    return this.models.revise(model, label, report, patch);
  }

  /** Frees the models. A run in progress goes on when the project is next opened. */
  async close(): Promise<void> {
    await this.fit?.save();
    this.cut('leave');
    await this.queue;
    this.stopNoting();
    await this.models.close();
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

  private async restore(): Promise<void> {
    this.interrupted.value = (await this.project.getFile(CHECKPOINT)) !== undefined;
    await this.models.loading;
  }

  private async conduct(problem: Problem<Report>, origin: Origin, control: Control): Promise<void> {
    try {
      const file = this.interrupted.value ? await this.project.getFile(CHECKPOINT) : undefined;
      const found = file && (await unbundle<Checkpoint>(file));
      const saved = (found?.run.data ?? origin.data) === origin.data ? found : undefined;
      this.interrupted.value = false;
      const run = await this.train(problem, origin, saved, control.abort.signal).catch((error: unknown) => {
        // The data is no longer what the checkpoint was learning.
        if (!saved || !(error instanceof HomegradError) || !error.code.startsWith('invalid')) throw error;
        return this.train(problem, origin, undefined, control.abort.signal);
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
    if (learner !== this.models.current.value?.network) await learner?.dispose();
  }

  private async train(
    problem: Problem<Report>,
    origin: Origin,
    saved: Checkpoint | undefined,
    signal: AbortSignal,
  ): Promise<Run> {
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
        ...origin,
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
      store: (checkpoint) => this.project.keepFile(CHECKPOINT, bundle(checkpoint)),
      warn: (error) => (this.error.value = error),
    }));
    const training = fit.train(problem.data, options, signal);
    if (!saved) void fit.save();
    this.status.value = saved?.paused ? 'paused' : 'training';
    await training;
    this.fit = undefined;
    return fit.run;
  }

  /** Scores the run and keeps its model. One that was stopped, or has a finding, replaces no model by itself. */
  private async conclude(problem: Problem<Report>, run: Run, control: Control): Promise<void> {
    const network = this.learner.value;
    if (!network || control.ending === 'leave') return;
    const hasDiverged = run.findings.some(({ symptom }) => symptom === 'diverged');
    if (hasDiverged) return this.list({ ...run, outcome: 'diverged' }, control);
    const outcome = control.ending ? 'stopped' : 'finished';
    this.status.value = 'scoring';
    const report = await problem.score(network);
    const model = (await problem.complete?.(network, { backend: run.settings.backend })) ?? network;
    try {
      const [trained, contents] = await serialize({ model, network, report }, run.number);
      await this.models.loading;
      const record: Run = { ...run, outcome, score: scoreOf(report), model: trained.file };
      const takesOver = !this.model.value || (outcome === 'finished' && run.findings.length === 0);
      await batch(() => {
        // The run is over, even if the project is being left.
        const work = [this.project.keepFile(trained.file, contents), this.project.deleteFile(CHECKPOINT)];
        if (takesOver) {
          this.use(record);
          work.push(this.models.adopt(trained));
        }
        this.list(record, control);
        return Promise.all(work);
      });
    } finally {
      if (model !== network && model !== this.model.value) await model.dispose();
    }
  }

  private list(record: Run, control: Control): void {
    const runs = [...this.runs.value, record];
    const oldest = runs.length > MOST_RUNS && runs.find(({ number }) => number !== this.modelRun.value);
    this.store({ runs: runs.filter((run) => run !== oldest) });
    if (this.control === control) this.ended.value = record;
  }
}

/** The project's session, until the project closes. Call it once for a project. `sourceOf` must read its state. */
export function useSession<Report = unknown>(
  project: Home,
  dataOf = (): string | undefined => undefined,
  sourceOf = dataOf,
): Session<Report> {
  const session = useMemo(() => new Session<Report>(project, dataOf, sourceOf), [project]);
  useEffect(() => project.onClose(() => session.close()), [session]);
  return session;
}
