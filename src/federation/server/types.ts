// The public types of `homegrad/coordinator`. They need none of Node's declarations.

import type { SiteData, SiteOptions } from '../sites/types.js';
import type { FederationStatus, Task } from '../types.js';

/** Where a coordinator can be reached. */
export interface AddressOptions {
  /** The address to listen on. Default: `127.0.0.1`. Any but loopback needs `tls` or `publicUrl`. */
  host?: string;
  /** The contents of two PEM files. */
  tls?: {
    /** The certificate, with its chain. */
    cert: string | Uint8Array;
    /** Its private key. */
    key: string | Uint8Array;
  };
  /** The https address that participants use: a proxy's, or a name in the certificate. */
  publicUrl?: string;
  /** The origins of pages, beside the coordinator's own, that may connect. */
  origins?: readonly string[];
}

/** Options of `startCoordinator`. @checked */
export interface StartCoordinatorOptions extends AddressOptions {
  /** If the folder holds a federation, this must be its task. @opaque */
  task: Task;
  /** Where the state is kept, the links' secrets included. It is made if it is missing. */
  folder: string;
  /**
   * With 0 or none, the port that the folder had before; at first, a free one, which with none is 8029 if it can be.
   * @integer [0, 65535]
   */
  port?: number;
  /** The organiser's own data, on which each round's model is measured. */
  test?: SiteData;
  /** Options of its reader. */
  read?: Omit<SiteOptions, 'budget'>;
  /** Runs no rounds of its own, but those that Flower asks for. Default: false. */
  driven?: boolean;
  /**
   * Starts once this many have joined, or with `true` a quorum. Fewer are refused. Default: it waits for `start`.
   * @integer [1,)
   */
  autoStart?: boolean | number;
}

/** A coordinator that is listening. */
export interface RunningCoordinator {
  /** The link for participants. */
  readonly invitation: string;
  /** The link that starts, stops and watches the federation. Keep it secret. */
  readonly organiserLink: string;
  /** What both links start with. */
  readonly url: string;
  /** The port that it listens on, which is what a proxy must reach. */
  readonly port: number;
  /** Whether the folder held a federation. */
  readonly resumed: boolean;
  /**
   * Resolves when the federation has ended, in the phase `finished` or, with nothing trained, `stopped`. The final
   * weights are served until `close`. Rejects on a failure, or on `close`.
   */
  readonly finished: Promise<void>;
  /** Resolves once it is closed, by `close` or by an organiser's `shutDown`. */
  readonly closed: Promise<void>;
  /** Whether an organiser has connected since it started. */
  readonly watched: boolean;
  status(): FederationStatus;
  /** Gives the function that stops the calls. */
  onStatus(listener: (status: FederationStatus) => void): () => void;
  /** Closes the lobby, and begins as soon as there is a quorum. */
  start(): void;
  /** Ends early, with the weights of the last finished round. */
  stop(): void;
  /** The model file, with the latest weights. Rejects with `busy` until some have been trained. */
  saveModel(): Promise<Uint8Array>;
  /**
   * Resolves once everyone who has not left has stored the final model, and nobody is connected; or once it is closed.
   * If it is `watched`, it leaves the organiser's page 10 s to reload.
   */
  idle(): Promise<void>;
  /** Stops listening and frees the folder. Participants wait for a coordinator to resume from it. */
  close(): Promise<void>;
}
