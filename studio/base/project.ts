// What the shell and a kind of project know of each other.

import type { Signal } from '@preact/signals';
import type { ComponentType } from 'preact';

export const STORED_KINDS = ['table', 'photos', 'digits', 'series', 'pose', 'together'] as const;
export type StoredKind = (typeof STORED_KINDS)[number];
/** The playground keeps its set-up in the address, and stores nothing. */
export type ProjectKindName = StoredKind | 'playground';

/** A project that is open in this tab, which alone may write it. */
export interface Project<State> {
  readonly id: string;
  readonly kind: StoredKind;
  readonly name: Signal<string>;
  /** Plain JSON. It saves itself whenever it is replaced. */
  readonly state: Signal<State>;
  /** It was opened by "Try a sample", and has no data yet. */
  readonly sample: boolean;
  /** For what replaces none of the user's work, such as the step on show. */
  update(this: void, patch: Partial<State>): void;
  /**
   * An update that can be undone, which puts back the members that `patch` names. `label` says what it does, as in
   * "remove a photo". Changes in a row with the same `partOf`, such as the moves of one drag, are undone together.
   */
  change(this: void, label: () => string, patch: Partial<State>, partOf?: unknown): void;
  /** While `work` runs, leaving asks first. If it is cut off, the project says so with `label`, as in "add 9 photos". */
  importing<T>(this: void, label: () => string, work: () => Promise<T>): Promise<T>;
  /** For what the user still has elsewhere. It rejects with a HomegradError, such as `storageFull`, and keeps nothing. */
  putFile(this: void, name: string, file: Blob): Promise<void>;
  /** For what exists nowhere else. If it cannot be stored it stays in memory, and the project is "Not saved". */
  keepFile(this: void, name: string, file: Blob): Promise<void>;
  getFile(this: void, name: string): Promise<Blob | undefined>;
  /** For good. A file that `filesOf` names needs no call. */
  deleteFile(this: void, name: string): Promise<void>;
  /** `work` runs when this tab leaves the project or hands it to another, and may still write. */
  onClose(this: void, work: () => Promise<void>): void;
}

/** The default export of studio/projects/KIND/index.tsx. */
export interface ProjectModule<State> {
  /** A stored state that lacks one of these members takes it from here. */
  initial: State;
  /** Every file that a state needs, but for the workbench's. A file goes when neither the state nor its history does. */
  filesOf?: (state: State) => string[];
  Screen: ComponentType<{ project: Project<State> }>;
}
