// The public types of a score. All of it is plain data.

/** A figure and its 95% interval. NaN where the examples cannot tell, as for the AUC of a single class. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** One metric for the model and its baselines, on the same examples. */
export interface Comparison {
  model: Estimate;
  /** Always answers with the training set's class shares, or its mean. */
  trivial: Estimate;
  /** Logistic or ridge regression on the model's own inputs. */
  linear?: Estimate;
}

/** How well one class is told from the rest. */
export interface ClassReport {
  label: string;
  /** The examples that are of this class. */
  support: number;
  precision: number;
  recall: number;
  f1: number;
  auc: number;
  /** About 100 points at most, as `[false positive rate, true positive rate]`. */
  roc: [number, number][];
}

/** Whether the probabilities mean what they say: those of the second of two classes, or else of each answer. */
export interface Calibration {
  /** The mean gap between `predicted` and `observed`, with bins weighted by their examples. */
  error: number;
  /** Those tenths of the range from 0 to 1 that hold examples. */
  bins: { predicted: number; observed: number; examples: number }[];
}

/** A classifier's score. */
export interface ClassScore {
  task: 'binary' | 'multiclass';
  examples: number;
  metrics: Record<'accuracy' | 'balancedAccuracy' | 'auc' | 'logLoss', Comparison>;
  labels: string[];
  classes: ClassReport[];
  /** `confusion[actual][predicted]` counts examples. */
  confusion: number[][];
  calibration: Calibration;
  /** For each example, a position in `labels`. */
  actual: Int32Array;
  predicted: Int32Array;
  /** For each example, the probability of its predicted class. */
  confidence: Float32Array;
  /** The positions of the wrong answers, most confident first. */
  mistakes: Int32Array;
}

/** A regression's score, in the target's units. */
export interface ValueScore {
  task: 'regression';
  examples: number;
  metrics: Record<'r2' | 'mae' | 'rmse', Comparison>;
  /** `[examples, outputs]`. */
  actual: Float64Array;
  predicted: Float64Array;
  /** The positions of the 100 examples with the largest errors, worst first. */
  mistakes: Int32Array;
}

/** What scoring gives, by task. A caller who knows the task may ask for its metrics without testing `task` first. */
export type Score = (ClassScore | ValueScore) & { metrics: Record<string, Comparison> };

/** How much worse a model does when one input is shuffled among the examples. */
export interface Importance extends Estimate {
  name: string;
}
