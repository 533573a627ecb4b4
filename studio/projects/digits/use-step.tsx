// The Use step: draw a digit, see the answer, and correct it.

import type { ClassScore } from 'homegrad/data';
import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';

import { formatDuration, formatPercent } from '../../base/i18n.js';
import type { Project } from '../../base/project.js';
import { Button, Card, ErrorNotice, Notice, useTask } from '../../ui/index.js';
import { ExportCard, type Session } from '../../workbench/index.js';
import { randomExample, restored } from './images.js';
import type { Mnist } from './mnist.js';
import { Pad } from './pad.js';
import { Gallery, Picture } from './picture.js';
import { Reader, useMisread } from './reader.js';
import type { State } from './state.js';
import { Teacher } from './teacher.js';
import { t } from './texts.js';

const DIGITS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

interface AnswerProps {
  reader: Reader;
  /** Why it takes no correction at the moment, if it does not. */
  hindrance: string | undefined;
  onCorrect: (pixels: Uint8Array, label: number) => void;
}

function Answer({ reader, hindrance, onCorrect }: AnswerProps): JSX.Element {
  const question = reader.question.value;
  const probabilities = question && reader.probabilities.value;
  const most = probabilities && Math.max(...probabilities);
  const best = probabilities?.indexOf(most ?? 0);
  // Learning from test images would flatter the test score.
  const isTest = question?.label !== undefined;
  const canCorrect = question && !isTest && !hindrance;
  return (
    <>
      <div class="digits-answer">
        <Picture pixels={question?.pixels} label={t.seen} />
        <p role="status">
          <strong>{best ?? '?'}</strong>
          <span class="muted">
            {most === undefined ? t.waiting : most > 0.99 ? t.verySure : t.sure(formatPercent(most, 0))}
            {question?.label !== undefined && ` ${t.labelled(question.label)}`}
          </span>
        </p>
      </div>
      <div class="digits-bars">
        {DIGITS.map((digit) => (
          <div class={digit === best ? 'best' : ''}>
            <div
              role="meter"
              aria-label={t.chanceOf(digit)}
              aria-valuenow={Math.round(100 * (probabilities?.[digit] ?? 0))}
            >
              <span style={{ height: `${100 * (probabilities?.[digit] ?? 0)}%` }} />
            </div>
            <button
              type="button"
              aria-label={t.teachAs(digit)}
              aria-disabled={!canCorrect}
              onClick={() => canCorrect && onCorrect(question.pixels, digit)}
            >
              {digit}
            </button>
          </div>
        ))}
      </div>
      <p class="note">{hindrance ?? (isTest ? t.notTaught : t.correctHint)}</p>
    </>
  );
}

interface Props {
  project: Project<State>;
  session: Session<ClassScore>;
  mnist: Mnist;
}

export function UseStep({ project, session, mnist }: Props): JSX.Element {
  const reader = useMemo(() => new Reader(session.model), [session]);
  const teacher = useMemo(() => new Teacher(project, session, mnist, () => reader.refresh()), [reader, mnist]);
  const task = useTask();
  const modelId = session.modelId.value;
  useEffect(() => void reader.refresh(), [modelId]);
  const { taught } = project.state.value;
  const examples = useMemo(() => taught.map(restored), [taught]);
  const misread = useMisread(session, examples);
  const outcome = teacher.outcome.value?.modelId === modelId ? teacher.outcome.value : undefined;
  const isBusy = task.busy.value;
  // The run's model will take this one's place, and would know nothing of the correction.
  const hindrance = isBusy ? t.learning : session.busy.value ? t.training : undefined;
  const act = (work: () => Promise<void>): void => void (!task.busy.value && task.run(work));

  return (
    <>
      <div class="digits-columns">
        <Card title={t.draw}>
          <Pad strokes={reader.strokes} onChange={(strokes) => reader.draw(strokes)} />
          <div class="row digits-tools">
            <Button onClick={() => reader.draw([])}>{t.clear}</Button>
            <Button onClick={() => reader.show(randomExample(mnist.test))}>{t.testImage}</Button>
          </div>
        </Card>
        <Card title={t.answer}>
          <Answer
            {...{ reader, hindrance }}
            onCorrect={(pixels, label) => act(() => teacher.correct({ pixels, label }))}
          />
          <ErrorNotice error={task.error.value ?? reader.error.value ?? session.error.value} />
          {outcome && (
            <Notice kind={outcome.isSure ? 'info' : 'warning'}>
              <strong>{outcome.isSure ? t.learned(formatDuration(outcome.seconds)) : t.unsure}</strong>
              <p>{t.kept(formatPercent(outcome.before, 2), formatPercent(outcome.after, 2))}</p>
            </Notice>
          )}
        </Card>
      </div>
      {examples.length > 0 && (
        <Card
          title={t.yourHand}
          actions={
            <>
              <Button small disabled={hindrance !== undefined} onClick={() => act(() => teacher.repeat())}>
                {t.repeat}
              </Button>
              <Button small disabled={isBusy} onClick={() => project.change(() => t.changes.discard, { taught: [] })}>
                {t.discard}
              </Button>
            </>
          }
        >
          <Gallery examples={examples} />
          {misread > 0 && <Notice kind="warning">{t.misread(misread)}</Notice>}
          <p class="note">{t.yourHandNote}</p>
        </Card>
      )}
      <ExportCard session={session} name={project.name} />
    </>
  );
}
