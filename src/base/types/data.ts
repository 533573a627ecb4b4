// The public types of tensors and data sets.

/** Row-major values, examples first. */
export interface Tensor {
  shape: number[];
  /** As an input, a `Uint8Array` holds pixels, which the device scales to 0..1. */
  data: Float32Array | Int32Array | Uint8Array;
}

/** A tensor that the library made. Its array is the caller's to keep. */
export interface FloatTensor extends Tensor {
  data: Float32Array<ArrayBuffer>;
}

/** Something for each of a model's inputs, outputs or states, under its name. */
export type ByName<Item> = Readonly<Record<string, Item | undefined>>;

/** `[n]`: the real steps of each sequence, which come before its padding. */
export type Lengths = Tensor | ArrayLike<number>;

/**
 * Examples and their targets, for any model. Where its spec has `inputs` or `outputs`, the tensors go by name. The arrays
 * are never changed, and may be reused once the call has settled.
 */
export interface ModelData {
  /** `[n, ...input]`. */
  x: Tensor | ByName<Tensor>;
  /**
   * The shape of the predictions. `[n]` suits a single value. For `crossEntropy`, class indices leave out the last axis.
   * An output with no loss has none.
   */
  y?: Tensor | ByName<Tensor>;
  /** How much each example counts in the loss: `[n]`, or more of the first axes of `y`. Default: all alike. */
  sampleWeights?: Tensor | ByName<Tensor>;
  /** For the inputs that are padded sequences. Default: no padding. */
  lengths?: Lengths | ByName<Lengths>;
  /** The state that recurrences start from, as `predict` gives it with `returnState`. */
  initialState?: ByName<Tensor>;
}

/** The data of a model with one input and one output. */
export interface Dataset extends ModelData {
  x: Tensor;
  y: Tensor;
  sampleWeights?: Tensor;
  lengths?: Lengths;
}

/** Chunks of a data set, asked for one at a time. A function makes the chunks of each epoch, counted from 1. */
export type DataStream<Chunk extends ModelData = Dataset> =
  AsyncIterable<Chunk> | ((epoch: number) => AsyncIterable<Chunk> | Iterable<Chunk>);

/** A tensor, or one under each name. Which of the two a model gives is known only once it has been loaded. */
export type TensorOrByName = FloatTensor & Record<string, FloatTensor>;

/** What `predict` gives with `returnState`. */
export interface PredictionsWithState<Predictions = FloatTensor> {
  predictions: Predictions;
  /** Under `<layer name>.hidden`, and for an LSTM also `<layer name>.cell`. */
  state: Record<string, FloatTensor>;
}
