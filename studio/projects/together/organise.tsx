// The organiser's screen: the invitation to hand out, the controls, and the federation as it goes.

import { loadModel } from 'homegrad';
import type { DataModel } from 'homegrad/data';
import { type FederationStatus, type Organiser, watchFederation } from 'homegrad/federation';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';

import { Heading } from '../../ui/heading.js';
import { formatNumber, messages } from '../../base/i18n.js';
import { Bar } from '../../ui/kinds.js';
import { Button, Card, download, ErrorNotice, Notice, ProgressBar, Stat, useTask } from '../../ui/index.js';
import { fileStem } from '../../workbench/index.js';
import { Warnings } from '../sheets/warnings.js';
import { useAwake } from './awake.js';
import { ConfirmButton } from './confirm-button.js';
import { HistoryCard } from './history-card.js';
import { InviteCard } from './invite-card.js';
import { isConnected, Participants } from './participants.js';
import { patiently } from './patience.js';
import { Phase, type Tone } from './phase.js';
import { ServingCard } from './serving-card.js';
import { linkOf } from './state.js';
import './together.css';
import { Obstacle, Trouble } from './trouble.js';
import { UseModel } from './use-model.js';

const TONES = {
  lobby: 'idle',
  agreeing: 'live',
  training: 'live',
  waiting: 'idle',
  scoring: 'live',
  finished: 'done',
  stopped: 'trouble',
  failed: 'trouble',
  reconnecting: 'trouble',
} satisfies Record<string, Tone>;

const t = messages({
  en: {
    phases: {
      lobby: 'Open for joining',
      agreeing: 'Agreeing on the data',
      training: 'Training',
      waiting: 'Waiting',
      scoring: 'Scoring',
      finished: 'Finished',
      stopped: 'Ended with no model',
      failed: 'Failed',
      reconnecting: 'Reconnecting',
    },
    start: 'Start',
    stop: 'Stop',
    sure: 'Really stop',
    waitingFor: {
      participants: 'Too few participants are ready. Share the invitation, or stop.',
      budgets: 'Too few participants have privacy budget left. Invite others, or stop.',
      newcomers: 'Secure sums keep failing with those who are here. Invite others, or stop.',
    },
    download: 'Download the model',
    lost: 'The coordinator cannot be reached. If it has stopped, run the same command again and it goes on.',
    progress: (round: number, rounds: number) => `${formatNumber(round)} of ${formatNumber(rounds)} rounds finished`,
    connected: 'Connected',
    quorum: (count: number) => `A round needs ${formatNumber(count)}`,
    secure: 'Secure aggregation',
    privacy: 'Differential privacy',
    on: 'On',
    off: 'Off',
  },
  zh: {
    phases: {
      lobby: '等待加入',
      agreeing: '正在统一数据格式',
      training: '正在训练',
      waiting: '等待中',
      scoring: '正在评分',
      finished: '已完成',
      stopped: '已结束，没有模型',
      failed: '已失败',
      reconnecting: '正在重新连接',
    },
    start: '开始',
    stop: '停止',
    sure: '确认停止',
    waitingFor: {
      participants: '已就绪的参与者太少。请分享邀请，或停止。',
      budgets: '仍有隐私预算的参与者太少。请邀请其他人，或停止。',
      newcomers: '在场参与者的安全聚合屡次失败。请邀请其他人，或停止。',
    },
    download: '下载模型',
    lost: '无法连接到协调服务器。如果它已停止，再次运行同一命令即可继续。',
    progress: (round: number, rounds: number) => `已完成 ${formatNumber(round)} 轮，共 ${formatNumber(rounds)} 轮`,
    connected: '在线人数',
    quorum: (count: number) => `每轮至少需要 ${formatNumber(count)} 人`,
    secure: '安全聚合',
    privacy: '差分隐私',
    on: '开启',
    off: '关闭',
  },
});

interface Props {
  organiser: Organiser;
  status: FederationStatus;
  isOnline: boolean;
}

const isOver = ({ phase }: FederationStatus): boolean => ['finished', 'stopped', 'failed'].includes(phase);

