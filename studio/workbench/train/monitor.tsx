// How a run is going: its progress, its latest figures and its curves.

import type { Problem } from 'homegrad/data';
import type { JSX } from 'preact';
import { formatDuration, formatNumber, formatPercent, messages } from '../../base/i18n.js';
import { ProgressBar, Stat } from '../../ui/index.js';
import type { Session } from '../session/session.js';
import { fitOf } from '../../runs/settings.js';
import { curveNames, Curves } from './curves.js';

const t = messages({
  en: {
    starting: 'Getting ready…',
    scoring: 'Scoring…',
    step: (step: string, total: string) => `Step ${step} of ${total}`,
    paused: 'Paused',
    spent: 'Privacy spent',
    left: 'Time left',
    atMost: 'Time left, at most',
    took: 'Training time',
    held: (value: string) => `Validation: ${value}`,
    pace: (n: string, ms: string) => `${n} examples/s · ${ms} ms a step`,
  },
  zh: {
    starting: '正在准备…',
    scoring: '正在评分…',
    step: (step: string, total: string) => `第 ${step} 步，共 ${total} 步`,
    paused: '已暂停',
    spent: '已用隐私预算',
    left: '剩余时间',
    atMost: '最多还需',
    took: '训练用时',
    held: (value: string) => `验证：${value}`,
    pace: (n: string, ms: string) => `每秒 ${n} 个样本 · 每步 ${ms} ms`,
  },
});

export function Monitor({ session, problem }: { session: Session; problem: Problem }): JSX.Element | null {
  const [status, run] = [session.status.value, session.run.value];
  const isLive = status === 'training' || status === 'paused';
  const progress = isLive ? session.progress.value : undefined;
  const place = progress && t.step(formatNumber(progress.step, 0), formatNumber(progress.totalSteps, 0));
  const label = status === 'scoring' ? t.scoring : status === 'paused' ? `${t.paused} · ${place ?? ''}` : place;
  const bar = status !== 'idle' && status !== 'restoring' && (
    <ProgressBar done={progress?.step} total={progress?.totalSteps} label={label ?? t.starting} />
  );
  if (!run) return bar || null;

  const { epochs = 1, earlyStopping } = fitOf(problem, run.settings);
  const [now, held] = [progress ?? run.training.at(-1), run.validation.at(-1)];
  const left = progress && (run.seconds / progress.step) * (progress.totalSteps - progress.step);
  return (
    <>
      {bar}
      <div class="stats">
        <Stat label={curveNames.epoch} value={`${Math.ceil((now?.epoch ?? 0) - 1e-9) || 0} / ${epochs}`} />
        <Stat
          label={curveNames.loss}
          value={formatNumber(now?.loss)}
          detail={held && t.held(formatNumber(held.loss))}
        />
        {now?.accuracy !== undefined && (
          <Stat
            label={curveNames.accuracy}
            value={formatPercent(now.accuracy)}
            detail={held && t.held(formatPercent(held.accuracy))}
          />
        )}
        {progress?.epsilon !== undefined && <Stat label={t.spent} value={`ε ${formatNumber(progress.epsilon, 2)}`} />}
        <Stat
          label={!isLive ? t.took : earlyStopping ? t.atMost : t.left}
          value={formatDuration(isLive ? left : run.seconds)}
          detail={progress && t.pace(formatNumber(progress.examplesPerSecond, 0), formatNumber(progress.msPerStep))}
        />
      </div>
      <Curves run={run} epochs={isLive && !earlyStopping ? epochs : 0} />
    </>
  );
}
