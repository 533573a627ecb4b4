// The public types of a federation: its task, and what its organiser and its participants see and do.

import type { DataModel, DataWarning } from '../data/index.js';
import type { Backend, ModelOptions } from '../index.js';
import type { Disclosure, RoundScore, Site, SiteData, SiteOptions } from './sites/types.js';
import type { FedAdam, FedAvg, FedProx, LocalTraining, Task, TaskPrivacy, TrimmedMean } from './task-types.js';

export type * from './task-types.js';

/** A task that has been checked, with its defaults filled in. */
export interface CheckedTask extends Task {
  seed: number;
  fit: LocalTraining;
  strategy: Required<FedAvg> | Required<FedProx> | Required<FedAdam> | Required<TrimmedMean>;
  quorum: number;
  deadline: number;
  maxExamples: number;
  secure: boolean;
  privacy?: Required<TaskPrivacy>;
}

/** One finished round. */
export interface RoundRecord {
  /** From 1. */
  round: number;
  /** How many were asked, and how many updates went into the weights. */
  chosen: number;
  participants: number;
  /** The sum of the updates' weights. */
  examples: number;
  seconds: number;
  /** This round's model on the participants' held-out rows. It comes a round later, and never under `privacy`. */
  score?: RoundScore;
  /** This round's model on the organiser's own test data, if there is any. */
  test?: RoundScore;
}

/** A participant, as the organiser sees it. */
export interface ParticipantSummary {
  /** From 1, in the order of joining. */
  id: number;
  /** Chosen by the participant, so show it as text. */
  name: string;
  /** `stalled` missed its last deadline, `spent` has no privacy budget left, `heldBack` has numbers in other units, and `done` has stored the final model. */
  state: 'preparing' | 'ready' | 'working' | 'stalled' | 'offline' | 'spent' | 'heldBack' | 'left' | 'removed' | 'done';
  /** Whether it has stored the final model. */
  served: boolean;
  /** The rounds that its update went into. */
  rounds: number;
  /** How many of its messages were refused, and why the last one was. */
  refused: number;
  lastRefusal?: string;
}

/** What the organiser sees. */
export interface FederationStatus {
  task: CheckedTask;
  /**
   * `waiting` lacks a quorum, or when another program drives the rounds, its next call. `finished` has ended with a
   * trained model, and `stopped` without one. Later versions may add more.
   */
  phase: 'lobby' | 'agreeing' | 'training' | 'waiting' | 'scoring' | 'finished' | 'stopped' | 'failed';
  /**
   * Why a quorum is lacking: too few `participants` can answer, too few have privacy `budgets`, or those who are there
   * may be in no more secure sums from these weights, so that it takes `newcomers`.
   */
  waitingFor?: 'participants' | 'budgets' | 'newcomers';
  /** Whether there is a trained model to save. */
  hasModel: boolean;
  /** What is happening or is awaited, for people to read. */
  message: string;
  /** The rounds that are finished, of `task.rounds`. */
  round: number;
  participants: ParticipantSummary[];
  history: RoundRecord[];
  /** About the agreement, and the organiser's test data. */
  warnings: DataWarning[];
}

/** Options of `openInvitation`. @checked */
export interface InvitationOptions {
  /** Aborting rejects the call with the code `aborted`. */
  signal?: AbortSignal;
}

/** Options of `watchFederation`. @checked */
export interface WatchOptions {
  /** Called at once, and then at most five times a second. */
  onStatus?: (status: FederationStatus) => void;
  /** Called when the coordinator is lost, and when it is back. With `error`, it will not be tried again. */
  onConnection?: (connected: boolean, error?: Error) => void;
  /** Aborting is the same as `close`. */
  signal?: AbortSignal;
}

/** The organiser's hold on a federation. It reconnects by itself; meanwhile its calls reject with `unreachable`. */
export interface Organiser {
  readonly status: FederationStatus;
  /** The link to give to participants. */
  readonly invitation: string;
  /** Closes the lobby, and begins as soon as there is a quorum. Others can still join. */
  start(): Promise<void>;
  /** Ends early, with the weights of the last finished round. */
  stop(): Promise<void>;
  /** Drops a participant, by its `id`, and refuses its identity from then on. */
  remove(participant: number): Promise<void>;
  /** The model file, with the latest weights. Rejects with `busy` until some have been trained. */
  saveModel(): Promise<Uint8Array<ArrayBuffer>>;
  /** Closes the coordinator, and stops watching. Rejects with `busy` until the federation has ended. */
  shutDown(): Promise<void>;
  /** Stops watching. The federation goes on. */
  close(): void;
}

