// Records the operations of one run of a user's function. The core judges shapes; this catches what only JavaScript sees.

import { HomegradError } from '../../base/errors.js';
import type { TracedFunction, TracedOperation, TracedReference } from '../../base/types/custom.js';
import { tagOf } from '../../base/values.js';

/** The core's limit. Stopping here too ends a loop such as `while (x.less(1))`, whose condition is always true. */
const MAX_OPERATIONS = 512;

const CONTROL_FLOW =
  'a traced tensor has no values yet, so if, while, ?: and && take it as true; use condition.select(a, b)';

export class Recorder {
  private readonly operations: TracedOperation[] = [];
  private readonly references = new Map<unknown, TracedReference>();
  private readonly unusedComparisons = new Set<TracedReference>();
  private finished = false;

  constructor(private readonly place: string) {}

  refuse(problem: string): never {
    throw new HomegradError('invalidSpec', `${this.place}: ${problem}`);
  }

  /** Makes `tensor` stand for a reference. */
  bind<T>(tensor: T, reference: TracedReference): T {
    this.references.set(tensor, reference);
    return tensor;
  }

  /** The reference for an operand. `what` is who takes it. */
  refer(operand: unknown, what: string): TracedReference {
    const isNumber = typeof operand === 'number';
    const reference = isNumber && Number.isFinite(operand) ? operand : this.references.get(operand);
    if (reference === undefined) {
      const kind = isNumber ? operand : tagOf(operand);
      this.refuse(`${what} must be a finite number or a tensor of this function, but got ${kind}`);
    }
    this.unusedComparisons.delete(reference);
    return reference;
  }

  /** The references for a list of operands. */
  referAll(operands: unknown, what: string): TracedReference[] {
    if (!Array.isArray(operands)) this.refuse(`${what} must be an array, but got ${typeof operands}`);
    return Array.from(operands, (operand) => this.refer(operand, `each of ${what}`));
  }

  /** Adds an operation, and gives the reference to its result. */
  record(op: string, operands: unknown[], attributes: Record<string, unknown>): string {
    if (this.finished) this.refuse(`${op} was called after the function returned; use its tensors only inside it`);
    if (this.operations.length === MAX_OPERATIONS) {
      if (this.unusedComparisons.size > 0) this.refuse(`a comparison is never used: ${CONTROL_FLOW}`);
      const problem = `a function has at most ${MAX_OPERATIONS} operations; replace loops with operations on whole tensors`;
      throw new HomegradError('tooLarge', `${this.place}: ${problem}`);
    }
    const inputs = operands.map((operand) => this.refer(operand, `the operand of ${op}`));
    const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
    const reference = `%${this.operations.length}`;
    this.operations.push({ op, ...(inputs.length > 0 && { inputs }), ...Object.fromEntries(given) });
    if (op === 'less' || op === 'equal') this.unusedComparisons.add(reference);
    return reference;
  }

  finish(returned: unknown): TracedFunction {
    this.finished = true;
    const result = this.refer(returned, 'what the function returns');
    // JavaScript cannot intercept `if (tensor)`, but a comparison that nothing reads gives it away.
    for (const unused of this.unusedComparisons) this.refuse(`the comparison ${unused} is never used: ${CONTROL_FLOW}`);
    return { version: 1, operations: this.operations, result };
  }
}
