// A run's loss and accuracy by epoch.

import type { JSX } from 'preact';
import { messages } from '../../base/i18n.js';
import { type Line, LineChart } from '../charts/line-chart.js';
import type { Point, Run } from '../../runs/run.js';

export const curveNames = messages({
  en: { epoch: 'Epoch', loss: 'Loss', accuracy: 'Accuracy', training: 'Training', validation: 'Validation' },
  zh: { epoch: '轮次', loss: '损失', accuracy: '准确率', training: '训练', validation: '验证' },
});

export const lineOf = (label: string, points: Point[], metric: 'loss' | 'accuracy'): Line => ({
  label,
  x: points.map(({ epoch }) => epoch),
  y: points.map((point) => point[metric] ?? null),
});

/** With `epochs`, the axis leaves room for those still to come. */
export function Curves({ run, epochs = 0 }: { run: Run; epochs?: number }): JSX.Element {
  const t = curveNames;
  const { training, validation } = run;
  const xRange = [0, Math.max(epochs, training.at(-1)?.epoch ?? 1)] as const;
  const chart = (metric: 'loss' | 'accuracy'): JSX.Element => {
    const held = { ...lineOf(t.validation, validation, metric), marked: validation.length <= 12 };
    const series = [lineOf(t.training, training, metric), ...(validation.length > 0 ? [held] : [])];
    const isLoss = metric === 'loss';
    return <LineChart {...{ series, xRange }} xLabel={t.epoch} yLabel={t[metric]} log={isLoss} percent={!isLoss} />;
  };
  return (
    <div class="grid">
      {chart('loss')}
      {training[0]?.accuracy !== undefined && chart('accuracy')}
    </div>
  );
}
