// User-defined layers and losses as they sit in a spec: plain JSON, with none of the user's code.

/** A number, an argument such as `'x'`, or `'%3'` for the result of the operation at position 3. */
export type TracedReference = number | string;

/** One step of a traced function. */
export interface TracedOperation {
  op: string;
  inputs?: TracedReference[];
  [attribute: string]: unknown;
}

/** What tracing makes of a function. Every later release reads this version. */
export interface TracedFunction {
  version: 1;
  /** How many values a layer reads, as `'x0'`, `'x1'` and so on. Without this it reads one, as `'x'`. */
  inputs?: number;
  operations: TracedOperation[];
  result: TracedReference;
}
