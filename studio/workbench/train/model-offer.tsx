// Offers the model of the last run, where that has not taken the place of the one in use.

import type { JSX } from 'preact';
import { messages } from '../../base/i18n.js';
import { Button, Notice } from '../../ui/index.js';
import { formatMetric, metricNames } from '../score-card.js';
import type { Run } from '../../runs/run.js';
import type { Session } from '../session/session.js';

const t = messages({
  en: {
    run: (n: number) => `run ${n}`,
    scored: (run: string, score: string) => `${run} (${score})`,
    earlier: 'an earlier run',
    kept: (inUse: string, last: string) => `The model of ${inUse} stays in use. That of ${last} is kept beside it.`,
    use: (n: number) => `Use the model of run ${n}`,
  },
  zh: {
    run: (n: number) => `第 ${n} 次训练`,
    scored: (run: string, score: string) => `${run}（${score}）`,
    earlier: '先前训练',
    kept: (inUse: string, last: string) => `仍在使用${inUse}的模型。${last}的模型已另行保留。`,
    use: (n: number) => `改用第 ${n} 次训练的模型`,
  },
});

function nameOf({ number, score }: Run): string {
  if (!score) return t.run(number);
  return t.scored(t.run(number), `${metricNames[score.metric]} ${formatMetric(score.metric, score.value)}`);
}

export function ModelOffer({ session }: { session: Session }): JSX.Element | null {
  const [runs, number] = [session.runs.value, session.modelRun.value];
  const [last, inUse] = [runs.at(-1), runs.find((run) => run.number === number)];
  if (session.busy.value || !session.model.value || !last?.model || last === inUse) return null;
  return (
    <Notice actions={<Button onClick={() => session.use(last)}>{t.use(last.number)}</Button>}>
      {t.kept(inUse ? nameOf(inUse) : t.earlier, nameOf(last))}
    </Notice>
  );
}
