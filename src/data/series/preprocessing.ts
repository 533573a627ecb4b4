// What a series model keeps, so that it can read later rows as it read those it learned from.

import type { SeriesChannel, SeriesClock } from '../../base/core/commands.js';
import { HomegradError, type Model } from '../../index.js';
import type { Baselines } from '../score.js';
import type { TableSchema } from '../columns/types.js';
import type { SeriesPlan } from './types.js';

/** A column of numbers, or one whose values are positions in `levels`. */
export interface Field {
  name: string;
  levels?: string[];
}

/** A series model's `preprocessing`. */
export type SeriesPreprocessing = {
  kind: 'series';
  version: 1;
  schema: TableSchema;
  time: string | false;
  group?: string;
  clock: SeriesClock;
  maxGap: number;
  /** The target, then the inputs. */
  fields: Field[];
  /** See `Channel` in core/data/series/channels.h. */
  channels: SeriesChannel[];
  /** A forecast is the window's last value, plus this times the network's output. */
  scale: number;
  plan: SeriesPlan;
  /** Under a split by time, the last time that training or validation saw. */
  learnedUntil?: number;
  baselines: Baselines;
};

export function preprocessingOf({ preprocessing, spec }: Model): SeriesPreprocessing {
  if (preprocessing?.version !== 1) {
    const message = `this series model has version ${preprocessing?.version} and only 1 is known; update homegrad`;
    throw new HomegradError('unsupportedVersion', message);
  }
  const saved = preprocessing as Partial<SeriesPreprocessing>;
  const { schema, fields, channels, plan, clock, baselines } = saved;
  const whole = schema && clock && baselines && Array.isArray(fields) && fields.length > 0;
  if (!whole || spec.input[0] !== plan?.window || spec.input[1] !== channels?.length) {
    throw new HomegradError('invalidFile', "the model's preprocessing does not suit its input; train the model again");
  }
  return saved as SeriesPreprocessing;
}
