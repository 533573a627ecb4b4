// Times a fit's step on each back end, on copies of the model, and moves the fit to the fastest. It loads on demand.

import type { Backend, BackendTiming } from '../../base/types/model.js';
import type { Device } from '../../backends/device.js';
import { GpuRefusal } from '../../backends/refusal.js';
import { HomegradError } from '../../base/errors.js';
import type { Engine } from '../engine.js';
import type { Job } from '../job.js';
import { Move } from './move.js';

/** How often a wait for a driver looks whether it should give up. */
const WATCH_MILLISECONDS = 25;

/** A fit that stands still for the benchmark. */
export interface BenchmarkHost {
  engine: Engine;
  job: Job;
  /** Throws once the fit should stop. */
  check: () => void;
  /** Only timing takes a turn, so that the model answers other calls while a GPU opens and compiles. */
  inTurn: <T>(work: () => Promise<T>) => Promise<T>;
}

export interface BenchmarkTerms {
  /** The milliseconds that a step has taken so far, and that the rivals may take between them. */
  pace: number;
  budget: number;
}

export interface Verdict {
  /** Starting with the back end where the fit was. */
  timings: BackendTiming[];
  reason: string;
  /** Whether a rival went untimed for lack of time. */
  ranOut: boolean;
}

/**
 * Tries `rivals` in order, for `budget` milliseconds between them, against a fit whose steps have taken `pace`. `open`
 * rejects for one that is not worth timing. If the fit is stopped or its own device fails, the model has not moved.
 */
export async function moveToFastest(
  { engine, job, check, inTurn }: BenchmarkHost,
  rivals: Backend[],
  { pace, budget }: BenchmarkTerms,
  open: (backend: Backend) => Promise<Device>,
): Promise<Verdict> {
  const home = engine.device;
  const own = { backend: home.target.backend, device: home.description, msPerStep: pace };
  const timings: BackendTiming[] = [own];
  let best: number | undefined;
  let deadline = performance.now() + budget;
  // The pace so far may be that of cold code, so once there is a rival, both are timed in the same way.
  const timeHome = async (): Promise<number> => {
    const start = performance.now();
    const values = await engine.state.read();
    try {
      return (own.msPerStep = await job.dryRun());
    } finally {
      engine.state.write(values);
      deadline += performance.now() - start;
    }
  };
  let ranOut = false;
  const checkTime = (): void => {
    check();
    ranOut = performance.now() > deadline;
    if (ranOut) throw new HomegradError('aborted', 'the time for trials ran out');
  };
  let leader: { move: Move; timing: BackendTiming } | undefined;
  // WebGL 1 has the same driver as WebGL 2 and slower kernels, so it is only a stand-in.
  let knowsWebGl = home.target.backend === 'webgl2';

  try {
    for (const backend of rivals) {
      if (backend === 'webgl1' && knowsWebGl) continue;
      const timing: BackendTiming = { backend };
      timings.push(timing);
      let loser: Move | undefined;
      try {
        checkTime();
        const device = await openInTime(open(backend), checkTime);
        timing.device = device.description;
        const move = (loser = new Move(engine, device, job));
        await watch(move.prepare(), checkTime);
        best ??= await inTurn(timeHome);
        const msPerStep = await inTurn(async () => watch(move.dryRun(await engine.state.read()), checkTime));
        timing.msPerStep = msPerStep;
        knowsWebGl ||= backend === 'webgl2';
        if (engine.core.call('displaces', { msPerStep, best })) {
          [loser, leader, best] = [leader?.move, { move, timing }, msPerStep];
        }
      } catch (error) {
        check();
        knowsWebGl ||= backend === 'webgl2' && error instanceof GpuRefusal && error.software;
        timing.obstacle = obstacleOf(backend, error);
      } finally {
        loser?.abandon();
      }
    }
    await inTurn(async () => {
      if (!leader) return;
      // Read again, since other calls may have changed the weights in the meantime.
      const values = await engine.state.read();
      try {
        leader.move.commit(values);
        leader = undefined;
      } catch (error) {
        if (leader) leader.timing.obstacle = obstacleOf(leader.timing.backend, error);
      }
    });
    return { timings, reason: explain(engine.device.target.backend, timings), ranOut };
  } finally {
    leader?.move.abandon();
  }
}

/** A device that comes too late is freed. */
async function openInTime(opening: Promise<Device>, check: () => void): Promise<Device> {
  try {
    return await watch(opening, check);
  } catch (error) {
    const free = (late: Device): void => {
      late.dispose();
    };
    opening.then(free, () => undefined);
    throw error;
  }
}

/** Waits for work that cannot be interrupted, but only until `check` throws. */
async function watch<T>(work: Promise<T>, check: () => void): Promise<T> {
  const finished = work.then(
    () => true,
    () => true,
  );
  const waited = (): Promise<boolean> => new Promise((resolve) => setTimeout(resolve, WATCH_MILLISECONDS, false));
  while (!(await Promise.race([finished, waited()]))) check();
  return work;
}

/** An error's cure is left out, since the fit goes on. */
function obstacleOf(backend: Backend, error: unknown): string {
  if (error instanceof GpuRefusal) return error.obstacle;
  const [problem = ''] = (error instanceof Error ? error.message : String(error)).split(';');
  return `${backend} was passed over because ${problem}`;
}

function explain(chosen: Backend, timings: BackendTiming[]): string {
  const obstacles = timings.flatMap(({ obstacle }) => obstacle ?? []);
  const paces = timings.flatMap(({ backend, msPerStep }) =>
    msPerStep === undefined ? [] : `${Number(msPerStep.toPrecision(3))} ms on ${backend}`,
  );
  if (paces.length === 1) return `${chosen} was chosen because ${obstacles.join(', and ')}`;
  return [`${chosen} was chosen because a step took ${paces.join(', ')}`, ...obstacles].join('; ');
}
