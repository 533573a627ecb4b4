// The public types of schedules and early stopping.

/** When training counts as stalled. It watches the validation data, or without any the training data. */
export interface Patience {
  /** How many epochs in a row must fail to improve on the best. Default: 3. */
  patience?: number;
  /** The gain that an improvement must exceed. Default: 0. */
  minDelta?: number;
  /** Default: `'loss'`. */
  monitor?: 'loss' | 'accuracy';
}

/** Multiplies the rate by `factor` after every few epochs. */
export interface StepSchedule {
  type: 'step';
  /** The epochs between two changes. */
  every: number;
  /** Default: 0.1. */
  factor?: number;
}

/** Lowers the rate along half a cosine wave, step by step, after any warm-up. */
export interface CosineSchedule {
  type: 'cosine';
  /** The steps that the descent takes. Default: the rest of the call. A stream needs it. */
  steps?: number;
  /** The final rate, as a share of the first. Default: 0. */
  factor?: number;
}

/** Multiplies the rate by `factor` whenever training stalls. */
export interface PlateauSchedule extends Patience {
  type: 'plateau';
  /** Default: 0.1. */
  factor?: number;
}

/** How the optimiser's learning rate is scaled in the course of one `fit`. */
export type Schedule = StepSchedule | CosineSchedule | PlateauSchedule;

/** Ends `fit` when training stalls. */
export interface EarlyStopping extends Patience {
  /** Whether the model ends with the weights of its best epoch. Default: true. */
  restoreBest?: boolean;
}
