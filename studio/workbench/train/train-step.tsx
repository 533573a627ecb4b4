// The Train step of every project: one button, the run as it goes, and the details one step away.

import { useSignalEffect } from '@preact/signals';
import type { Finding } from 'homegrad';
import type { Problem } from 'homegrad/data';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { formatNumber, messages } from '../../base/i18n.js';
import { Button, Card, Details, entryProblem, ErrorNotice } from '../../ui/index.js';
import { LayerEditor } from '../editor/layer-editor.js';
import { Findings } from '../findings.js';
import type { Session } from '../session/session.js';
import { specOf, withAdvice, withSpec } from '../../runs/settings.js';
import { DeviceDetails } from './device-details.js';
import { Insides } from './insides.js';
import { ModelOffer } from './model-offer.js';
import { Monitor } from './monitor.js';
import { Runs } from './runs.js';
import { settingNames, SettingsPanel } from './settings-panel.js';

const t = messages({
  en: {
    title: 'Training',
    ready: (n: string) => `Ready to learn from ${n} examples, on this device.`,
    train: 'Train',
    again: 'Train again',
    pause: 'Pause',
    resume: 'Continue',
    step: 'Step',
    stop: 'Stop',
    next: 'See how it did',
    settings: 'Settings',
    layers: 'Layers',
    insides: 'Inside the network',
    runs: 'Compare runs',
    deviceDetails: 'Under the hood',
  },
  zh: {
    title: '训练',
    ready: (n: string) => `已准备好在本设备上学习 ${n} 个样本。`,
    train: '训练',
    again: '重新训练',
    pause: '暂停',
    resume: '继续',
    step: '单步',
    stop: '停止',
    next: '查看效果',
    settings: '设置',
    layers: '网络层',
    insides: '网络内部',
    runs: '比较各次训练',
    deviceDetails: '底层细节',
  },
});

interface Props {
  session: Session;
  problem: Problem;
  /** Called when a run gives a model, unless there is something here to read first. A button then calls it. */
  onDone?: () => void;
}

function Controls({ session, problem, onDone, canStart }: Props & { canStart: boolean }): JSX.Element {
  const status = session.status.value;
  const isPaused = status === 'paused';
  const isLive = isPaused || status === 'training';
  const isTrained = session.model.value !== undefined;
  const [label, act] = isPaused
    ? [t.resume, session.resume]
    : status === 'idle' || status === 'restoring'
      ? [isTrained ? t.again : t.train, () => session.start(problem)]
      : [t.pause, session.pause];
  const isReady = isLive || (status === 'idle' && canStart && !entryProblem.value);
  // The first button stays the same element, and enabled, so that it keeps the keyboard's focus through a run.
  return (
    <>
      <Button
        kind="primary"
        usesEntries={false}
        disabled={status === 'restoring'}
        aria-disabled={!isReady}
        title={isLive ? undefined : entryProblem.value}
        onClick={() => void (isReady && act())}
      >
        {label}
      </Button>
      {isLive && <Button onClick={() => void session.step()}>{t.step}</Button>}
      {isLive && <Button onClick={session.stop}>{t.stop}</Button>}
      {status === 'idle' && isTrained && onDone && (
        <Button usesEntries onClick={() => onDone()}>
          {t.next}
        </Button>
      )}
    </>
  );
}

function Diagnosis({ session, problem }: Props): JSX.Element {
  const apply = ({ advice }: Finding): void => {
    session.configure(withAdvice(problem, session.run.value?.settings ?? {}, advice));
    void session.start(problem);
  };
  return <Findings findings={session.run.value?.findings ?? []} onApply={apply} />;
}

function Layers({ session, problem, onValidity }: Props & { onValidity: (isValid: boolean) => void }): JSX.Element {
  const [resets, setResets] = useState(0);
  const reset = (): void => {
    session.configure({ ...session.settings.value, network: undefined });
    setResets(resets + 1);
  };
  return (
    <>
      <LayerEditor
        key={resets}
        spec={specOf(problem, session.settings.value)}
        onChange={(spec) => session.configure(withSpec(problem, session.settings.value, spec))}
        onValidity={onValidity}
      />
      <Button onClick={reset}>{settingNames.reset}</Button>
    </>
  );
}

export function TrainStep({ session, problem, onDone }: Props): JSX.Element {
  const [canStart, setCanStart] = useState(true);
  const openPanels = useRef(new Set<string>());
  const latest = useRef({ onDone, ended: session.ended.peek() });
  latest.current.onDone = onDone;

  const shouldGoOn = session.interrupted.value && !session.busy.value;
  useEffect(() => void (shouldGoOn && !session.busy.peek() && session.start(problem)), [shouldGoOn]);
  useSignalEffect(() => {
    const run = session.ended.value;
    if (!run || run === latest.current.ended) return;
    latest.current.ended = run;
    const hasFailed = run.findings.some(({ symptom }) => symptom === 'diverged' || symptom === 'flatLoss');
    const isReading =
      openPanels.current.size > 0 || session.error.peek() !== undefined || entryProblem.peek() !== undefined;
    if (run.number === session.modelRun.peek() && !hasFailed && !isReading)
      queueMicrotask(() => latest.current.onDone?.());
  });

  const panel = (name: 'settings' | 'layers' | 'insides' | 'runs' | 'deviceDetails', contents: ComponentChildren) => (
    <Details title={t[name]} onToggle={(isOpen) => openPanels.current[isOpen ? 'add' : 'delete'](name)}>
      {contents}
    </Details>
  );
  const parts = { session, problem };
  return (
    <div class="stack wb-train" data-status={session.status.value}>
      <Card title={t.title} actions={<Controls {...parts} {...{ onDone, canStart }} />}>
        {!session.busy.value && session.runs.value.length === 0 && (
          <p class="muted">{t.ready(formatNumber(problem.data.x.shape[0], 0))}</p>
        )}
        <ErrorNotice error={session.error.value} />
        <ModelOffer session={session} />
        <Diagnosis {...parts} />
        <Monitor {...parts} />
      </Card>
      <div class="wb-panels">
        {panel('settings', <SettingsPanel {...parts} />)}
        {panel('layers', <Layers {...parts} onValidity={setCanStart} />)}
        {panel('insides', <Insides {...parts} />)}
        {panel('runs', <Runs session={session} />)}
        {panel('deviceDetails', <DeviceDetails {...parts} />)}
      </div>
    </div>
  );
}
