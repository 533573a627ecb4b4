// The runs so far, side by side.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatDuration, formatNumber, messages } from '../../base/i18n.js';
import { Button, DataTable, Toggle } from '../../ui/index.js';
import { LineChart } from '../charts/line-chart.js';
import { formatMetric, metricNames } from '../score-card.js';
import type { Session } from '../session/session.js';
import { curveNames, lineOf } from './curves.js';
import { OPTIMIZERS, settingNames } from './settings-panel.js';

const t = messages({
  en: {
    empty: 'Each run is listed here, to compare with the next.',
    run: (n: number) => `Run ${n}`,
    runs: 'Runs',
    outcome: 'Outcome',
    finished: 'Finished',
    stopped: 'Stopped',
    diverged: 'Blew up',
    parameters: 'Parameters',
    time: 'Time',
    reuse: 'Reuse settings',
    model: 'Model',
    inUse: 'In use',
    use: 'Restore',
    otherData: 'On other data',
    trainingLoss: 'Training loss',
    validationLoss: 'Validation loss',
  },
  zh: {
    empty: '每次训练都会列在这里，便于比较。',
    run: (n: number) => `第 ${n} 次`,
    runs: '训练记录',
    outcome: '结果',
    finished: '已完成',
    stopped: '已停止',
    diverged: '已发散',
    parameters: '参数量',
    time: '用时',
    reuse: '沿用设置',
    model: '模型',
    inUse: '使用中',
    use: '恢复',
    otherData: '基于其他数据',
    trainingLoss: '训练损失',
    validationLoss: '验证损失',
  },
});

export function Runs({ session }: { session: Session }): JSX.Element {
  const runs = session.runs.value.toReversed();
  const [hidden, setHidden] = useState<number[]>([]);
  if (runs.length === 0) return <p class="muted">{t.empty}</p>;

  const metric = runs.find(({ score }) => score)?.score?.metric;
  const { optimizer, rate, batch, epochs } = settingNames;
  const rows = runs.map((run) => [
    <Toggle
      label={t.run(run.number)}
      checked={!hidden.includes(run.number)}
      onChange={(isShown) => setHidden(isShown ? hidden.filter((n) => n !== run.number) : [...hidden, run.number])}
    />,
    metric ? formatMetric(metric, run.score?.value ?? NaN) : formatNumber(run.training.at(-1)?.loss),
    run.number === session.modelRun.value ? (
      <strong>{t.inUse}</strong>
    ) : (
      run.model && (
        <Button small onClick={() => session.use(run)}>
          {t.use}
        </Button>
      )
    ),
    <>
      {t[run.outcome ?? 'finished']}
      {session.isOnOtherData(run) && <p class="note">{t.otherData}</p>}
    </>,
    OPTIMIZERS[run.optimizer],
    run.learningRate,
    run.batchSize,
    run.training.at(-1)?.epoch ?? 0,
    run.parameters,
    formatDuration(run.seconds),
    <Button small onClick={() => session.configure(run.settings)}>
      {t.reuse}
    </Button>,
  ]);
  const figure = metric ? metricNames[metric] : t.trainingLoss;
  const shown = runs.filter(({ number }) => !hidden.includes(number));
  const chart = (curve: 'training' | 'validation'): JSX.Element | false =>
    shown.some((run) => run[curve].length > 0) && (
      <LineChart
        series={shown.map((run) => lineOf(t.run(run.number), run[curve], 'loss'))}
        xLabel={curveNames.epoch}
        yLabel={t[`${curve}Loss`]}
        log
      />
    );
  return (
    <>
      <DataTable
        label={t.runs}
        header={[t.runs, figure, t.model, t.outcome, optimizer, rate, batch, epochs, t.parameters, t.time, '']}
        rows={rows}
      />
      <div class="grid">
        {chart('training')}
        {chart('validation')}
      </div>
    </>
  );
}
