// Where checkpoints are kept: what IndexedDB and a folder of files have in common.

/** A checkpoint that exists. */
export interface CheckpointInfo {
  name: string;
  /** The size of its model file. */
  bytes: number;
  savedAt: Date;
}

/** Where the file goes that a new fit replaces. No checkpoint can have such a name. */
export const previousOf = (name: string): string => `${name}~previous`;

/** Model files by name. Methods reject with the platform's own errors. */
export interface Store {
  /** For messages. That of a folder is its absolute path. */
  readonly description: string;
  list(): Promise<CheckpointInfo[]>;
  read(name: string): Promise<Uint8Array<ArrayBuffer> | undefined>;
  /** Whatever happens, the name holds all of the old file or all of the new one. */
  write(name: string, bytes: Uint8Array): Promise<void>;
  delete(name: string): Promise<void>;
}
