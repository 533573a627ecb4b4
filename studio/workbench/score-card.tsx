// A model's score beside its baselines, with intervals.

import type { Comparison, Estimate, Score, SplitChoice } from 'homegrad/data';
import type { JSX } from 'preact';
import { formatNumber, formatPercent, messages } from '../base/i18n.js';
import { Card, DataTable, Details, Notice, Stat } from '../ui/index.js';
import { SplitNote } from './split-note.js';

export const metricNames = messages({
  en: {
    accuracy: 'Accuracy',
    balancedAccuracy: 'Balanced accuracy',
    auc: 'AUC',
    logLoss: 'Log loss',
    r2: 'R²',
    mae: 'Mean error',
    rmse: 'RMS error',
  },
  zh: {
    accuracy: '准确率',
    balancedAccuracy: '平衡准确率',
    auc: 'AUC',
    logLoss: '对数损失',
    r2: 'R²',
    mae: '平均误差',
    rmse: '均方根误差',
  },
});

const t = messages({
  en: {
    title: 'Score',
    model: 'Your model',
    linear: 'Linear model',
    commonest: 'Commonest class',
    mean: 'Always the mean',
    all: 'All measures',
    measure: 'Measure',
    about: (metric: string, n: string) => `${metric} on ${n} examples, with 95% intervals.`,
    weak: (baseline: string) => `The model is not clearly better than the baseline “${baseline}”.`,
  },
  zh: {
    title: '得分',
    model: '你的模型',
    linear: '线性模型',
    commonest: '总猜最常见类别',
    mean: '总猜平均值',
    all: '全部指标',
    measure: '指标',
    about: (metric: string, n: string) => `在 ${n} 个样本上的${metric}，附 95% 区间。`,
    weak: (baseline: string) => `模型并未明显优于基线“${baseline}”。`,
  },
});

type Metric = keyof typeof metricNames;

export const formatMetric = (metric: Metric, value: number): string =>
  metric === 'accuracy' || metric === 'balancedAccuracy' ? formatPercent(value) : formatNumber(value);

interface Props {
  score: Score & Partial<SplitChoice>;
  title?: string;
  /** Shows every measure from the start. */
  open?: boolean;
  /** Other names for the baselines, as where a forecast's trivial one repeats the last value. */
  baselines?: { trivial?: string; linear?: string };
  /** Writes an error in the target's own units. */
  formatError?: (value: number) => string;
}

export function ScoreCard({ score, title, open, baselines, formatError }: Props): JSX.Element {
  const isValue = score.task === 'regression';
  const [main, comparison] = isValue
    ? (['mae', score.metrics.mae] as const)
    : (['accuracy', score.metrics.accuracy] as const);
  const names = { model: t.model, linear: t.linear, trivial: isValue ? t.mean : t.commonest, ...baselines };
  const rivals = (['model', 'linear', 'trivial'] as const).filter((rival) => comparison[rival]);
  const { model, trivial } = comparison;
  const isWeak = isValue ? model.high >= trivial.value : model.low <= trivial.value;
  const format = (metric: Metric, value: number): string =>
    formatError && (metric === 'mae' || metric === 'rmse') ? formatError(value) : formatMetric(metric, value);
  const interval = (metric: Metric, { low, high }: Estimate): string =>
    Number.isNaN(low) ? '' : `${format(metric, low)} – ${format(metric, high)}`;
  const cell = (metric: Metric, estimate?: Estimate): JSX.Element | undefined =>
    estimate && (
      <>
        {format(metric, estimate.value)} <span class="note wb-interval">{interval(metric, estimate)}</span>
      </>
    );
  return (
    <Card title={title ?? t.title} class="wb-score">
      <div class="stats">
        {rivals.map((rival) => {
          const estimate = comparison[rival] ?? model;
          return <Stat label={names[rival]} value={format(main, estimate.value)} detail={interval(main, estimate)} />;
        })}
      </div>
      <p class="note">{t.about(metricNames[main], formatNumber(score.examples, 0))}</p>
      <SplitNote of={score} />
      {isWeak && <Notice kind="warning">{t.weak(names.trivial)}</Notice>}
      <Details title={t.all} open={open}>
        <DataTable
          label={t.all}
          header={[t.measure, ...rivals.map((rival) => names[rival])]}
          rows={(Object.entries(score.metrics) as [Metric, Comparison][]).map(([metric, each]) => [
            metricNames[metric],
            ...rivals.map((rival) => cell(metric, each[rival])),
          ])}
        />
      </Details>
    </Card>
  );
}
