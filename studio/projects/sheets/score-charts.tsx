// The charts behind a score: confusion, ROC and calibration for classes, and answers against the truth for values.

import type { Calibration, ClassScore, ValueScore } from 'homegrad/data';
import type { JSX } from 'preact';
import { formatNumber, formatPercent, messages } from '../../base/i18n.js';
import { Card, DataTable } from '../../ui/index.js';
import { Confusion, LineChart } from '../../workbench/index.js';

const t = messages({
  en: {
    confusion: 'Confusion matrix',
    classes: 'By class',
    label: 'Class',
    examples: 'Examples',
    precision: 'Precision',
    recall: 'Recall',
    roc: 'ROC curves',
    rocHint: 'The nearer a curve is to the top left, the better.',
    rocSome: (count: number) => `These are the ${count} largest classes.`,
    falseRate: 'False positive rate',
    trueRate: 'True positive rate',
    chance: 'Chance',
    calibration: 'Calibration',
    calibrationHint: (gap: string) => `Do the probabilities come true? The mean gap is ${gap}.`,
    probability: 'Predicted probability',
    observed: 'Share that came true',
    model: 'Model',
    ideal: 'Ideal',
    values: 'Predicted against true',
    actual: 'True value',
    predicted: 'Prediction',
  },
  zh: {
    confusion: '混淆矩阵',
    classes: '各类别',
    label: '类别',
    examples: '样本数',
    precision: '精确率',
    recall: '召回率',
    roc: 'ROC 曲线',
    rocHint: '曲线越靠近左上角越好。',
    rocSome: (count: number) => `这里只画出最大的 ${count} 个类别。`,
    falseRate: '假阳性率',
    trueRate: '真阳性率',
    chance: '随机猜测',
    calibration: '校准',
    calibrationHint: (gap: string) => `预测的概率是否应验？平均差距为 ${gap}。`,
    probability: '预测概率',
    observed: '实际发生的比例',
    model: '模型',
    ideal: '理想情况',
    values: '预测值与真实值',
    actual: '真实值',
    predicted: '预测值',
  },
});

const MOST_CURVES = 5;
const MOST_POINTS = 2000;
const LEAST_EXAMPLES = 5;
const UNIT: [number, number] = [0, 1];

/** Joins neighbouring bins, since the share that came true among a few examples is only noise. */
function pooled(bins: Calibration['bins']): Calibration['bins'] {
  const pools: Calibration['bins'] = [];
  for (const bin of bins) {
    const last = pools.at(-1);
    if (!last || last.examples >= LEAST_EXAMPLES) {
      pools.push({ ...bin });
      continue;
    }
    last.examples += bin.examples;
    for (const key of ['predicted', 'observed'] as const)
      last[key] += ((bin[key] - last[key]) * bin.examples) / last.examples;
  }
  return pools;
}

export function ClassCharts({ score }: { score: ClassScore }): JSX.Element {
  const { labels, confusion, classes, calibration } = score;
  // Of two classes, each curve mirrors the other.
  const drawable = classes.slice(score.task === 'binary' ? 1 : 0).filter(({ auc }) => Number.isFinite(auc));
  const largest = drawable.toSorted((a, b) => b.support - a.support).slice(0, MOST_CURVES);
  const curves = drawable
    .filter((each) => largest.includes(each))
    .map(({ label, roc }) => ({ label, x: roc.map(([x]) => x), y: roc.map(([, y]) => y) }));
  const diagonal = (label: string) => ({ label, x: UNIT, y: UNIT, dashed: true });
  const pools = pooled(calibration.bins);
  const bins = {
    label: t.model,
    x: pools.map(({ predicted }) => predicted),
    y: pools.map(({ observed }) => observed),
    marked: true,
  };
  return (
    <>
      <Card title={t.confusion}>
        <Confusion labels={labels} matrix={confusion} />
      </Card>
      <Card title={t.classes}>
        <DataTable
          header={[t.label, t.examples, t.precision, t.recall, 'AUC']}
          rows={classes.map(({ label, support, precision, recall, auc }) => [
            label,
            formatNumber(support),
            formatPercent(precision),
            formatPercent(recall),
            formatNumber(auc, 3),
          ])}
        />
      </Card>
      <Card title={t.roc}>
        <p class="note">
          {t.rocHint} {drawable.length > MOST_CURVES && t.rocSome(MOST_CURVES)}
        </p>
        <LineChart
          series={[...curves, diagonal(t.chance)]}
          xLabel={t.falseRate}
          yLabel={t.trueRate}
          xRange={UNIT}
          yRange={UNIT}
        />
      </Card>
      <Card title={t.calibration}>
        <p class="note">{t.calibrationHint(formatPercent(calibration.error))}</p>
        <LineChart
          series={[bins, diagonal(t.ideal)]}
          xLabel={t.probability}
          yLabel={t.observed}
          xRange={UNIT}
          yRange={UNIT}
        />
      </Card>
    </>
  );
}

export function ValueChart({ score: { actual, predicted }, unit }: { score: ValueScore; unit?: string }): JSX.Element {
  const [xLabel, yLabel] = [t.actual, t.predicted].map((label) => (unit ? `${label} (${unit})` : label));
  const count = Math.min(actual.length, MOST_POINTS);
  const shown = Array.from({ length: count }, (_, i) => Math.floor((i * actual.length) / count));
  shown.sort((a, b) => actual[a] - actual[b]);
  const [x, y] = [actual, predicted].map((values) => shown.map((i) => values[i]));
  const ends = [x[0], x[count - 1]];
  const series = [
    { label: t.model, x, y, points: true },
    { label: t.ideal, x: ends, y: ends, dashed: true },
  ];
  return (
    <Card title={t.values}>
      <LineChart series={series} xLabel={xLabel} yLabel={yLabel} />
    </Card>
  );
}
