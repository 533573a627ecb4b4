// The four steps of a project on pictures, and the problem that its data poses.

import { type Signal, useSignal } from '@preact/signals';
import type { DataWarning, Problem, WorkOptions } from 'homegrad/data';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';

import { messages } from '../base/i18n.js';
import { Button, Card, Details, Notice, Steps, useTask } from '../ui/index.js';
import { type Session, TrainStep } from '../workbench/index.js';
import { TaskStatus } from './parts.js';

const t = messages({
  en: {
    data: 'Data',
    train: 'Train',
    results: 'Results',
    use: 'Use',
    preparing: 'Preparing the pictures…',
    drawing: 'Drawing the sample…',
    retry: 'Prepare again',
    toTrain: 'Go on to training',
    toUse: 'Use the model',
    stale: 'The data has changed since this model was trained.',
    again: 'Train again',
    warnings: (n: number) => (n === 1 ? '1 warning about the data' : `${n} warnings about the data`),
  },
  zh: {
    data: '数据',
    train: '训练',
    results: '结果',
    use: '使用',
    preparing: '正在准备图片…',
    drawing: '正在绘制示例…',
    retry: '重新准备',
    toTrain: '前往训练',
    toUse: '使用模型',
    stale: '训练此模型之后，数据已有改动。',
    again: '重新训练',
    warnings: (n: number) => `${n} 条数据警告`,
  },
});

const headlines = messages<Partial<Record<string, string>>>({
  en: {
    rareClass: 'A class has few photos.',
    similarClasses: 'Two classes have nearly the same name.',
    duplicatePhotos: 'Some photos are repeated.',
    conflictingLabels: 'One photo is in two classes.',
    nothingHeldOut: 'There are too few pictures to test on.',
    unscoredClass: 'A class cannot be scored.',
    unscoredJoint: 'A joint cannot be scored.',
    duplicateImages: 'Some frames are repeated.',
    unseenJoint: 'A joint is never marked.',
    rareJoint: 'A joint is marked only once.',
  },
  zh: {
    rareClass: '有一个类别的照片太少。',
    similarClasses: '有两个类别的名称几乎相同。',
    duplicatePhotos: '有些照片重复了。',
    conflictingLabels: '同一张照片出现在两个类别中。',
    nothingHeldOut: '图片太少，无法留出测试用的图片。',
    unscoredClass: '有一个类别无法评分。',
    unscoredJoint: '有关节无法评分。',
    duplicateImages: '有些画面重复了。',
    unseenJoint: '有关节从未被标注。',
    rareJoint: '有关节只标注了一次。',
  },
});

export type Step = 'data' | 'train' | 'results' | 'use';

/** A report says which `revision` of the data its model has learned. */
export interface Dated {
  revision: number;
}

function Warnings({ warnings }: { warnings: readonly DataWarning[] }): JSX.Element | null {
  if (warnings.length === 0) return null;
  return (
    <Details title={t.warnings(warnings.length)}>
      {warnings.slice(0, 20).map(({ code, message }) => (
        <Notice kind="warning">
          <strong>{headlines[code]}</strong>
          <p>{message}</p>
        </Notice>
      ))}
    </Details>
  );
}

interface Props<Report> {
  session: Session<Report>;
  /** Changes with the data. */
  revision: number;
  /** What the data lacks before it can be trained on. */
  lack: string | undefined;
  /** Fills a project that was opened as a sample. */
  sample?: (work: Required<WorkOptions>) => Promise<void>;
  prepare: (work: Required<WorkOptions>) => Promise<Problem<Report>>;
  data: ComponentChildren;
  /** Shown above the training. */
  aside?: ComponentChildren;
  results: ComponentChildren;
  use: ComponentChildren;
}

interface Posed<Report> {
  problem: Problem<Report>;
  revision: number;
}

interface TrainingProps<Report> extends Pick<Props<Report>, 'session' | 'revision' | 'prepare'> {
  posed: Signal<Posed<Report> | undefined>;
  atOnce: Signal<boolean>;
  onDone: () => void;
}

function Training<Report>({ session, revision, prepare, posed, atOnce, onDone }: TrainingProps<Report>): JSX.Element {
  const task = useTask();
  const problem = posed.value?.revision === revision ? posed.value.problem : undefined;
  const pose = async (): Promise<void> => {
    const made = problem ?? (await task.run(prepare));
    if (!made) return;
    posed.value = { problem: made, revision };
    if (atOnce.value) void session.start(made);
    atOnce.value = false;
  };
  useEffect(() => void pose(), [revision]);
  if (!problem) {
    return (
      <Card>
        <TaskStatus task={task} label={t.preparing} />
        {!task.busy.value && <Button onClick={() => void pose()}>{t.retry}</Button>}
      </Card>
    );
  }
  return (
    <>
      <Warnings warnings={problem.warnings} />
      <TrainStep session={session} problem={problem} onDone={onDone} />
    </>
  );
}

export function Flow<Report extends Dated>(props: Props<Report>): JSX.Element {
  const { session, revision, lack, sample, prepare } = props;
  const chosen = useSignal<Step | undefined>(undefined);
  const posed = useSignal<Posed<Report> | undefined>(undefined);
  const atOnce = useSignal(false);
  const drawing = useTask();
  const go = (step: Step): void => void (chosen.value = step);

  const restoring = session.status.value === 'restoring';
  const report = session.model.value && session.report.value;
  useEffect(() => {
    if (restoring) return;
    if (sample) void drawing.run(sample).then(() => go('train'));
    else go(session.interrupted.value ? 'train' : report ? 'use' : 'data');
  }, [restoring]);

  const enabled = { data: true, train: !lack, results: Boolean(report), use: Boolean(report) };
  if (!chosen.value) return <TaskStatus task={drawing} label={t.drawing} />;
  const step = enabled[chosen.value] ? chosen.value : 'data';
  const steps = (['data', 'train', 'results', 'use'] as const).map((id) => ({
    id,
    label: t[id],
    enabled: enabled[id],
  }));
  const again = (
    <Button
      kind="primary"
      disabled={!enabled.train}
      onClick={() => {
        atOnce.value = !session.busy.value;
        go('train');
      }}
    >
      {t.again}
    </Button>
  );
  const next = (to: Step, label: string, note?: string): JSX.Element => (
    <div class="row flow-next">
      {note && <p class="note">{note}</p>}
      <Button kind="primary" disabled={!enabled[to]} onClick={() => go(to)}>
        {label}
      </Button>
    </div>
  );
  const stale = report && report.revision !== revision && <Notice actions={again}>{t.stale}</Notice>;
  return (
    <>
      <Steps steps={steps} current={step} onChange={go} />
      <TaskStatus task={drawing} label={t.drawing} />
      {step === 'data' && (
        <>
          {props.data}
          {next('train', t.toTrain, lack)}
        </>
      )}
      {step === 'train' && (
        <>
          {props.aside}
          <Training {...{ session, revision, prepare, posed, atOnce }} onDone={() => go('results')} />
        </>
      )}
      {step === 'results' && (
        <>
          {props.results}
          {stale || next('use', t.toUse)}
        </>
      )}
      {step === 'use' && (
        <>
          {stale}
          {props.use}
        </>
      )}
    </>
  );
}
