// A project's training: the run in progress, the runs before it, and the trained model with its report.

import { batch, computed, effect, type ReadonlySignal, signal } from '@preact/signals';
import { HomegradError, loadModel, type Model, type Progress } from 'homegrad';
import { type DataModel, modelFor, type Problem } from 'homegrad/data';
import { useEffect, useMemo } from 'preact/hooks';
import { messages } from '../../app/i18n.js';
import type { Project } from '../../app/project.js';
import { newId } from '../../storage/database.js';
import { bundle, unbundle } from './bundle.js';
import { type Checkpoint, Fit } from './fit.js';
import { type Run, scoreOf } from './run.js';
import { DEFAULT_SEED, fitOf, optimizerOf, type Settings, specOf } from './settings.js';
import { CHECKPOINT, type ModelInUse, modelInUseOf, SOLE_MODEL, type Stored, type TrainingState } from './stored.js';

const MOST_RUNS = 20;

const t = messages({
  en: { use: (run: number) => `use the model of run ${run}`, revise: 'change the model' },
  zh: { use: (run: number) => `改用第 ${run} 次训练的模型`, revise: '修改模型' },
});

export type Status = 'restoring' | 'idle' | 'starting' | 'training' | 'paused' | 'scoring';

/** The file of a trained model. `network` is the part that was trained, where that is not the whole. */
interface Result<Report> {
  model: Uint8Array;
  network?: Uint8Array;
  report: Report;
}

/** A project of any kind. */
type Home = Pick<Project<object>, 'onClose' | 'keepFile' | 'getFile' | 'deleteFile'> & {
  state: ReadonlySignal<object>;
  update: (patch: never) => void;
  change: (label: () => string, patch: never) => void;
};

/** A trained model, loaded from the project's file `id`. */
interface Loaded<Report> {
  id: string;
  model: Model;
  network: Model;
  report: Report;
}

async function fileOf<Report>({ model, network, report }: Omit<Loaded<Report>, 'id'>): Promise<Blob> {
  return bundle({ model: await model.save(), network: network === model ? undefined : await network.save(), report });
}

async function dispose(loaded: Pick<Loaded<unknown>, 'model' | 'network'> | undefined): Promise<void> {
  for (const model of new Set([loaded?.model, loaded?.network])) await model?.dispose();
}

/** Why a run is cut short: to keep what it has learned, to drop it, or to go on when the project is opened again. */
type Ending = 'stop' | 'discard' | 'leave';

interface Control {
  abort: AbortController;
  ending?: Ending;
}

export class Session<Report = unknown> {
  /** The model in use, which takes raw data. It stays while another trains. */
  readonly model = computed(() => this.loaded.value?.model as DataModel | undefined);
  /** Changes with `model`, and with each `revise`. A reload keeps it. */
  readonly modelId = computed(() => this.loaded.value?.id);
  /** The number of the run that trained `model`. */
  readonly modelRun = computed(() => (this.loaded.value ? this.inUse.value.run : undefined));
  readonly report = signal<Report | undefined>(undefined);
  readonly status = signal<Status>('restoring');
  readonly busy = computed(() => this.status.value !== 'idle');
  /** Whether a run was cut off by a reload. `start` goes on with it. */
  readonly interrupted = signal(false);
  readonly error = signal<unknown>(undefined);
  /** The network that is training, or else the one behind `model`. It takes the problem's tensors. */
  readonly network = computed(() => this.learner.value ?? this.loaded.value?.network);
  readonly progress = signal<Progress | undefined>(undefined);
  readonly settings = computed(() => this.stored.value.settings);
  /** The runs that have ended, oldest first. */
  readonly runs = computed(() => this.stored.value.runs);
  /** The run in progress, or else the last one. */
  readonly run = computed(() => this.current.value ?? this.runs.value.at(-1));
  /** The run that last ended in this tab. */
  readonly ended = signal<Run | undefined>(undefined);

  private readonly learner = signal<Model | undefined>(undefined);
  private readonly loaded = signal<Loaded<Report> | undefined>(undefined);
  private readonly inUse = computed(() => modelInUseOf(this.project.state.value));
  private readonly wanted = computed(() => this.inUse.value.file);
  private readonly current = signal<Run | undefined>(undefined);
  private readonly stored = computed<Stored>(
    () => (this.project.state.value as TrainingState).workbench ?? { version: 1, settings: {}, runs: [] },
  );
  /** Restoring and runs take turns. */
  private queue = Promise.resolve();
  /** Loads take turns of their own, so that the model can change during a run. */
  private loading = Promise.resolve();
  private readonly stopFollowing: () => void;
  private control: Control | undefined;
  private fit: Fit | undefined;

  /** `dataOf` gives a text that is equal for equal data. */
  constructor(
    private readonly project: Home,
    readonly dataOf: () => string | undefined,
  ) {
    this.stopFollowing = effect(() => {
      const id = this.wanted.value;
      this.loading = this.loading.then(() => this.load(id)).catch((error: unknown) => void (this.error.value = error));
    });
    void this.inTurn(() => this.restore().finally(() => this.control || (this.status.value = 'idle')));
  }

  configure(settings: Settings): void {
    this.store({ settings });
  }

