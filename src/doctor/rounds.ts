// The doctor's part in one fit: a visit for each symptom that the core reports, and the stop when training diverges.

import type { Evidence, Finding, Symptom } from '../api/doctor.js';
import type { Job } from '../engine/job.js';
import type { Values } from '../engine/state.js';
import { HomegradError } from '../errors.js';
import { type Request, visit } from './visit.js';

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
  async stop(job: Job, symptom: Evidence, { rollBack, canReplay, best }: Refuge): Promise<void> {
    try {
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
      if (best) await job.engine.state.restore(best.weights);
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
    const found = await visit<Finding[]>(job, request).catch((error: unknown): Finding[] => {
      // A fit does not fail because its doctor cannot be loaded, or has no room.
      if (!(error instanceof HomegradError && ['backendUnavailable', 'tooLarge'].includes(error.code))) throw error;
      const evidence = request.details as Evidence;
      const text = "See homegrad's troubleshooting page.";
      const message = `The losses show ${symptom}, but the model could not be examined: ${error.message}. ${text}`;
      return [{ code: symptom, evidence: { ...evidence, loss: Number(evidence.loss) }, advice: { text }, message }];
    });
    this.findings.push(...found.map((finding) => ({ ...finding, symptom })));
  }
}
