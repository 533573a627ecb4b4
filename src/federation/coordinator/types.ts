// What a server, the simulator or a driving program gives to a coordinator, and gets from it.

import type { FloatTensor, Tensor } from '../../index.js';
import type { RoundScore, SiteData, SiteOptions } from '../sites/types.js';
import type { RoundRecord, Task } from '../types.js';

/** Keeps one file, which holds the federation's secrets. `save` replaces it whole or not at all; calls never overlap. */
export interface CoordinatorStore {
  load(): Promise<Uint8Array | undefined>;
  save(bytes: Uint8Array): Promise<void>;
}

export interface CoordinatorOptions {
  /** May be left out when the store holds a federation. If it is given, it must be the stored one. */
  task?: Task;
  store?: CoordinatorStore;
  /** The organiser's own data, on which each round's model is measured. */
  test?: SiteData;
  /** Options of the test data's reader. */
  read?: SiteOptions;
  /** Runs no rounds of its own, but those that `runRound` asks for. */
  driven?: boolean;
  /** Starts once this many have joined, or with `true` a quorum. Default: it waits for `start`. */
  autoStart?: boolean | number;
  /** For the simulator: no deadlines, and an error where a real federation would wait for people. */
  simulated?: boolean;
  /** Called with each finished round, before the next begins. */
  onRound?: (record: RoundRecord) => void;
}

/** One connection, as its server needs to know it. Both values change, so read them for each frame. */
export interface Peer {
  /** Whether it has shown the invitation or the organiser's key. */
  readonly admitted: boolean;
  /** The most bytes that its next frame may have. */
  readonly maxFrame: number;
}

export interface DrivenRound {
  /** Every weight of the model, by name. */
  weights: Record<string, Tensor>;
  /** FedProx's pull, in place of the task's. */
  mu?: number;
  /** The participants' rate, in place of the task's. */
  learningRate?: number;
  signal?: AbortSignal;
}

export interface DrivenResult {
  /** The mean of the participants' weights: by examples, or trimmed if the task says so. */
  weights: Record<string, FloatTensor>;
  examples: number;
  participants: number;
  /** The weights that were handed in, on the participants' held-out rows. */
  score?: RoundScore;
}

export interface DrivenScore {
  participants: number;
  /** None under `privacy`, nor where a second secure sum for the same weights could be subtracted from the first. */
  score?: RoundScore;
  test?: RoundScore;
}
