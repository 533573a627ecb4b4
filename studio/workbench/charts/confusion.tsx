// The confusion matrix as a shaded table, or for many classes its largest mistakes.

import type { JSX } from 'preact';
import { formatNumber, messages } from '../../base/i18n.js';
import { DataTable } from '../../ui/index.js';

const MOST_CLASSES = 30;
const LISTED_MISTAKES = 30;

const t = messages({
  en: {
    name: 'Confusion matrix',
    key: 'Each row is a true class, and each column the model’s answer.',
    header: ['True class', 'Answer', 'Examples'],
  },
  zh: { name: '混淆矩阵', key: '每行是真实类别，每列是模型的回答。', header: ['真实类别', '回答', '样本数'] },
});

interface Props {
  labels: readonly string[];
  /** `matrix[truth][answer]` counts examples. */
  matrix: readonly (readonly number[])[];
}

export function Confusion({ labels, matrix }: Props): JSX.Element {
  if (labels.length > MOST_CLASSES) {
    const mistakes = matrix.flatMap((row, i) =>
      row.flatMap((count, j) => (count > 0 && i !== j ? [[labels[i], labels[j], count] as const] : [])),
    );
    const rows = mistakes.sort((a, b) => b[2] - a[2]).slice(0, LISTED_MISTAKES);
    return <DataTable label={t.name} header={t.header} rows={rows} />;
  }
  return (
    <div class="wb-confusion" tabIndex={0} role="group" aria-label={t.name}>
      <table>
        <thead>
          <tr>
            <td />
            {labels.map((label) => (
              <th scope="col" title={label}>
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {matrix.map((row, i) => {
            const total = row.reduce((sum, count) => sum + count, 0);
            return (
              <tr>
                <th scope="row" title={labels[i]}>
                  {labels[i]}
                </th>
                {row.map((count, j) => (
                  <td
                    class={count === 0 ? 'muted' : i === j ? 'right' : 'wrong'}
                    style={{ '--share': `${count && 8 + 32 * Math.sqrt(count / total)}%` }}
                  >
                    {formatNumber(count, 0)}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      <p class="note">{t.key}</p>
    </div>
  );
}
