// The organiser's scores, and a row for each finished round.

import type { FederationStatus } from 'homegrad/federation';
import type { JSX } from 'preact';

import { formatDuration, messages } from '../../base/i18n.js';
import { Card, DataTable, Details } from '../../ui/index.js';
import { measureOf, Scores, showScore } from './scores.js';

const t = messages({
  en: {
    title: 'Scores',
    score: 'On participants’ held-out examples',
    test: 'On your test data',
    none: 'Scores come after the first round.',
    private: 'Under privacy, participants send no scores. Give homegrad federate test data of your own with --test.',
    rounds: 'Round by round',
    header: ['Round', 'Updates', 'Examples', 'Time'],
  },
  zh: {
    title: '得分',
    score: '在参与者留出的样本上',
    test: '在你的测试数据上',
    none: '第一轮结束后会显示得分。',
    private: '启用差分隐私时，参与者不发送得分。可用 --test 为 homegrad federate 提供你自己的测试数据。',
    rounds: '各轮详情',
    header: ['轮次', '更新数', '样本数', '用时'],
  },
});

/** Of a long federation, the latest. */
const MOST_ROWS = 100;

export function HistoryCard({ status: { task, history } }: { status: FederationStatus }): JSX.Element {
  const kinds = (['score', 'test'] as const).filter((kind) => history.some((record) => record[kind]));
  const lines = kinds.map((kind) => ({
    label: t[kind],
    points: history.map((record) => ({ round: record.round, score: record[kind] })),
  }));
  const measure = measureOf(lines);
  const rows = history
    .slice(-MOST_ROWS)
    .reverse()
    .map((record) => [
      String(record.round),
      `${record.participants} / ${record.chosen}`,
      record.examples,
      formatDuration(record.seconds),
      ...kinds.map((kind) => showScore(record[kind], measure)),
    ]);
  return (
    <Card title={t.title}>
      {lines.length > 0 ? (
        <Scores lines={lines} rounds={task.rounds} />
      ) : (
        <p class="muted">{task.privacy ? t.private : t.none}</p>
      )}
      {rows.length > 0 && (
        <Details title={t.rounds}>
          <DataTable label={t.rounds} header={[...t.header, ...kinds.map((kind) => t[kind])]} rows={rows} />
        </Details>
      )}
    </Card>
  );
}
