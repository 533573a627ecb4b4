// The frame of a project's results, which prints as a report.

import type { DataWarning, Score } from 'homegrad/data';
import type { ComponentChildren, JSX } from 'preact';
import { formatNumber, language, messages } from '../../base/i18n.js';
import { Button, Card, theme } from '../../ui/index.js';
import { ScoreCard } from '../../workbench/index.js';
import type { ResultsProps } from './flow.js';
import { errorIn, formatOf } from './format.js';
import type { CommonSetup } from './setup.js';
import { Warnings } from './warnings.js';

const t = messages({
  en: {
    print: 'Print a report',
    title: (target: string) => `Predicting ${target}`,
    file: 'Data',
    rows: (file: string, rows: number) => `${file}, ${formatNumber(rows)} rows`,
    leftOut: 'Left out',
    notes: 'Notes on the data',
  },
  zh: {
    print: '打印报告',
    title: (target: string) => `预测 ${target}`,
    file: '数据',
    rows: (file: string, rows: number) => `${file}，${formatNumber(rows)} 行`,
    leftOut: '未使用的列',
    notes: '关于数据的说明',
  },
});

interface Props extends ResultsProps<CommonSetup, Score & { target: string; warnings: DataWarning[] }> {
  /** How the model was tested, as terms and their values. */
  facts: [string, string][];
  /** The name of the trivial baseline, where it is not the usual one. */
  trivial?: string;
  children: ComponentChildren;
}

export function Report({ name, model, report, origin, facts, trivial, children }: Props): JSX.Element {
  const { ignore } = origin.setup;
  const warnings = [...origin.warnings, ...report.warnings];
  const all = [[t.file, t.rows(origin.file, origin.rows)], ...facts];
  if (ignore.length > 0) all.push([t.leftOut, ignore.join(', ')]);
  return (
    <div class={`stack sheet-report sheet-${theme.value}`}>
      <p class="sheet-letterhead">
        <strong>{name}</strong>
        <span>homegrad · {new Date().toLocaleDateString(language.value, { dateStyle: 'long' })}</span>
      </p>
      <Card
        title={t.title(report.target)}
        actions={
          <Button small onClick={() => window.print()}>
            {t.print}
          </Button>
        }
      >
        <dl class="sheet-facts">
          {all.map(([term, value]) => (
            <div key={term}>
              <dt class="muted">{term}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </Card>
      <ScoreCard
        score={report}
        baselines={trivial ? { trivial } : {}}
        formatError={errorIn(formatOf(model, report.target))}
        open
      />
      {children}
      {warnings.length > 0 && (
        <Card title={t.notes}>
          <Warnings warnings={warnings} all />
        </Card>
      )}
    </div>
  );
}
