// One call of fit. It does what the job asks for next, a turn at a time, waits for pauses and for a stream, and
// goes on from the last snapshot after a rollback.

import type { Evidence } from '../../base/types/doctor.js';
import type { FitResult, ModelEvent } from '../../base/types/results.js';
import type { PrivacyOptions } from '../../base/types/training.js';
import { nextTask } from '../../backends/tasks.js';
import { freeUploaded } from '../../base/copies.js';
import { isStream } from '../../base/stream.js';
import { type Refuge, Rounds } from '../diagnostics/callback.js';
import { HomegradError } from '../../base/errors.js';
import { type FitArguments, memberOf } from '../arguments.js';
import type { ModelContext } from '../context.js';
import type { Sampling } from '../core.js';
import { Prefetcher } from './prefetcher.js';
import { identify, NO_CHUNKS, type StreamIdentity, withChunk } from './identity.js';
import { FitJob as Job } from './fit-job.js';
import type { Engine, Outcome } from '../job.js';
import { FitAccountant } from '../privacy/fit-accountant.js';
import { type Standing, standingOf } from '../plan.js';
import { Failures } from '../recovery.js';
import { canBeLost } from '../snapshots.js';
import { firstNonFinite } from '../state.js';
import { Tuning } from '../tuning/callback.js';
import { abortedError } from '../mutex.js';

/** The host's part of how far a fit has come. The core has the rest. */
interface Place {
  next: Job['next'];
  step: number;
  /** A stream's latest chunk. */
  data?: unknown;
  stream?: StreamIdentity;
  bestWeights?: Job['bestWeights'];
  standing?: Standing;
}

/** Unwinds a fit whose job has gone with its device, to where it begins another. */
class RolledBack extends Error {}

const readOnce = (cure: string): HomegradError =>
  new HomegradError('invalidData', `fit: an async iterable can be read only once; ${cure}`);

