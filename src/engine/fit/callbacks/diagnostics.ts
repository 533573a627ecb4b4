// The doctor's part in a fit: a diagnosis for each symptom that the core reports, and the stop when training diverges.

import { HomegradError } from '../../../base/errors.js';
import { isStream } from '../../../base/stream.js';
import type { Evidence, Finding, Symptom } from '../../../base/types/doctor.js';
import { memberOf } from '../../arguments.js';
import type { Callback, TurnOutcome } from '../callback.js';
import type { FitContext } from '../fit-context.js';
import type { FitJob } from '../fit-job.js';
import { firstNonFinite, type Values } from '../../state.js';
import { type DiagnosticsRequest, runDiagnostics } from '../../diagnostics/run.js';

/** As in core/compile/program.h. */
const MAX_STEPS_PER_RUN = 64;

/** Every method needs a turn. */
export class Diagnostics implements Callback {
  /** Without it the model is never examined, and only a value that is not finite stops the fit. */
  private readonly isOn: boolean;
  private readonly seen = new Set<string>();
  /** That of the latest run. */
  private loss = NaN;
  /** What early stopping would end with, which a fit that diverges goes back to. */
  private best: { epoch: number; weights: Values } | undefined;

  constructor(private readonly context: FitContext) {
    const { options, resumed, model } = context;
    this.isOn = memberOf(options.json, 'doctor') !== false && !memberOf(options.json, 'privacy');
    const weights = model.live().bestWeights;
    this.best = resumed && weights && { epoch: resumed.progress.bestEpoch, weights };
  }

  /** It comes before all other callbacks, so that neither they nor another call meet the spoilt weights. */
  readonly stopOnDivergence: Callback = {
    onTurnEnd: async (job) => {
      const { diverged } = job.symptoms;
      if (!diverged) return;
      const { snapshots } = this.context.model.recovery;
      // A step's loss is that of the weights before it, which may be finite and still spoilt.
      if (diverged.firstBadStep === snapshots.step + 1) snapshots.discardLast();
      await this.stop(job, diverged);
    },
  };

  /** Looks into the symptoms that are new. */
  async onTurnEnd(job: FitJob, { progress, epoch }: TurnOutcome): Promise<void> {
    this.loss = progress?.loss ?? this.loss;
    const weights = job.engine.bestWeights;
    if (epoch?.keepWeights && weights && !job.isWild && !job.spoilt) this.best = { epoch: epoch.number, weights };
    for (const [symptom, details] of Object.entries(job.symptoms)) {
      if (this.seen.has(symptom)) continue;
      await this.diagnose(job, { reason: symptom, details });
      this.seen.add(symptom);
    }
  }

  /** Stops the fit, since `tensor` holds a NaN or an infinity. */
  stopAtTensor(job: FitJob, tensor: string): Promise<void> {
    return this.stop(job, { tensor, step: job.steps, loss: this.loss });
  }

  /** Examines the step that went wrong. Whatever happens, it leaves the model at its last snapshot or its best epoch. */
  private async stop(job: FitJob, seen: Evidence): Promise<void> {
    // A stream's earlier chunks are gone.
    const canReplay = this.isOn && !isStream(this.context.data);
    try {
      const symptom = seen.tensor && canReplay ? await findSpoilingStep(job, seen) : seen;
      await job.rollBack();
      const details = { ...symptom, keptSteps: job.steps, bestEpoch: this.best?.epoch };
      const weights = await job.engine.state.read('weights');
      // By now the damage is everywhere, so the steps are taken again to see where it began.
      if (canReplay) await replayUpTo(job, symptom.firstBadStep ?? 0);
      await this.diagnose(job, {
        reason: 'diverged',
        details,
        weights,
        isNextStepBad: canReplay && job.next === 'run',
      });
      this.context.hasStopped = true;
    } finally {
      await job.rollBack();
      if (this.best) job.engine.state.write(this.best.weights);
    }
  }

  private async diagnose(job: FitJob, request: DiagnosticsRequest): Promise<void> {
    const symptom = request.reason as Symptom;
    const evidence = request.details as Evidence;
    const unexamined = (observation: string, text: string): Finding[] => {
      const message = `${observation}. ${text}`;
      return [{ code: symptom, evidence, advice: { text }, message }];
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
    for (const finding of found) {
      // The core keeps a loss that is not finite as text.
      const { loss } = finding.evidence as { loss?: number | string };
      const figures = loss === undefined ? finding.evidence : { ...finding.evidence, loss: Number(loss) };
      this.context.result.findings.push({ ...finding, evidence: figures, symptom });
    }
  }
}

/** Takes the steps before a bad one. */
async function replayUpTo(job: FitJob, badStep: number): Promise<void> {
  for (let bad = badStep; job.next === 'validate' || (job.next === 'run' && job.steps < bad - 1);) {
    await job.run(job.next === 'run' && bad - job.steps <= MAX_STEPS_PER_RUN);
    // A rate that was raised in mid-run holds from the snapshot on, so it may happen sooner this time.
    const sooner = job.symptoms.diverged?.firstBadStep;
    if (sooner) {
      bad = sooner;
      await job.rollBack();
    }
    await job.breathe();
  }
}

/** Replays the fit in runs to find the one that leaves a value that is not finite, and then that run step by step. */
async function findSpoilingStep(job: FitJob, seen: Evidence): Promise<Evidence> {
  let [good, found] = [0, seen];
  for (const isClose of [false, true]) {
    await job.rollBack();
    while (job.next !== 'done' && job.steps < (found.step ?? 0)) {
      const { progress } = await job.run(isClose && job.next === 'run' && good - job.steps < MAX_STEPS_PER_RUN);
      await job.breathe();
      if (!progress || job.steps <= good) continue;
      const tensor = job.spoilt ?? firstNonFinite(await job.engine.state.read());
      if (tensor) found = { tensor, step: job.steps, loss: progress.loss };
      else good = job.steps;
    }
  }
  return { ...found, firstBadStep: found.step };
}
