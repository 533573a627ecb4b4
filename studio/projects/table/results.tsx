// How well a table's model does, which columns it leans on, and where it goes wrong.

import type { ColumnFormat, TableScore } from 'homegrad/data';
import type { JSX } from 'preact';
import { formatNumber, formatPercent, messages } from '../../base/i18n.js';
import { Card, DataTable } from '../../ui/index.js';
import { BarList } from '../../workbench/index.js';
import type { ResultsProps } from '../sheets/flow.js';
import { formatOf, quantity } from '../sheets/format.js';
import { Report } from '../sheets/report.js';
import { ClassCharts, ValueChart } from '../sheets/score-charts.js';
import { type Setup, splitOf } from './setup.js';

const t = messages({
  en: {
    tested: 'Tested on',
    rows: (rows: string) => `${rows} rows that it did not train on`,
    group: (rows: string, column: string) => `${rows} rows, in whole groups of ${column}`,
    time: (rows: string, column: string) => `The latest ${rows} rows by ${column}`,
    importance: 'Importance of the columns',
    importanceHint: 'How much the error grows when a column is shuffled, with 95% intervals.',
    mistakes: 'Worst mistakes',
    none: 'It got every test row right.',
    row: 'Row',
    actual: 'Truth',
    predicted: 'Prediction',
    confidence: 'Confidence',
  },
  zh: {
    tested: '测试数据',
    rows: (rows: string) => `未参与训练的 ${rows} 行`,
    group: (rows: string, column: string) => `按 ${column} 整组留出的 ${rows} 行`,
    time: (rows: string, column: string) => `按 ${column} 最新的 ${rows} 行`,
    importance: '各列的重要性',
    importanceHint: '打乱某一列后误差增加多少，附 95% 置信区间。',
    mistakes: '最严重的错误',
    none: '所有测试行都预测正确。',
    row: '行号',
    actual: '真实值',
    predicted: '预测',
    confidence: '置信度',
  },
});

const MOST_COLUMNS = 15;
const MOST_MISTAKES = 8;

const fixed = (value: number): string => formatNumber(value, 3);

function Mistakes({ score, format }: { score: TableScore; format?: ColumnFormat }): JSX.Element {
  const rows = Array.from(score.mistakes.slice(0, MOST_MISTAKES), (i) => [
    String(score.sourceRows[i]),
    ...(score.task === 'regression'
      ? [score.actual[i], score.predicted[i]].map((value) => quantity(value, format))
      : [score.labels[score.actual[i]], score.labels[score.predicted[i]], formatPercent(score.confidence[i])]),
  ]);
  const header = [t.row, t.actual, t.predicted, ...(score.task === 'regression' ? [] : [t.confidence])];
  return (
    <Card title={t.mistakes}>
      {rows.length > 0 ? <DataTable header={header} rows={rows} /> : <p class="note">{t.none}</p>}
    </Card>
  );
}

export function Results(props: ResultsProps<Setup, TableScore>): JSX.Element {
  const { model, report, origin } = props;
  const [split, rows] = [splitOf(origin.setup), formatNumber(report.examples)];
  const tested = split === 'auto' ? t.rows(rows) : t[split](rows, origin.setup[split] ?? '');
  const format = formatOf(model, report.target);
  const bars = report.importance
    .slice(0, MOST_COLUMNS)
    .map(({ name, value, low, high }) => ({ label: name, value, detail: `(${fixed(low)} – ${fixed(high)})` }));
  return (
    <Report {...props} facts={[[t.tested, tested]]}>
      <div class="sheet-pairs">
        <Card title={t.importance} class="sheet-importance">
          <p class="note">{t.importanceHint}</p>
          <BarList items={bars} format={fixed} />
        </Card>
        <Mistakes score={report} format={format} />
        {report.task === 'regression' ? (
          <ValueChart score={report} unit={format?.unit} />
        ) : (
          <ClassCharts score={report} />
        )}
      </div>
    </Report>
  );
}
