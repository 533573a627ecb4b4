// The doctor's part in one fit: a visit for each symptom that the core reports, and the stop when training diverges.

import type { Evidence, Finding, Symptom } from '../../base/types/doctor.js';
import type { FitJob as Job } from '../fit/fit-job.js';
import { firstNonFinite, type Values } from '../state.js';
import { HomegradError } from '../../base/errors.js';
import { type Request, runDiagnostics } from './run.js';

/** As in core/compile/program.h. */
const MAX_STEPS_PER_RUN = 64;

/** What a fit that diverged can go back to. */
export interface Refuge {
  /** Takes the model and the job to the last snapshot, and gives its step. */
  rollBack: () => Promise<number>;
  /** Whether the job still has all the data that came after the snapshot. */
  canReplay: boolean;
  /** What early stopping would have ended with. */
  best?: { epoch: number; weights: Values };
}

/** Its visits need a turn. */
export class Rounds {
  hasStopped = false;
  private readonly seen = new Set<string>();
  private reported = 0;

  constructor(
    private readonly findings: Finding[],
    /** Without it the model is never examined, and only a value that is not finite stops the fit. */
    private readonly isOn: boolean,
    private readonly onFinding?: (finding: Finding) => void,
  ) {}

  /** Looks into the symptoms that are new. */
  async attend(job: Job): Promise<void> {
    for (const [symptom, details] of Object.entries(job.symptoms)) {
      if (this.seen.has(symptom)) continue;
      await this.diagnose(job, { reason: symptom, details });
      this.seen.add(symptom);
    }
  }

  /** Examines the step that went wrong, and leaves the model at its refuge whatever happens. */
  async stop(job: Job, seen: Evidence, { rollBack, canReplay: hasData, best }: Refuge): Promise<void> {
    const canReplay = hasData && this.isOn;
    try {
      const symptom = seen.tensor && canReplay ? await findSpoilingStep(job, seen, rollBack) : seen;
      const keptSteps = await rollBack();
      const weights = await job.engine.state.read('weights');
      // By now the damage is everywhere, so the steps are taken again to see where it began.
      let bad = canReplay ? (symptom.firstBadStep ?? 0) : 0;
      for (let step = keptSteps; canReplay && (job.next === 'validate' || (job.next === 'run' && step < bad - 1));) {
        step = (await job.run(job.next === 'run' && bad - step <= MAX_STEPS_PER_RUN)).progress?.step ?? step;
        // A rate that was raised in mid-run holds from the snapshot on, so it may happen sooner this time.
        const sooner = job.symptoms.diverged?.firstBadStep;
        if (sooner) [bad, step] = [sooner, await rollBack()];
        await job.breathe();
      }
      const details = { ...symptom, keptSteps, bestEpoch: best?.epoch };
      await this.diagnose(job, { reason: 'diverged', details, weights, nextBatch: canReplay && job.next === 'run' });
      this.hasStopped = true;
    } finally {
      await rollBack();
      if (best) job.engine.state.write(best.weights);
    }
  }

  /** Passes on the findings that the caller has not seen. It is outside any turn, so the callback may use the model. */
  report(): void {
    for (const finding of this.findings.slice(this.reported)) {
      this.reported++;
      this.onFinding?.(finding);
    }
  }

  private async diagnose(job: Job, request: Request): Promise<void> {
    const symptom = request.reason as Symptom;
    const evidence = request.details as Evidence;
    const unexamined = (observation: string, text: string): Finding[] => {
      const message = `${observation}. ${text}`;
      return [{ code: symptom, evidence: { ...evidence, loss: Number(evidence.loss) }, advice: { text }, message }];
    };
    const found = this.isOn
      ? await runDiagnostics<Finding[]>(job, request).catch((error: unknown) => {
          // A fit does not fail because its doctor cannot be loaded, or has no room.
          if (!(error instanceof HomegradError && ['backendUnavailable', 'tooLarge'].includes(error.code))) throw error;
          const observation = `The losses show ${symptom}, but the model could not be examined: ${error.message}`;
          return unexamined(observation, "See homegrad's troubleshooting page.");
        })
      : unexamined(
          `An update put a NaN or an infinity in ${evidence.tensor}, so training stopped and went back`,
          'Lower the learning rate, or scale the inputs.',
        );
    this.findings.push(...found.map((finding) => ({ ...finding, symptom })));
  }
}

/** Replays the fit in runs to find the one that leaves a value that is not finite, and then that run step by step. */
async function findSpoilingStep(job: Job, seen: Evidence, rollBack: Refuge['rollBack']): Promise<Evidence> {
  let [good, found] = [0, seen];
  for (const isClose of [false, true]) {
    for (let step = await rollBack(); job.next !== 'done' && step < (found.step ?? 0);) {
      const { progress } = await job.run(isClose && job.next === 'run' && good - step < MAX_STEPS_PER_RUN);
      await job.breathe();
      step = progress?.step ?? step;
      if (!progress || step <= good) continue;
      const tensor = job.spoilt ?? firstNonFinite(await job.engine.state.read());
      if (tensor) found = { tensor, step, loss: progress.loss };
      else good = step;
    }
  }
  return { ...found, firstBadStep: found.step };
}
