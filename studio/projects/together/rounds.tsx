// A participant's view of the rounds: where they are, the shared model beside their own, and the model at the end.

import type { JSX } from 'preact';

import { formatBytes, formatNumber, messages } from '../../base/i18n.js';
import type { Project } from '../../base/project.js';
import { Button, Card, download, ErrorNotice, Notice, ProgressBar, Stat } from '../../ui/index.js';
import { BACKENDS, fileStem } from '../../workbench/index.js';
import { Warnings } from '../sheets/warnings.js';
import { useAwake } from './awake.js';
import { BudgetCopy } from './budget-copy.js';
import { BudgetMeter } from './budget-meter.js';
import { storedBudget } from './budgets.js';
import type { Membership } from './membership.js';
import { OddUnits } from './odd-units.js';
import { Phase, type Tone } from './phase.js';
import { confirmUnits } from './picked.js';
import { Scores } from './scores.js';
import type { State } from './state.js';
import { Trouble } from './trouble.js';

const TONES = {
  joining: 'idle',
  lobby: 'idle',
  agreeing: 'live',
  training: 'live',
  waiting: 'live',
  reconnecting: 'trouble',
  finished: 'done',
  stopped: 'trouble',
  left: 'idle',
  removed: 'trouble',
  failed: 'trouble',
} satisfies Record<string, Tone>;

const t = messages({
  en: {
    phases: {
      joining: 'Joining',
      lobby: 'Waiting for the organiser to start',
      agreeing: 'Agreeing on the data',
      training: 'Training on this device',
      waiting: 'Waiting for the others',
      reconnecting: 'Reconnecting',
      finished: 'Finished',
      stopped: 'Ended with no model',
      left: 'You have left',
      removed: 'The organiser has removed you',
      failed: 'Stopped',
    },
    untrained: 'The federation was stopped before any round was finished, so nothing was trained.',
    few: (quorum: number) =>
      `A round needs ${formatNumber(quorum)} participants. It goes on when enough are connected.`,
    latest: 'Download the latest model',
    leave: 'Leave',
    again: 'Back to the invitation',
    retry: 'Try again',
    progress: (round: number, rounds: number) => `${formatNumber(round)} of ${formatNumber(rounds)} rounds finished`,
    lost: 'The coordinator cannot be reached. Keep this tab open, and you will go on when it is back.',
    spent: 'Your privacy budget is spent, so you send no more updates. You still get the shared model.',
    participants: 'Connected',
    updates: 'Updates sent',
    sent: 'Data sent',
    backend: 'Back end',
    scores: 'Together and alone',
    shared: 'Shared model',
    alone: 'Your data alone',
    heldOut: (count: number) =>
      `Both are scored on this device, on the ${formatNumber(count)} examples that it holds out.`,
    noScores: 'Scores come with the first round.',
  },
  zh: {
    phases: {
      joining: '正在加入',
      lobby: '等待组织者开始',
      agreeing: '正在统一数据格式',
      training: '正在此设备上训练',
      waiting: '等待其他参与者',
      reconnecting: '正在重新连接',
      finished: '已完成',
      stopped: '已结束，没有模型',
      left: '你已退出',
      removed: '组织者已将你移除',
      failed: '已停止',
    },
    untrained: '联合训练在完成任何一轮之前就已停止，因此没有训练出模型。',
    few: (quorum: number) => `每轮至少需要 ${formatNumber(quorum)} 位参与者。在线人数足够后会自动继续。`,
    latest: '下载最新的模型',
    leave: '退出',
    again: '返回邀请',
    retry: '重试',
    progress: (round: number, rounds: number) => `已完成 ${formatNumber(round)} 轮，共 ${formatNumber(rounds)} 轮`,
    lost: '无法连接到协调服务器。请保持此标签页打开，它恢复后会自动继续。',
    spent: '你的隐私预算已用完，不会再发送更新。你仍会得到共享模型。',
    participants: '在线人数',
    updates: '已发送的更新',
    sent: '已发送的数据量',
    backend: '后端',
    scores: '联合训练与单独训练',
    shared: '共享模型',
    alone: '只用你的数据',
    heldOut: (count: number) => `两者都在此设备上，用留出的 ${formatNumber(count)} 个样本评分。`,
    noScores: '第一轮开始后会显示得分。',
  },
});

