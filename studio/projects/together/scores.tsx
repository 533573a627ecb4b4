// Scores by round: the latest of each line, and its curve.

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';

import { formatNumber, formatPercent, messages } from '../../base/i18n.js';
import { Stat } from '../../ui/index.js';
import { LineChart } from '../../workbench/index.js';

const t = messages({
  en: {
    round: 'Round',
    accuracy: 'Accuracy',
    r2: 'R²',
    loss: 'Loss',
    after: (round: number) => (round > 0 ? `after round ${round}` : 'before training'),
  },
  zh: {
    round: '轮次',
    accuracy: '准确率',
    r2: 'R²',
    loss: '损失',
    after: (round: number) => (round > 0 ? `第 ${round} 轮后` : '训练前'),
  },
});

const MEASURES = ['accuracy', 'r2', 'loss'] as const;
type Measure = (typeof MEASURES)[number];
type Score = Partial<Record<Measure, number>>;

export interface ScoreLine {
  label: string;
  points: { round: number; score?: Score }[];
}

/** The most telling measure that all the scores have. */
export function measureOf(lines: ScoreLine[]): Measure {
  const scores = lines.flatMap(({ points }) => points.flatMap(({ score }) => score ?? []));
  return MEASURES.find((measure) => scores.every((score) => score[measure] !== undefined)) ?? 'loss';
}

export const showScore = (score: Score | undefined, measure: Measure): string =>
  measure === 'accuracy' ? formatPercent(score?.[measure]) : formatNumber(score?.[measure], 3);

/** Lines with no score are left out. */
export function Scores({ lines, rounds }: { lines: ScoreLine[]; rounds: number }): JSX.Element {
  const scored = lines
    .map(({ label, points }) => ({ label, points: points.filter(({ score }) => score) }))
    .filter(({ points }) => points.length > 0);
  const measure = measureOf(scored);
  const drawn = scored.map(({ label, points }, i) => ({
    label,
    x: points.map(({ round }) => round),
    y: points.map(({ score }) => score?.[measure] ?? null),
    dashed: i > 0,
  }));
  const series = useMemo(() => drawn, [JSON.stringify(drawn)]);
  return (
    <>
      <div class="stats together-scores">
        {scored.map(({ label, points }) => {
          const { round, score } = points[points.length - 1];
          return <Stat label={label} value={showScore(score, measure)} detail={`${t[measure]} · ${t.after(round)}`} />;
        })}
      </div>
      <LineChart
        series={series}
        xLabel={t.round}
        yLabel={t[measure]}
        percent={measure === 'accuracy'}
        xRange={[0, Math.max(rounds, ...drawn.map(({ x }) => x[x.length - 1]))]}
        whole
      />
    </>
  );
}
