// The digits project: its four steps, and the data that they share.

import { useSignal } from '@preact/signals';
import type { ClassScore } from 'homegrad/data';
import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';

import { formatNumber } from '../../base/i18n.js';
import type { Project, ProjectModule } from '../../base/project.js';
import {
  Button,
  Card,
  ErrorNotice,
  Field,
  Notice,
  NumberInput,
  ProgressBar,
  Select,
  Stat,
  Steps,
  Toggle,
  useTask,
} from '../../ui/index.js';
import { Confusion, ScoreCard, type Session, TrainStep, useSession } from '../../workbench/index.js';
import './digits.css';
import { exampleAt } from './images.js';
import { DELTA, loadMnist, type Mnist, type Network, NETWORKS, problemFor } from './mnist.js';
import { Gallery } from './picture.js';
import { initial, type State, type Step } from './state.js';
import { t } from './texts.js';
import { UseStep } from './use-step.js';

const STEPS: Step[] = ['data', 'train', 'results', 'use'];
const USUAL_EPSILON = 3;

interface Props {
  project: Project<State>;
  session: Session<ClassScore>;
  mnist: Mnist;
}

function DataStep({ project, mnist: { train, test } }: Props): JSX.Element {
  const examples = useMemo(() => Array.from({ length: 51 }, (_, row) => exampleAt(train, row)), [train]);
  const next = (
    <Button kind="primary" onClick={() => project.update({ step: 'train' })}>
      {t.next}
    </Button>
  );
  return (
    <Card title="MNIST" actions={next}>
      <div class="stats">
        <Stat label={t.trainingImages} value={train.y.data.length} />
        <Stat label={t.testImages} value={test.y.data.length} />
        <Stat label={t.pixels} value="28 × 28" />
      </div>
      <Gallery examples={examples} />
      <p class="note">{t.credit}</p>
    </Card>
  );
}

function Training({ project, session, mnist }: Props): JSX.Element {
  const { network, epsilon, lastEpsilon = USUAL_EPSILON } = project.state.value;
  const problem = useMemo(() => problemFor(mnist, network, epsilon), [mnist, network, epsilon]);
  const choose = (choice: Network): void => project.update({ network: choice });
  const disabled = session.busy.value;
  const spend = (amount: number): void => project.update({ epsilon: amount });
  const setPrivate = (isOn: boolean): void =>
    project.update(isOn ? { epsilon: lastEpsilon } : { epsilon: undefined, lastEpsilon: epsilon });
  const options = (Object.keys(NETWORKS) as Network[]).map((value) => ({ value, label: t.networks[value] }));
  return (
    <>
      <div class="row">
        <Field label={t.network}>
          <Select value={network} options={options} disabled={disabled} onChange={choose} />
        </Field>
        {epsilon !== undefined && (
          <Field label={t.epsilon}>
            <NumberInput value={epsilon} min={0.2} max={100} disabled={disabled} onChange={spend} />
          </Field>
        )}
        <Toggle label={t.private} checked={epsilon !== undefined} disabled={disabled} onChange={setPrivate} />
      </div>
      {epsilon !== undefined && <p class="note">{t.privateNote(DELTA)}</p>}
      <TrainStep {...{ session, problem }} onDone={() => project.update({ step: 'results' })} />
    </>
  );
}

function Results({ project, session }: Props): JSX.Element | null {
  const report = session.report.value;
  if (!report) return null;
  const privacy = session.model.value?.privacy;
  return (
    <div class="digits-columns">
      <div class="stack">
        <ScoreCard score={report} />
        {privacy && Number.isFinite(privacy.epsilon) && (
          <Notice>{t.guarantee(formatNumber(privacy.epsilon), privacy.delta)}</Notice>
        )}
        <Button kind="primary" onClick={() => project.update({ step: 'use' })}>
          {t.draw}
        </Button>
      </div>
      <Card title={t.confusion}>
        <Confusion labels={report.labels} matrix={report.confusion} />
      </Card>
    </div>
  );
}

const SCREENS = { data: DataStep, train: Training, results: Results, use: UseStep };

function Screen({ project }: { project: Project<State> }): JSX.Element {
  const session = useSession<ClassScore>(project);
  const [task, mnist] = [useTask(), useSignal<Mnist | undefined>(undefined)];
  const load = (): void => void task.run(async () => (mnist.value = await loadMnist()));
  useEffect(() => {
    if (!project.state.value.step) project.update({ step: project.sample ? 'train' : 'data' });
    load();
  }, []);

  const isOpen = (step: Step): boolean => step === 'data' || step === 'train' || session.model.value !== undefined;
  const { step: wanted = project.sample ? 'train' : 'data' } = project.state.value;
  const isRestoring = session.status.value === 'restoring';
  const step = !session.interrupted.value && (isOpen(wanted) || isRestoring) ? wanted : 'train';
  const Current = SCREENS[step];
  return (
    <>
      <Steps
        steps={STEPS.map((id) => ({ id, label: t.steps[id], enabled: isOpen(id) }))}
        current={step}
        onChange={(id) => project.update({ step: id })}
      />
      {mnist.value && !isRestoring ? (
        <Current {...{ project, session }} mnist={mnist.value} />
      ) : task.error.value ? (
        <ErrorNotice error={task.error.value} actions={<Button onClick={load}>{t.retry}</Button>} />
      ) : (
        <Card>
          <ProgressBar label={t.loading} />
        </Card>
      )}
    </>
  );
}

export default { initial, Screen } satisfies ProjectModule<State>;
