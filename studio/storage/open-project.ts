// A project while this tab has it open: its changes, their history, and whether all of it is saved.

import { batch, computed, effect, signal } from '@preact/signals';

import { inBothLanguages } from '../base/i18n.js';
import type { Project, ProjectModule } from '../base/project.js';
import { hasOtherRuns, modelFilesOf, withoutOtherRuns } from '../runs/stored.js';
import { type Claim, newId } from './database.js';
import { type Direction, NO_HISTORY, record, stepsOf, travel } from './history.js';
import { Imports } from './imports.js';
import { exportContents } from './projects.js';
import { Saver } from './saver.js';
import { announceChange } from './tabs.js';

export type OpenProject = ReturnType<typeof openProject>;

export function openProject(claim: Claim, module: Omit<ProjectModule<object>, 'Screen'>) {
  const { entry } = claim;
  const name = signal(entry.name);
  const state = signal({ ...structuredClone(module.initial), ...claim.state });
  const history = signal(claim.history);
  let isUnderstood = true;
  const filesOf = (some: object): string[] => {
    try {
      return [...modelFilesOf(some), ...(module.filesOf?.({ ...module.initial, ...some }) ?? [])];
    } catch {
      // A state that makes no sense must still open, to be exported with all of its files.
      isUnderstood = false;
      return claim.files;
    }
  };
  const saver = new Saver(claim, { name, state, history }, filesOf);
  if (module.filesOf && isUnderstood) saver.sweep().catch(reportError);

  const update = (patch: object): void => void (state.value = { ...state.peek(), ...patch });
  const imports = new Imports(state, update);
  const closers: (() => Promise<void>)[] = [];
  let gesture: unknown;

  const stopSaving = effect(() => {
    void [name.value, state.value, history.value];
    if (saver.hasChanged || saver.isWriting.peek()) void saver.save();
  });
  const status = computed(() => {
    if (saver.failure.value) return 'unsaved';
    return imports.isUnderWay.value ? 'importing' : saver.isWriting.value ? 'saving' : 'saved';
  });
  const warn = (event: Event): void => void (status.value !== 'saved' && event.preventDefault());
  addEventListener('beforeunload', warn);

  const project: Project<object> = {
    id: entry.id,
    kind: entry.kind,
    name,
    state,
    sample: entry.sample && !claim.state,
    update,
    change(label, patch, partOf) {
      const step = { id: newId(), label: inBothLanguages(label), keys: Object.keys(patch) };
      batch(() => {
        history.value = record(history.peek(), state.peek(), step, partOf !== undefined && partOf === gesture);
        gesture = partOf;
        update(patch);
      });
    },
    importing: (label, work) => imports.run(inBothLanguages(label), work),
    putFile: (file, blob) => saver.putFile(file, blob),
    keepFile: (file, blob) => saver.setFile(file, blob),
    deleteFile: (file) => saver.setFile(file),
    getFile: (file) => saver.getFile(file),
    onClose: (work) => void closers.push(work),
  };

  return {
    project,
    status,
    history,
    imports,
    failure: saver.failure,
    save: saver.save,
    travel(this: void, direction: Direction): void {
      gesture = undefined;
      batch(() => void ([history.value, state.value] = travel(history.peek(), state.peek(), direction, newId())));
    },
    hasHistory: computed(() => stepsOf(history.value).length > 0 || (isUnderstood && hasOtherRuns(state.value))),
    /** Erases all that the project keeps beside its present data and the model in use. */
    async eraseHistory(this: void): Promise<void> {
      const erased = saver.erase(withoutOtherRuns);
      batch(() => void ([history.value, state.value] = [NO_HISTORY, withoutOtherRuns(state.peek())]));
      await erased;
    },
    export: async (): Promise<void> => exportContents(await saver.contents()),
    /** What leaving would cost, once the writes under way have ended. */
    async risk(this: void): Promise<'unsaved' | 'importing' | undefined> {
      if (!imports.isUnderWay.value) await saver.settle();
      return status.value === 'unsaved' || status.value === 'importing' ? status.value : undefined;
    },
    async close(): Promise<void> {
      await Promise.allSettled(closers.map((work) => work()));
      await saver.close();
      stopSaving();
      removeEventListener('beforeunload', warn);
      announceChange();
    },
  };
}
