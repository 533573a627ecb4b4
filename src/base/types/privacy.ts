// The public types of privacy accounting.

/** Steps of the sampled Gaussian mechanism. One noisy sum over all examples has a `sampleRate` and `steps` of 1. */
export interface Spending {
  /** The chance, from 0 to 1, that a step takes any one example. */
  sampleRate: number;
  /** The noise's standard deviation, as a multiple of the most that one example can add. */
  noiseMultiplier: number;
  steps: number;
}

/** Figures from one noisy sum over all examples. */
export interface NoisyRelease {
  noiseMultiplier: number;
  values: number[];
}

/** A limit on what may be learnt of one body of data, and the record of what has been spent. */
export interface PrivacyBudget {
  readonly epsilon: number;
  readonly delta: number;
  /** The epsilon spent so far, at this budget's delta. */
  spent(): Promise<number>;
  /** The steps charged so far, added up for each rate and noise. */
  history(): Promise<Spending[]>;
  /** The least noise with which the steps fit into a `share` (default: 1) of what is left. Rejects with `budgetSpent`. */
  noiseFor(plan: { sampleRate: number; steps: number; share?: number }): Promise<number>;
  /** How many more such steps fit. */
  stepsLeft(plan: { sampleRate: number; noiseMultiplier: number }): Promise<number>;
  /** Stores the steps for good, then gives the epsilon spent. If they do not all fit, rejects with `budgetSpent`. */
  charge(spending: Spending): Promise<number>;
  /** Gives the release that is stored under `key`, for nothing. If there is none, it draws one, charges it and stores it. */
  releaseOnce?(key: string, draw: () => Promise<NoisyRelease>): Promise<NoisyRelease>;
}
