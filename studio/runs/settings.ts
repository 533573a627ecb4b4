// What a person has changed about training. Whatever is missing is the problem's default.

import type { Advice, Backend, FitOptions, ModelSpec } from 'homegrad';
import type { Problem } from 'homegrad/data';

export interface Settings {
  fit?: Pick<FitOptions, 'optimizer' | 'epochs' | 'batchSize'> & { earlyStopping?: FitOptions['earlyStopping'] | null };
  /** An edited network, and the default that it replaces. It lapses when the data calls for another default. */
  network?: { spec: ModelSpec; replaces: string };
  backend?: Backend | 'auto';
  seed?: number;
}

export const DEFAULT_SEED = 1;

export function specOf(problem: Problem, { network }: Settings): ModelSpec {
  return network?.replaces === JSON.stringify(problem.spec) ? network.spec : problem.spec;
}

export function fitOf(problem: Problem, { fit }: Settings): FitOptions {
  const { earlyStopping, ...rest } = { ...problem.fit, ...fit };
  return earlyStopping ? { ...rest, earlyStopping } : rest;
}

export function withSpec(problem: Problem, settings: Settings, spec: ModelSpec): Settings {
  return { ...settings, network: { spec, replaces: JSON.stringify(problem.spec) } };
}

export function withAdvice(problem: Problem, settings: Settings, { options, spec }: Advice): Settings {
  const next = { ...settings, fit: { ...settings.fit, ...options } };
  return spec ? withSpec(problem, next, spec) : next;
}

/** The optimiser's type and rate, with the library's defaults filled in. */
export function optimizerOf({ optimizer = { type: 'adam' } }: FitOptions): { type: string; learningRate: number } {
  return { type: optimizer.type, learningRate: optimizer.learningRate ?? (optimizer.type === 'rmsprop' ? 0.01 : 1e-3) };
}