function ControlCard({ organiser, status, isOnline }: Props): JSX.Element {
  const { task, round, participants, message, hasModel, waitingFor } = status;
  const call = useTask();
  const phase = isOnline || isOver(status) ? status.phase : 'reconnecting';
  const save = async (): Promise<void> => download(`${fileStem(task.title)}.safetensors`, await organiser.saveModel());
  const disabled = !isOnline;
  const actions = (
    <>
      {hasModel && phase !== 'finished' && (
        <Button {...{ disabled }} onClick={() => void call.run(save)} children={t.download} />
      )}
      {status.phase === 'lobby' ? (
        <Button kind="primary" {...{ disabled }} onClick={() => void call.run(() => organiser.start())}>
          {t.start}
        </Button>
      ) : (
        !isOver(status) && (
          <ConfirmButton
            {...{ disabled, text: t.stop, question: t.sure }}
            onConfirm={() => void call.run(() => organiser.stop())}
          />
        )
      )}
    </>
  );
  return (
    <Card title={<Phase name={phase} tone={TONES[phase]} text={t.phases[phase]} />} actions={actions}>
      <ProgressBar done={round} total={task.rounds} label={t.progress(round, task.rounds)} />
      {phase === 'reconnecting' && <Notice kind="warning">{t.lost}</Notice>}
      {(phase === 'waiting' || phase === 'agreeing' || phase === 'failed') && (
        <Notice kind={phase === 'failed' ? 'error' : 'info'}>
          {waitingFor && <p>{t.waitingFor[waitingFor]}</p>}
          <p lang="en" class="together-sentence">
            {message}
          </p>
        </Notice>
      )}
      <ErrorNotice error={call.error.value} />
      <div class="stats together-facts">
        <Stat label={t.connected} value={participants.filter(isConnected).length} detail={t.quorum(task.quorum)} />
        <Stat label={t.secure} value={task.secure ? t.on : t.off} />
        <Stat
          label={t.privacy}
          value={task.privacy ? `ε ${formatNumber(task.privacy.epsilon)}` : t.off}
          detail={task.privacy && `δ ${formatNumber(task.privacy.delta)}`}
        />
      </div>
    </Card>
  );
}

/** It is fetched as soon as there is one, so that it stays here when the coordinator closes. */
function FinalModel({ organiser, status, isOnline }: Props): JSX.Element {
  const [[model, setModel], task] = [useState<DataModel>(), useTask()];
  useEffect(() => {
    if (isOnline && !model)
      void task.run(async () => setModel((await loadModel(await organiser.saveModel())) as DataModel));
  }, [isOnline]);
  useEffect(() => () => void model?.dispose(), [model]);
  return model ? <UseModel model={model} name={status.task.title} /> : <ErrorNotice error={task.error.value} />;
}

function Dashboard(props: Props): JSX.Element {
  const { organiser, status, isOnline } = props;
  const { task, participants } = status;
  const removal = useTask();
  const remove = (id: number): void => void removal.run(() => organiser.remove(id));
  useAwake(!isOver(status));
  return (
    <>
      <div class={isOver(status) ? 'stack' : 'together-columns together-dashboard'}>
        {!isOver(status) && (
          <InviteCard
            link={organiser.invitation}
            title={task.title}
            connected={participants.filter(isConnected).length}
          />
        )}
        <div class="stack">
          <ControlCard {...props} />
          {(status.phase === 'finished' || status.phase === 'stopped') && <ServingCard {...props} />}
          <Warnings warnings={status.warnings} />
          {status.phase !== 'lobby' && <HistoryCard status={status} />}
          <ErrorNotice error={removal.error.value} />
          <Participants participants={participants} onRemove={isOnline && !isOver(status) ? remove : undefined} />
        </div>
      </div>
      {status.phase === 'finished' && status.hasModel && <FinalModel {...props} />}
    </>
  );
}

export function Screen({ secret }: { secret?: string }): JSX.Element {
  const [[organiser, setOrganiser], [status, onStatus]] = [useState<Organiser>(), useState<FederationStatus>()];
  const [[isOnline, setOnline], [trouble, setTrouble]] = [useState(true), useState<unknown>()];
  const isUsable = isSecureContext && secret;
  useEffect(() => {
    if (!isUsable) return undefined;
    const stop = new AbortController();
    const onConnection = (connected: boolean, error?: Error): void => {
      setOnline(connected);
      setTrouble(error);
    };
    const options = { onStatus, onConnection, signal: stop.signal };
    patiently(stop.signal, setTrouble, () => watchFederation(linkOf('organise', secret), options)).then((opened) => {
      setOrganiser(opened);
      setTrouble(undefined);
    }, setTrouble);
    return () => stop.abort();
  }, []);

  const shown = organiser && status && (!trouble || isOver(status)) && { organiser, status, isOnline };
  return (
    <>
      <Bar kind="together">{shown ? <Heading text={shown.status.task.title} /> : undefined}</Bar>
      {shown ? (
        <Dashboard {...shown} />
      ) : !isUsable ? (
        <Obstacle kind={isSecureContext ? 'noKey' : 'insecure'} />
      ) : trouble ? (
        <Trouble error={trouble} />
      ) : (
        <ProgressBar />
      )}
    </>
  );
}
