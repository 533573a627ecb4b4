// What a model keeps of how its data was prepared.

/** How raw data becomes a model's input: plain JSON of at most 8 MiB, which the model keeps and never reads. */
export interface Preprocessing {
  /** Of this object's own format, from 1. */
  version: number;
  [name: string]: unknown;
}
