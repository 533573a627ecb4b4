// What the shell and a kind of project know of each other.

import type { Signal } from '@preact/signals';
import type { ComponentType } from 'preact';

export const STORED_KINDS = ['table', 'photos', 'digits', 'series', 'pose', 'together'] as const;
export type StoredKind = (typeof STORED_KINDS)[number];
/** The playground keeps its set-up in the address, and stores nothing. */
export type Kind = StoredKind | 'playground';

/** A project that is open in this tab, which alone may write it. */
export interface Project<State> {
  readonly id: string;
  readonly kind: StoredKind;
  readonly name: Signal<string>;
  /** Plain JSON. It saves itself whenever it is replaced. */
  readonly state: Signal<State>;
  /** It was opened by "Try a sample", and has no data yet. */
  readonly sample: boolean;
  update(this: void, patch: Partial<State>): void;
  /** Rejects with a HomegradError, such as `storageFull`. */
  putFile(this: void, name: string, file: Blob): Promise<void>;
  getFile(this: void, name: string): Promise<Blob | undefined>;
  deleteFile(this: void, name: string): Promise<void>;
  /** `work` runs when this tab leaves the project or hands it to another, and may still write. */
  onClose(this: void, work: () => Promise<void>): void;
}

/** The default export of studio/projects/KIND/index.tsx. */
export interface ProjectModule<State> {
  /** A stored state that lacks one of these members takes it from here. */
  initial: State;
  Screen: ComponentType<{ project: Project<State> }>;
}
