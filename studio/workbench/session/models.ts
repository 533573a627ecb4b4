// The model in use. The project's state names its file, so it follows an undo as it follows a new run.

import { batch, computed, effect, type ReadonlySignal, signal } from '@preact/signals';
import { HomegradError, loadModel, type Model } from 'homegrad';
import { messages } from '../../base/i18n.js';
import type { Project } from '../../base/project.js';
import { newId } from '../../storage/database.js';
import { bundle, unbundle } from './bundle.js';
import { type ModelInUse, modelInUseOf, SOLE_MODEL, type TrainingState } from '../../runs/stored.js';

const t = messages({
  en: { use: (run: number) => `use the model of run ${run}` },
  zh: { use: (run: number) => `改用第 ${run} 次训练的模型` },
});

/** A project of any kind. */
export type Home = Pick<Project<object>, 'onClose' | 'keepFile' | 'getFile' | 'deleteFile'> & {
  state: ReadonlySignal<object>;
  update: (patch: never) => void;
  change: (label: () => string, patch: never) => void;
};

/** `network` is the part that was trained, which may be the whole. */
interface Parts<Report> {
  model: Model;
  network: Model;
  report: Report;
}

export interface Trained<Report> extends Parts<Report>, ModelInUse {}

/** A model's file, which has no `network` where that is the whole. */
interface Saved<Report> {
  model: Uint8Array;
  network?: Uint8Array;
  report: Report;
}

/** Names the model anew, and gives the contents of its file. */
export async function serialize<Report>(parts: Parts<Report>, run?: number): Promise<[Trained<Report>, Blob]> {
  const { model, network, report } = parts;
  const saved = { model: await model.save(), network: network === model ? undefined : await network.save(), report };
  return [{ model, network, report, run, file: `model-${newId()}` }, bundle(saved)];
}

async function dispose(parts: Parts<unknown> | undefined): Promise<void> {
  for (const model of new Set([parts?.model, parts?.network])) await model?.dispose();
}

export class Models<Report> {
  readonly current = signal<Trained<Report> | undefined>(undefined);
  /** Resolves when `current` is the model that the state names. */
  loading = Promise.resolve();

  private readonly inUse = computed(() => modelInUseOf(this.project.state.value));
  private readonly wanted = computed(() => this.inUse.value.file);
  private readonly stopFollowing: () => void;

  constructor(
    private readonly project: Home,
    onError: (error: unknown) => void,
  ) {
    this.stopFollowing = effect(() => {
      const file = this.wanted.value;
      this.loading = this.loading.then(() => this.load(file)).catch(onError);
    });
  }

  /** Where another model goes for it, this can be undone. That one stays with its run, as it was last revised. */
  use(file: string, run: number): void {
    const [{ workbench }, before]: [TrainingState, ModelInUse] = [this.project.state.value, this.inUse.value];
    if (!workbench || !this.current.value) return this.project.update({ modelInUse: { file, run } } as never);
    const runs = workbench.runs.map((other) =>
      other.number === before.run ? { ...other, model: before.file } : other,
    );
    batch(() => {
      this.project.update({ workbench: { ...workbench, runs } } as never);
      this.record(() => t.use(run), { file, run });
    });
  }

  /** For a model that is in memory already, once the state names it. */
  adopt(trained?: Trained<Report>): Promise<void> {
    const before = this.current.peek();
    this.current.value = trained;
    return dispose(before);
  }

  async revise(model: Model, label: () => string, report: Report, patch?: object): Promise<boolean> {
    const before = this.current.value;
    if (before?.model !== model) return false;
    const [revised, contents] = await serialize({ ...before, report }, before.run);
    if (this.current.value !== before || this.wanted.value !== before.file) return false;
    await batch(() => {
      this.record(label, revised, patch);
      this.current.value = revised;
      return this.project.keepFile(revised.file, contents);
    });
    return true;
  }

  async close(): Promise<void> {
    this.stopFollowing();
    await this.loading;
    await this.adopt();
  }

  private record(label: () => string, { file, run }: ModelInUse, patch?: object): void {
    // Spelt out first, so that an undo knows the run of a sole model.
    this.project.update({ modelInUse: this.inUse.value } as never);
    this.project.change(label, { ...patch, modelInUse: { file, run } } as never);
  }

  private async load(file: string): Promise<void> {
    if (file !== this.wanted.peek() || file === this.current.peek()?.file) return;
    const { run } = this.inUse.peek();
    let trained: Trained<Report> | undefined;
    try {
      const contents = await this.project.getFile(file);
      if (!contents && file === SOLE_MODEL) return;
      if (!contents) throw new HomegradError('invalidFile', 'this model is missing from the project; train it again');
      const saved = await unbundle<Saved<Report>>(contents);
      const model = await loadModel(saved.model);
      trained = {
        file,
        run,
        model,
        network: saved.network ? await loadModel(saved.network) : model,
        report: saved.report,
      };
    } finally {
      // Even after a failure, the model before it must not answer in its name.
      await (file === this.wanted.peek() ? this.adopt(trained) : dispose(trained));
    }
  }
}
