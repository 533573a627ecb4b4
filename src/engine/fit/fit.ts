// One call of fit: a loop that does what the core asks for next. All else that happens in a fit is a callback.

import { timed } from '../../base/stages.js';
import { nextTask } from '../../backends/tasks.js';
import { isStream } from '../../base/stream.js';
import type { FitResult } from '../../base/types/results.js';
import type { FitArguments } from '../arguments.js';
import type { ModelContext } from '../context.js';
import { Diagnostics } from './callbacks/diagnostics.js';
import { PrivacyCallback } from './callbacks/privacy.js';
import { SelectionCallback } from './callbacks/selection.js';
import { TuningCallback } from './callbacks/tuning.js';
import { Callbacks, type TurnOutcome } from './callback.js';
import { FitContext } from './fit-context.js';
import { FitJob } from './fit-job.js';
import { identify } from './identity.js';
import { Reporter, stepping } from './callbacks/progress.js';
import { checkFirstEpoch, findResumed, resultOf } from './resume.js';
import { SnapshotCallback } from './callbacks/snapshots.js';
import { StreamSource } from './callbacks/stream.js';

export async function fit(model: ModelContext, data: unknown, options: FitArguments): Promise<FitResult> {
  const identity = identify(model.live().core, data, options);
  let resumed = findResumed(model, options, identity);
  if (resumed?.progress.stream) resumed = await checkFirstEpoch(model, data, options, resumed);
  const result = resultOf(model.metadata, resumed);
  if (resumed?.progress.next === 'done') return result;

  const context = new FitContext(model, data, options, identity, resumed, result);
  const privacy = new PrivacyCallback(context);
  const selection = new SelectionCallback(context);
  const stream = isStream(data) ? new StreamSource(context, (job) => selection.mayUploadAgain(job)) : undefined;
  const diagnostics = new Diagnostics(context);
  const reporter = new Reporter(context);
  const callbacks = new Callbacks(context, [
    diagnostics.stopOnDivergence,
    stepping(model.pause),
    privacy,
    reporter.steps,
    selection,
    stream,
    new TuningCallback(context),
    reporter.epochs,
    diagnostics,
    new SnapshotCallback(context, diagnostics, stream),
  ]);

  /** A lost GPU takes the job with it. The model is then back at its last snapshot, and this begins again from there. */
  const train = async (): Promise<void> => {
    if (stream && resumed) await stream.skipToResumed();
    const job = await context.onDevice(async (engine) => {
      const started = new FitJob(engine, context, privacy.creditFor);
      await started.start(stream ? stream.chunk : data);
      await callbacks.call('onStart', started);
      return started;
    });
    await callbacks.call('betweenTurns', job, {});

    while (job.next !== 'done' && !context.hasStopped) {
      const item = job.next === 'data' ? await stream?.next(job) : undefined;
      for (let hold; job.next === 'run' && (hold = callbacks.hold(job));) await hold;
      const isSingle = job.next === 'run' && model.pause.stepping;

      const outcome = await context.onDevice(async () => {
        if (!item) await callbacks.call('onRunBegin', job);
        const turn = (): Promise<TurnOutcome> => (stream && item ? stream.load(job, item) : job.run(isSingle));
        const done = { ...(await (job.next === 'validate' ? timed('validation', turn) : turn())), isSingle };
        await callbacks.call('onTurnEnd', job, done);
        return done;
      });
      await callbacks.call('betweenTurns', job, outcome);
      await nextTask();
    }
    await callbacks.end(job);
  };

  await timed('training', () => context.withRecovery(train, callbacks));
  return result;
}