interface Props {
  project: Project<State>;
  membership: Membership;
}

function phaseOf({ project, membership }: Props): keyof typeof TONES {
  const { outcome } = project.state.value;
  if (outcome) return outcome;
  if (!membership.isRunning.value) return 'failed';
  const phase = membership.trouble.value ? 'reconnecting' : (membership.status.value?.phase ?? 'joining');
  // It has finished when the model is stored.
  return phase === 'finished' ? 'waiting' : phase;
}

function StatusCard(props: Props): JSX.Element {
  const { project, membership } = props;
  const { progress, outcome, consent } = project.state.value;
  const [phase, status, trouble] = [phaseOf(props), membership.status.value, membership.trouble.value];
  const isLive = !outcome && membership.isRunning.value;
  useAwake(isLive);
  const [file, quorum = 0, privacy] = [
    membership.file.value,
    membership.invitation.value?.task.quorum,
    progress?.privacy,
  ];
  const isShort = (phase === 'waiting' || phase === 'agreeing') && status && status.participants < quorum;
  const budget = consent?.budget;
  const onChecked = (): void => {
    confirmUnits(project);
    membership.begin();
  };
  const actions = isLive ? (
    <>
      {file && (
        <Button onClick={() => download(`${fileStem(project.name.value)}.safetensors`, file)}>{t.latest}</Button>
      )}
      <Button onClick={() => void membership.leave()}>{t.leave}</Button>
    </>
  ) : (
    (phase === 'failed' || phase === 'left') && (
      <>
        {phase === 'failed' && <Button onClick={() => membership.begin()}>{t.retry}</Button>}
        <Button onClick={() => membership.reconsider()}>{t.again}</Button>
      </>
    )
  );
  return (
    <Card title={<Phase name={phase} tone={TONES[phase]} text={t.phases[phase]} />} actions={actions}>
      {progress && (
        <ProgressBar
          done={progress.round}
          total={progress.rounds}
          label={t.progress(progress.round, progress.rounds)}
        />
      )}
      {privacy && <BudgetMeter {...privacy} />}
      {privacy && consent && budget !== undefined && (
        <BudgetCopy open={() => storedBudget(budget, consent.terms, privacy.epsilon)} />
      )}
      {phase === 'stopped' && <Notice>{t.untrained}</Notice>}
      {isShort && <Notice>{t.few(quorum)}</Notice>}
      {phase === 'reconnecting' && <Notice kind="warning">{t.lost}</Notice>}
      {isLive && status?.privacy?.exhausted && <Notice>{t.spent}</Notice>}
      {phase === 'failed' && Boolean(trouble) && <Trouble error={trouble} />}
      <ErrorNotice error={membership.error.value} />
      <OddUnits error={membership.error.value} onChecked={onChecked} />
      {isLive && status && (
        <>
          <div class="stats together-facts">
            <Stat label={t.participants} value={phase === 'reconnecting' ? '–' : status.participants} />
            <Stat label={t.updates} value={status.updates} />
            <Stat label={t.sent} value={formatBytes(status.bytesSent)} />
            <Stat label={t.backend} value={status.backend ? BACKENDS[status.backend] : '–'} />
          </div>
          <Warnings warnings={status.warnings} />
        </>
      )}
    </Card>
  );
}

export function Rounds(props: Props): JSX.Element {
  const { progress, outcome } = props.project.state.value;
  const history = progress?.history ?? [];
  const lines = (['shared', 'alone'] as const).map((which) => ({
    label: t[which],
    points: history.map((scores) => ({ round: scores.round, score: scores[which] })),
  }));
  return (
    <>
      <StatusCard {...props} />
      {progress && history.length > 0 ? (
        <Card title={t.scores}>
          <Scores lines={lines} rounds={progress.rounds} />
          <p class="note">{t.heldOut(history[history.length - 1].shared.examples)}</p>
        </Card>
      ) : (
        !outcome && <Card title={t.scores} children={<p class="muted">{t.noScores}</p>} />
      )}
    </>
  );
}
