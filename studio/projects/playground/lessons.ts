// For each failure that the doctor knows, a set-up that provokes it and the change that cures it.

import type { Finding, FindingCode } from 'homegrad';

import { FIRST_SETUP, type Setup } from './setup.js';

/** `flatLoss` is a symptom, and the doctor names its cause. */
export type LessonCode = Exclude<FindingCode, 'flatLoss'>;

export const LESSONS: Record<LessonCode, { provoke: Partial<Setup>; cure: Partial<Setup> }> = {
  learningRate: { provoke: { optimizer: 'sgd', rate: 0.00001 }, cure: { rate: 0.1 } },
  oscillation: { provoke: { shape: 'moons', rate: 3 }, cure: { rate: 0.01 } },
  diverged: {
    provoke: { shape: 'hills', hidden: [8, 8], activation: 'relu', optimizer: 'sgd', rate: 1 },
    cure: { rate: 0.03 },
  },
  overfitting: {
    provoke: { shape: 'blobs', count: 120, noise: 50, mislabelled: 30, heldOut: 60, hidden: [10, 10], epochs: 300 },
    cure: { stopEarly: true },
  },
  labels: { provoke: { count: 1000, mislabelled: 100, epochs: 30 }, cure: { mislabelled: 0 } },
  inputScale: { provoke: { scale: 0.000001 }, cure: { scale: 1 } },
  constantOutputs: { provoke: { start: 'zeros' }, cure: { start: 'usual' } },
  deadUnits: { provoke: { activation: 'relu', start: 'negative' }, cure: { activation: 'leakyRelu', start: 'usual' } },
  saturatedUnits: { provoke: { start: 'huge', optimizer: 'sgd', rate: 0.03 }, cure: { start: 'usual' } },
  vanishingGradients: {
    provoke: { hidden: [6, 6, 6, 6, 6, 6, 6], activation: 'sigmoid', optimizer: 'sgd', rate: 0.03 },
    cure: { activation: 'relu' },
  },
};

export const lessonSetup = (lesson: LessonCode): Setup => ({
  ...FIRST_SETUP,
  epochs: 100,
  ...LESSONS[lesson].provoke,
  lesson,
});

/** What the doctor's advised specs come to, in the playground's own settings. */
const REMEDIES: Partial<Record<FindingCode, Partial<Setup>>> = {
  inputScale: { scale: 1 },
  diverged: { scale: 1 },
  constantOutputs: { start: 'usual' },
  deadUnits: { start: 'usual', activation: 'leakyRelu' },
  saturatedUnits: { start: 'usual', activation: 'relu' },
  vanishingGradients: { start: 'usual', activation: 'relu' },
};

export function advisedChange({ code, advice: { options, spec } }: Finding): Partial<Setup> {
  const rate = options?.optimizer?.learningRate;
  return { ...(spec && REMEDIES[code]), ...(rate && { rate }), ...(options?.earlyStopping && { stopEarly: true }) };
}