export async function fit(host: ModelContext, data: unknown, options: FitArguments): Promise<FitResult> {
  const { pause: pace, mutex, live, recovery, plan } = host;
  const { snapshots } = recovery;
  const { onProgress, onEpoch, onEvent, signal, validation, budget } = options;
  const checkWanted = (): void => {
    live();
    if (signal?.aborted) throw abortedError(signal);
  };
  const described = identify(live().core, data, options);
  let resumed = memberOf(options.json, 'resume') === true ? plan.toResume(described) : undefined;
  if (resumed?.stream && resumed.bookmark.epochs > 0) {
    if (!(await givesAgain(host, data, resumed.stream, checkWanted, signal))) resumed = undefined;
  }
  if (resumed?.finished) return plan.resultOf(resumed);
  // The model's own optimiser has any rate that was set during the fit.
  const json = resumed ? { ...(options.json as object), optimizer: undefined } : options.json;
  const failures = new Failures();
  /** The model's count as the fit last saw it, and when the job was ready. */
  let { rollbacks } = recovery;
  let jobRollbacks = rollbacks;
  const check = (): void => {
    checkWanted();
    if (rollbacks !== recovery.rollbacks) throw new RolledBack();
  };
  // Each piece of work takes a turn of its own, so that other calls come in between.
  const inTurn = <T>(work: (engine: Engine) => T | Promise<T>): Promise<T> =>
    mutex.run(() => {
      check();
      return work(live());
    }, signal);
  /** A turn of the fit's own. If the GPU fails, the model is back before another call can see it. */
  const onDevice = <T>(work: (engine: Engine) => T | Promise<T>): Promise<T> =>
    inTurn((engine) => recovery.attempt(engine, () => work(engine), { check: checkWanted, failures, retries: check }));
  /** A trial or tuning, which meets errors of other devices in its turns and lets only the model's own out. */
  const aside = (work: Promise<void>): Promise<void> =>
    work.catch((error: unknown) =>
      onDevice(() => {
        throw error;
      }),
    );
  const feed = isStream(data) ? new Prefetcher(data, pace, check, snapshots) : undefined;
  let tuning = new Tuning(inTurn, pace, check);
  const scout = host.selector.scout();
  const result: FitResult = resumed ? plan.resultOf(resumed) : { history: [], findings: [] };
  const rounds = new Rounds(
    result.findings,
    memberOf(json, 'doctor') !== false && !memberOf(json, 'privacy'),
    options.onFinding,
  );
  let best: Refuge['best'] = resumed && plan.best && { epoch: resumed.bookmark.bestEpoch, weights: plan.best };
  /** That of the latest run. */
  let loss = NaN;
  /** Whether the state is known to be finite, or is as the fit found it. */
  let isSound = true;
  const events: ModelEvent[] = [];
  const reported = { steps: 0, epochs: result.history.length };
  let started: Job | undefined;
  /** The chunk that a resumed stream stopped in. */
  let resumedChunk: unknown;
  let place: Place = {
    next: 'run',
    step: resumed?.bookmark.steps ?? 0,
    stream: resumed ? resumed.stream : feed && NO_CHUNKS,
  };
  /** The place at the last snapshot. */
  let kept: Place | undefined;

  /** It outlasts a rollback. */
  let meter: FitAccountant | undefined;
  const meterFor = async (sampling: Sampling): Promise<FitAccountant> => {
    meter ??= await FitAccountant.open(
      { ...(memberOf(json, 'privacy') as PrivacyOptions), budget },
      plan,
      sampling,
      place.step,
    );
    result.privacy = meter.report;
    return meter;
  };
  const take = async (job: Job, examples: unknown): Promise<void> => {
    await job.supply('main', examples);
    await job.stage({ creditFor: meterFor });
  };

  /** Notes the fit's own part of a snapshot. After a rollback the job is stale, and what was noted stands. */
  const mark = (): number => {
    if (jobRollbacks === recovery.rollbacks) {
      kept = { ...place, bestWeights: started?.bestWeights, standing: started && standingOf(started, place.stream) };
      feed?.forget();
    }
    return kept?.step ?? 0;
  };

  /** The first snapshot waits until the optimiser is the fit's. Before that, a rollback starts the fit afresh. */
  const secureStart = async (job: Job): Promise<void> => {
    if (kept || job.next === 'data') return;
    snapshots.onFitSnapshot = mark;
    try {
      await snapshots.take(job.engine);
    } catch (error) {
      snapshots.onFitSnapshot = undefined;
      throw error;
    }
  };

  /** Begins the job, or begins it again and takes it to the last snapshot. */
  const start = async (engine: Engine): Promise<Job> => {
    started?.end();
    const job = (started = new Job(engine, { task: 'fit', options: json, streamed: feed !== undefined }, check));
    if (feed && typeof data !== 'function' && Number(memberOf(json, 'epochs')) > 1) {
      throw readOnce('for several epochs, pass a function that makes a new one each time');
    }
    if (validation) await job.supply('validation', validation);
    feed?.rewind();
    if (!feed || kept || resumedChunk) await take(job, kept?.data ?? resumedChunk ?? data);
    if (kept) {
      place = { ...kept };
      job.seek(kept);
    } else {
      if (resumed) plan.seek(job, resumed);
      else if (memberOf(json, 'resetOptimizer') === true) engine.state.resetOptimizer();
      place = { ...place, next: job.next, data: resumedChunk };
      plan.follow(described, resumed, (atSnapshot) =>
        !atSnapshot && jobRollbacks === recovery.rollbacks && started
          ? standingOf(started, place.stream)
          : kept?.standing,
      );
    }
    jobRollbacks = rollbacks;
    await secureStart(job);
    return job;
  };

  /** Whether the fit has moved to a faster back end. A paused one is left alone. */
  const moves = async (job: Job): Promise<boolean> => {
    if (!scout || pace.paused) return false;
    const engine = live();
    const { device } = engine;
    await aside(scout.consider({ engine, job, check, inTurn }));
    if (engine.device !== device) tuning = new Tuning(inTurn, pace, check);
    return engine.device !== device;
  };

  /** Notes where a piece of work has left the job, in the same turn, since any later turn may take a snapshot. */
  const note = (job: Job, outcome: Outcome): Outcome => {
    const { progress, epoch } = outcome;
    place = { ...place, next: job.next, step: progress?.step ?? place.step };
    loss = progress?.loss ?? loss;
    if (epoch) {
      const metrics = { epoch: epoch.number, ...epoch.metrics };
      result.history.splice(epoch.number - 1, Infinity, metrics);
      plan.record(metrics);
      if (epoch.best > 0 && !job.spoilt) result.bestEpoch = epoch.best;
      if (epoch.keepWeights && job.bestWeights && !job.isWild && !job.spoilt) {
        best = { epoch: epoch.number, weights: job.bestWeights };
      }
    }
    return outcome;
  };

  const nextChunk = async (job: Job, from: Prefetcher): Promise<Outcome> => {
    // A trial, which may move the fit to a GPU, comes with the second epoch's first chunk at the latest.
    const keeps = canBeLost(job.engine) || (scout !== undefined && result.history.length < 2);
    const item = await from.next(keeps);
    const outcome = await onDevice(async () => {
      if (!item.done) await take(job, item.value);
      // One epoch is enough to know a stream by.
      if (!item.done && place.stream && standingOf(job).bookmark.epochs === 0) {
        place.stream = withChunk(job.engine.core, place.stream, item.value);
      }
      const ending = note(job, item.done ? await job.endStream() : {});
      await rounds.attend(job);
      if (job.next === 'run') place.data = keeps ? item.value : undefined;
      from.accept();
      await secureStart(job);
      return ending;
    });
    if (item.done) return outcome;
    // Only now is the chunk sure to be intact.
    await moves(job);
    from.readAhead();
    return outcome;
  };

  /** Goes back to the last snapshot on the same device. */
  const rollBack = async (job: Job): Promise<number> => {
    const step = await snapshots.rollBack(job.engine);
    if (kept) job.seek((place = { ...kept }));
    return step;
  };

  const stop = (job: Job, symptom: Evidence): Promise<void> =>
    rounds.stop(job, symptom, { rollBack: () => rollBack(job), canReplay: !feed, best });

  /** Stops the fit if its state has been found to hold a NaN or an infinity, which the loss need not show. */
  const stopIfSpoilt = async (job: Job): Promise<void> => {
    const tensor = job.spoilt ?? snapshots.spoilt;
    if (!tensor || snapshots.isOff) return;
    await onDevice((engine) => {
      if (job.isWild) snapshots.discardLast(engine);
      return stop(job, { tensor, step: place.step, loss });
    });
  };

  /** After an abort or an error, keeps the steps of the fit unless they have left a NaN or an infinity. */
  const settle = async (engine: Engine): Promise<void> => {
    if (!isSound && kept?.standing && firstNonFinite(await engine.state.read())) {
      await snapshots.rollBack(engine);
      plan.moveTo(kept.standing);
    }
    await recovery.secure(engine);
  };

  const advance = async (job: Job): Promise<Outcome> => {
    if (feed && job.next === 'data') return nextChunk(job, feed);
    const isUnpaid = (): boolean => meter?.steps === 0 && !meter.report.exhausted;
    while (job.next === 'run' && (pace.holds || isUnpaid())) {
      check();
      await (pace.holds
        ? pace.changed()
        : meter?.pay(place.step, pace.stepping ? 0 : job.sweep('main').step.msPerStep));
    }
    if (job.next === 'run' && meter?.report.exhausted) return onDevice(async () => note(job, await job.cutShort()));
    const single = job.next === 'run' && pace.stepping;
    const outcome = await onDevice(async (engine): Promise<Outcome> => {
      const begin = performance.now();
      if (!meter) plan.privacy.notePlainStep();
      isSound = false;
      const ran = await job.run(single);
      snapshots.isWild = job.isWild;
      // In the same turn, so that no other call meets the spoilt weights.
      if (job.symptoms.diverged) {
        // A step's loss is that of the weights before it, which may be finite and still spoilt.
        if (job.symptoms.diverged.firstBadStep === snapshots.step + 1) snapshots.discardLast(engine);
        await stop(job, job.symptoms.diverged);
        return {};
      }
      note(job, ran);
      if (ran.progress && !job.isWild) snapshots.earlier = undefined;
      snapshots.count(performance.now() - begin);
      await rounds.attend(job);
      if (single && canBeLost(engine)) await snapshots.take(engine, { verifies: true });
      return ran;
    });
    if (single) pace.answer(outcome.progress);
    return outcome;
  };

  const train = async (): Promise<void> => {
    if (resumed && feed) {
      const { bookmark, stream } = resumed;
      resumedChunk = await feed.skipTo(bookmark, live().core);
      if (stream && bookmark.epochs === 0 && feed.skipped.fingerprint !== stream.fingerprint)
        plan.checkTakesOtherExamples();
    }
    const job = await onDevice(start);
    for (const event of events.splice(0)) onEvent?.(event);
    while (job.next !== 'done' && !rounds.hasStopped) {
      // A GPU may need the data again.
      if (!feed && !scout?.watches(job) && !canBeLost(job.engine)) [data, validation].forEach(freeUploaded);
      const { progress, epoch } = await advance(job);
      if (rounds.hasStopped as boolean) break;
      // Steps that are taken again after a rollback have been reported.
      const isNew = progress !== undefined && progress.step > reported.steps;
      if (isNew) {
        reported.steps = progress.step;
        onProgress?.(progress);
      }
      scout?.note({ progress, epoch });
      const moved = !feed && (await moves(job));
      if (!moved && progress?.epoch === 1) {
        await aside(tuning.afterRun(job, progress, epoch !== undefined || job.next !== 'run'));
      }
      reportEpochs();
      if (kept && snapshots.isDue) {
        await onDevice((engine) => snapshots.take(engine, { verifies: true }));
        failures.noteProgress();
      }
      await stopIfSpoilt(job);
      await nextTask();
    }
    // This checks what training has left, and has it outlast the GPU.
    await onDevice((engine) => snapshots.take(engine));
    await stopIfSpoilt(job);
    if (rounds.hasStopped) await onDevice((engine) => snapshots.take(engine));
    isSound = true;
    reportEpochs();
  };

  const reportEpochs = (): void => {
    for (const metrics of result.history.slice(reported.epochs)) {
      reported.epochs++;
      onEpoch?.(metrics);
    }
    rounds.report();
  };

  signal?.addEventListener('abort', pace.wake);
  recovery.onEvent = (event) => {
    events.push(event);
    pace.wake();
  };
  try {
    for (let isDone = false; !isDone; rollbacks = recovery.rollbacks) {
      try {
        await train();
        isDone = true;
      } catch (error) {
        if (!(error instanceof RolledBack)) throw error;
      }
    }
    // An abort during the last run counts like any other.
    if (signal?.aborted) throw abortedError(signal);
    return result;
  } finally {
    signal?.removeEventListener('abort', pace.wake);
    feed?.close();
    recovery.onEvent = undefined;
    snapshots.onFitSnapshot = undefined;
    snapshots.isWild = false;
    plan.release();
    started?.end();
    // If the GPU is lost by now, the next call finds out.
    mutex.run(() => settle(live())).catch(() => undefined);
  }
}

/** Whether a stream's first epoch is that of the saved fit. If it is not, it throws unless a new fit may start. */
async function givesAgain(
  { pause: pace, plan, recovery, live }: ModelContext,
  source: unknown,
  expected: StreamIdentity,
  check: () => void,
  signal: AbortSignal | undefined,
): Promise<boolean> {
  const feed = new Prefetcher(source, pace, check, recovery.snapshots);
  signal?.addEventListener('abort', pace.wake);
  try {
    if (await feed.gives(expected, live().core)) return true;
  } finally {
    signal?.removeEventListener('abort', pace.wake);
    feed.close();
  }
  plan.checkTakesOtherExamples();
  if (typeof source === 'function') return false;
  throw readOnce('this one differs from that of the saved fit, so give a new one with resume set to false');
}
