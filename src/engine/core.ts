// One model's instance of the training module. core/abi/training is the other side.

import type { Target } from '../backends/program.js';
import type { Arguments, CommandName, CoreModule, ReplyOf, RequestOf } from '../base/core/module.js';

export type { FileContents, RunPlan, Sampling, StepPlan, TensorPlan, TrainState } from '../base/core/commands.js';

export type Task = RequestOf<'training', 'supply'>['task'];
export type Role = RequestOf<'training', 'supply'>['role'];
/** What a job asks for: a run of its main or its validation step, a chunk of data, or nothing more. */
export type Next = ReplyOf<'training', 'stage'>['next'];
export type DataPlan = ReplyOf<'training', 'supply'>;

export class TrainingCore {
  constructor(
    private readonly module: CoreModule<'training'>,
    private readonly view?: { target: Target; guard?: () => void },
    /** The target that the instance plans for at present. All its views share this. */
    private readonly attached: { target?: Target } = {},
  ) {}

  /** A view of the same instance that plans for one device, whatever other views do. `guard` may refuse any call. */
  on(target: Target, guard?: () => void): TrainingCore {
    return new TrainingCore(this.module, { target, guard }, this.attached);
  }

  call<Name extends CommandName<'training'>>(
    command: Name,
    ...request: Arguments<'training', Name>
  ): ReplyOf<'training', Name> {
    const { view, attached } = this;
    view?.guard?.();
    if (view && attached.target !== view.target) {
      // A refusal leaves the instance with neither target.
      attached.target = undefined;
      this.module.call('attach', { target: view.target });
      attached.target = view.target;
    }
    return this.module.call(command, ...request);
  }
}
