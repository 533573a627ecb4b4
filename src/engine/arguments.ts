// Turns whatever a caller passed into JSON for the core to judge, and checks the few things that JSON cannot carry.

import type { PrivacyBudget } from '../base/types/privacy.js';
import type { FitOptions } from '../base/types/training.js';
import { type ErrorCode, HomegradError } from '../base/errors.js';
import { tagOf } from '../base/values.js';

/** The built-in class, or `null` or `undefined`, as a message would name it. */
export function classOf(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  return tagOf(value);
}

/** A member of what ought to be an object. */
export function memberOf(value: unknown, key: string): unknown {
  return (value as Record<string, unknown> | null | undefined)?.[key];
}

/** What JSON would drop or turn into null becomes text, so that it is refused by name and never read as a default. */
function spellOut(_key: string, value: unknown): unknown {
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function' || typeof value === 'symbol') return `a ${typeof value}`;
  const isOpaque = typeof value === 'object' && !['Object', 'Array', 'null'].includes(classOf(value));
  return isOpaque ? `a value of class ${classOf(value)}` : value;
}

/** A spec or options as plain JSON. */
export function plain(value: unknown, place: string, code: ErrorCode): unknown {
  try {
    return value === undefined ? null : JSON.parse(JSON.stringify(value, spellOut));
  } catch (cause) {
    throw new HomegradError(code, `${place}: expects plain JSON, with no cycles or endless nesting`, { cause });
  }
}

/** All of a tensor but its values. For anything else, the name of its class. */
export function describeTensor(tensor: unknown, place: string, code: ErrorCode): unknown {
  if (classOf(tensor) !== 'Object') return classOf(tensor);
  const data = memberOf(tensor, 'data');
  const length = ArrayBuffer.isView(data) ? memberOf(data, 'length') : 0;
  return { shape: plain(memberOf(tensor, 'shape'), place, code), type: classOf(data), length };
}

/** What a fit asks of a budget. */
export const BUDGET_METHODS = ['spent', 'noiseFor', 'stepsLeft', 'charge'] as const;

export function isBudget(value: unknown): value is PrivacyBudget {
  return BUDGET_METHODS.every((name) => typeof memberOf(value, name) === 'function');
}

/** The options of fit that stay with the host, and the rest as JSON. */
export interface FitArguments extends Pick<FitOptions, 'onProgress' | 'onEpoch' | 'onEvent' | 'onFinding' | 'signal'> {
  /** Validation data, as opposed to a share to hold out. */
  validation?: object;
  budget?: PrivacyBudget;
  json: unknown;
}

export function splitFitOptions(options: unknown = {}): FitArguments {
  if (classOf(options) !== 'Object') return { json: plain(options, 'fit options', 'invalidOption') };
  if (ArrayBuffer.isView(memberOf(options, 'data'))) {
    throw new HomegradError('invalidOption', 'fit options: expects options, but got a tensor; call fit({ x, y })');
  }
  const { onProgress, onEpoch, onEvent, onFinding, signal, ...rest } = options as FitOptions;
  for (const [name, callback] of Object.entries({ onProgress, onEpoch, onEvent, onFinding })) {
    if (callback === undefined || typeof callback === 'function') continue;
    throw new HomegradError('invalidOption', `fit options: ${name} must be a function, but got ${classOf(callback)}`);
  }
  if (signal !== undefined && typeof memberOf(signal, 'addEventListener') !== 'function') {
    const message = `fit options: signal must be an AbortSignal, but got ${classOf(signal)}; pass controller.signal`;
    throw new HomegradError('invalidOption', message);
  }
  const given: unknown = rest.validation;
  const validation = typeof given === 'object' && given ? given : undefined;
  const budget = memberOf(rest.privacy, 'budget');
  if (budget !== undefined && !isBudget(budget)) {
    const message = `privacy: budget must be a privacy budget, but got ${classOf(budget)}; await openBudget()`;
    throw new HomegradError('invalidOption', message);
  }
  // The core would take null for no option, and a slip would train without privacy.
  if (memberOf(rest, 'privacy') === null) {
    throw new HomegradError('invalidOption', 'fit options: privacy is null; give its options, or leave it out');
  }
  const standIns = {
    ...(validation && { validation: {} }),
    ...(budget && { privacy: { ...rest.privacy, budget: true } }),
  };
  const json = plain({ ...rest, ...standIns }, 'fit options', 'invalidOption');
  return { onProgress, onEpoch, onEvent, onFinding, signal, validation, budget, json };
}
