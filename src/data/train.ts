// Trains a model on a problem, whatever its kind.

import { checkOptions } from '../base/options.js';
import type { Given } from '../base/types/given.js';
import { type FitResult, HomegradError, type Model } from '../index.js';
import * as rules from './option-rules.js';
import { type DataKind, modelFor, type Problem, type SplitChoice, type TrainOptions } from './problem.js';
import type { DataModel } from './use.js';

/** What `train` gives. */
export interface Trained<Report, Kind extends DataKind = DataKind> extends FitResult {
  /** It takes raw data, and so does a saved copy. The caller disposes of it. */
  model: DataModel<Kind>;
  report: Report & SplitChoice;
}

const DECLARATIONS: Partial<Record<DataKind, string>> = {
  table: 'give prepareTable the option columns, each with its range or levels',
  arrays: 'give prepareArrays the option labels or targetRange, and range unless the inputs are pixels',
  photos: 'give preparePhotos the option labels',
};

/** The model keeps its preprocessing, so whatever was fitted to private rows would leave with it. */
function checkDeclared({ kind, preprocessing }: Problem): void {
  if (preprocessing['declared'] === true) return;
  const cure =
    DECLARATIONS[kind] ?? `${kind} cannot be declared, so make arrays of it, with one example for each person`;
  const cause = "this problem's preprocessing was fitted to the data, and the model would keep it with no noise";
  throw new HomegradError('invalidOption', `train: privacy needs declared data, but ${cause}; ${cure}`);
}

/**
 * Makes a model, fits it and scores it. With `privacy`, the problem must have been prepared from a declaration.
 *
 * @example
 * const { model, report } = await train(await prepareTable(await readTable(file), { target: 'species' }));
 */
export async function train<Report, Kind extends DataKind = DataKind, const Options = TrainOptions>(
  problem: Problem<Report, Kind>,
  given?: Given<TrainOptions, Options>,
): Promise<Trained<Report, Kind>> {
  const options = (given ?? {}) as TrainOptions;
  checkOptions('train options', options, rules.trainOptions);
  const { spec, model: modelOptions, ...overrides } = options;
  if (options.privacy && !options.privacy.pretrained) checkDeclared(problem);
  const changes = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const trained = await modelFor(problem, spec, modelOptions);
  let model: Model | undefined;
  try {
    const result = await trained.fit(problem.data, { ...problem.fit, ...Object.fromEntries(changes) });
    const report = await problem.score(trained, { signal: options.signal });
    model = (await problem.complete?.(trained, modelOptions)) ?? trained;
    return { ...result, model: model as DataModel<Kind>, report: report as Report & SplitChoice };
  } finally {
    if (model !== trained) await trained.dispose();
  }
}