  /** Trains, scores and saves, in place of any run in progress. A failure goes to `error`. */
  start(problem: Problem<Report>): Promise<void> {
    this.cut('discard');
    const control: Control = (this.control = { abort: new AbortController() });
    const data = this.dataOf();
    this.status.value = 'starting';
    this.error.value = undefined;
    return this.inTurn(async () => {
      try {
        if (!control.ending) await this.conduct(problem, data, control);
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

  /** Puts an earlier run's model in use. It can be undone. */
  use({ number, model }: Run): void {
    if (model) this.replace(() => t.use(number), { file: model, run: number });
  }

  /**
   * Stores `model` after it has been changed in place, as a step that can be undone together with `patch`. It gives
   * false, and stores nothing, if another model has taken its place meanwhile.
   */
  async revise(model: Model, label: () => string, report: Report, patch: object = {}): Promise<boolean> {
    const loaded = this.loaded.value;
    if (loaded?.model !== model) return false;
    const revised = { ...loaded, id: `model-${newId()}`, report };
    const file = await fileOf(revised);
    if (this.loaded.value !== loaded || this.wanted.value !== loaded.id) return false;
    await batch(() => {
      this.replace(label, { file: revised.id, run: this.inUse.value.run }, patch);
      [this.loaded.value, this.report.value] = [revised, report];
      return this.project.keepFile(revised.id, file);
    });
    return true;
  }

  async save(): Promise<void> {
    const [model, report] = [this.model.value, this.report.value];
    if (model && report) await this.revise(model, () => t.revise, report);
  }

  async forget(): Promise<void> {
    this.interrupted.value = false;
  }

  /** Frees the models. A run in progress goes on when the project is next opened. */
  async close(): Promise<void> {
    await this.fit?.save();
    this.cut('leave');
    await this.queue;
    this.stopFollowing();
    await this.loading;
    await this.adopt();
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
    await this.loading;
  }

  private async load(id: string): Promise<void> {
    if (id !== this.wanted.peek() || id === this.modelId.peek()) return;
    let loaded: Loaded<Report> | undefined;
    try {
      const result = await this.read<Result<Report>>(id);
      if (!result && id === SOLE_MODEL) return;
      if (!result) throw new HomegradError('invalidFile', 'this model is missing from the project; train it again');
      const model = await loadModel(result.model);
      loaded = { id, model, network: result.network ? await loadModel(result.network) : model, report: result.report };
    } finally {
      // Even after a failure, the model before it must not answer in its name.
      await (id === this.wanted.peek() ? this.adopt(loaded) : dispose(loaded));
    }
  }

  private adopt(loaded?: Loaded<Report>): Promise<void> {
    const before = this.loaded.peek();
    batch(() => void ([this.loaded.value, this.report.value] = [loaded, loaded?.report]));
    return dispose(before);
  }

  /** The model that goes stays with its run, as it was last revised. */
  private replace(label: () => string, modelInUse: ModelInUse, patch?: object): void {
    const { file, run: number } = this.inUse.value;
    const runs = this.runs.value.map((run) => (run.number === number ? { ...run, model: file } : run));
    batch(() => {
      if (!this.loaded.value) return this.project.update({ modelInUse } as never);
      // Spelt out, so that the history names the file even if it is the sole model.
      this.project.update({ modelInUse: this.inUse.value } as never);
      if (number !== modelInUse.run) this.store({ runs });
      this.project.change(label, { ...patch, modelInUse } as never);
    });
  }

  private async conduct(problem: Problem<Report>, data: string | undefined, control: Control): Promise<void> {
    try {
      const found = this.interrupted.value ? await this.read<Checkpoint>(CHECKPOINT) : undefined;
      const saved = (found?.run.data ?? data) === data ? found : undefined;
      this.interrupted.value = false;
      const run = await this.train(problem, data, saved, control.abort.signal).catch((error: unknown) => {
        // The data is no longer what the checkpoint was learning.
        if (!saved || !(error instanceof HomegradError) || !error.code.startsWith('invalid')) throw error;
        return this.train(problem, data, undefined, control.abort.signal);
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
    if (learner !== this.loaded.value?.network) await learner?.dispose();
  }

  private async train(
    problem: Problem<Report>,
    data: string | undefined,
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
        data,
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
    const isWanted = (): boolean => control.ending === undefined || control.ending === 'stop';
    const network = this.learner.value;
    if (!network || !isWanted()) return;
    if (run.findings.some(({ symptom }) => symptom === 'diverged')) return this.list({ ...run, outcome: 'diverged' });
    const outcome = control.ending ? 'stopped' : 'finished';
    this.status.value = 'scoring';
    const report = await problem.score(network);
    const model = (await problem.complete?.(network, { backend: run.settings.backend })) ?? network;
    const made = { id: `model-${newId()}`, model, network, report };
    try {
      const file = await fileOf(made);
      await this.loading;
      if (control.ending === 'discard') return;
      const record: Run = { ...run, outcome, score: scoreOf(report), model: made.id };
      const takesOver = !this.loaded.value || (outcome === 'finished' && run.findings.length === 0);
      await batch(() => {
        // The run is over, even if the project is being left.
        const writes = [this.project.keepFile(made.id, file), this.project.deleteFile(CHECKPOINT)];
        if (takesOver) this.use(record);
        this.list(record);
        return Promise.all([...writes, takesOver && this.adopt(made)]);
      });
    } finally {
      if (model !== network && model !== this.model.value) await model.dispose();
    }
  }

  private list(record: Run): void {
    const runs = [...this.runs.value, record];
    const oldest = runs.length > MOST_RUNS && runs.find(({ number }) => number !== this.inUse.value.run);
    this.store({ runs: runs.filter((run) => run !== oldest) });
    this.ended.value = record;
  }
}

/** The project's session, until the project closes. Call it once for a project. */
export function useSession<Report = unknown>(project: Home, dataOf?: () => string): Session<Report> {
  const session = useMemo(() => new Session<Report>(project, () => dataOf?.()), [project]);
  useEffect(() => project.onClose(() => session.close()), [session]);
  return session;
}