/** A task, and the means to take part in it. No connection is open until `join`. */
export interface Invitation {
  /** The same for every link to this federation, and after its coordinator restarts. It is no secret. */
  readonly federation: string;
  readonly task: CheckedTask;
  /** Whether the rounds were over when it was opened. Joining then only fetches the final model. */
  readonly finished: boolean;
  /** What leaves the device under this task. It is worked out here, not taken from the coordinator. */
  readonly disclosure: readonly Disclosure[];
  /**
   * Reads the data and checks that it suits the task. It sends nothing. Under the task's `privacy`, the default
   * `budget` is the one that this device keeps for the data, whichever federations it joins. No task raises its limit.
   */
  prepare(data: SiteData, options?: SiteOptions): Promise<Site>;
  /** Agrees to the task and its disclosure. Resolves once the coordinator has let this participant in. */
  join(data: Site, options?: JoinOptions): Promise<Participation>;
}

/** A trained shared model, as it comes to a participant. */
export interface SharedModelFile {
  /** For `loadModel`. */
  file: Uint8Array<ArrayBuffer>;
  /** The rounds that it came of. */
  round: number;
  /** Whether the federation ended with it. */
  final: boolean;
}

/** Options of `Invitation.join`. @checked */
export interface JoinOptions {
  /** What the organiser sees, in at most 64 characters. Default: a number. @length [0, 64] */
  name?: string;
  /**
   * A secret of 16 to 128 characters. The same one returns as the same participant. Default: a random one.
   * @length [16, 128]
   */
  identity?: string;
  /** Where the model runs. */
  model?: Pick<ModelOptions, 'backend' | 'precision' | 'seed' | 'worker' | 'threads' | 'tune'>;
  /** Whether a second model is trained on this data alone, for comparison. It is never sent. Default: true. */
  alone?: boolean;
  /** A larger model is refused. Default: 2^24. @integer [1,) */
  maxParameters?: number;
  /** Called whenever the status changes. */
  onStatus?: (status: ParticipationStatus) => void;
  /**
   * Stores each trained model as it comes. Calls never overlap, and skip to the latest. The organiser is told that this
   * participant has the final model only once that call has resolved; if it rejects, so does `finished`.
   */
  onModel?: (model: SharedModelFile) => unknown;
  /** Aborting is the same as `leave`. */
  signal?: AbortSignal;
}

/** Two models on this participant's held-out rows, after the same number of rounds. */
export interface LocalScores {
  /** 0 is the untrained model. */
  round: number;
  shared: RoundScore;
  /** The model that is trained on this data alone. It may come a little later. */
  alone?: RoundScore;
}

/** What a participant sees. */
export interface ParticipationStatus {
  /** `stopped` has ended with nothing trained. Later versions may add more. */
  phase:
    | 'lobby'
    | 'agreeing'
    | 'training'
    | 'waiting'
    | 'reconnecting'
    | 'finished'
    | 'stopped'
    | 'left'
    | 'removed'
    | 'failed';
  /** What is happening, for people to read. */
  message: string;
  /** The rounds that the federation has finished, of `rounds`. */
  round: number;
  rounds: number;
  /** The rounds behind the model that `model()` gives, once a trained one has come. */
  modelRound?: number;
  /** How many are connected, this one included. */
  participants: number;
  /** The updates that this participation has sent. */
  updates: number;
  history: LocalScores[];
  /** Under the task's `privacy`: the epsilon that is `spent`, of the budget's `epsilon`. */
  privacy?: { spent: number; epsilon: number; delta: number; exhausted: boolean };
  bytesSent: number;
  bytesReceived: number;
  /** Where training runs, once there is a model. */
  backend?: Backend;
  warnings: DataWarning[];
}

/** A part in a federation. It reconnects by itself, for as long as it takes. */
export interface Participation {
  /** A secret. Keep it to return after a reload. */
  readonly identity: string;
  readonly status: ParticipationStatus;
  /** Resolves with the final weights in hand, or on leaving. Rejects if either side refuses the other, or nothing was trained. */
  readonly finished: Promise<void>;
  /** A new model with the latest trained weights, after any ending too. The caller disposes of it. Rejects with `busy` before any. */
  model(): Promise<DataModel>;
  /** Stops at once. What was sent stays in the shared model. */
  leave(): Promise<void>;
}

/** Options of `simulate`. @checked */
export interface SimulateOptions {
  /** It is plain unless it has `secure: true`, since nothing leaves the process. @opaque */
  task: Task;
  /** Each participant's data. @opaque */
  sites: readonly SiteData[];
  /** Data that every round's model is measured on. */
  test?: SiteData;
  /** Options of the sites' reader. */
  read?: Omit<SiteOptions, 'budget'>;
  /** Where the participants train. Default: wasm. */
  model?: JoinOptions['model'];
  /** Called after each round. Returning `'stop'` makes it the last. */
  onRound?: (record: RoundRecord) => unknown;
  /** Aborting rejects the call with the code `aborted`. */
  signal?: AbortSignal;
}

/** What `simulate` gives. */
export interface Simulation {
  /** The caller disposes of it. */
  model: DataModel;
  history: RoundRecord[];
  /** About the agreement, the test data, and sites that were held back. */
  warnings: DataWarning[];
}
