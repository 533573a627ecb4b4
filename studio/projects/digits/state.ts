// What a digits project stores.

import type { StoredExample } from './images.js';
import type { Network } from './mnist.js';

export type Step = 'data' | 'train' | 'results' | 'use';

export interface State {
  /** Left out until the user has moved. */
  step?: Step;
  network: Network;
  /** If it trains with differential privacy, what each run spends. */
  epsilon?: number;
  /** What `epsilon` was when private training was switched off. */
  lastEpsilon?: number;
  /** The user's corrections, oldest first. */
  taught: StoredExample[];
}

export const initial: State = { network: 'dense', taught: [] };
