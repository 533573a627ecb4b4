// The open lesson, and what the doctor has found.

import type { JSX } from 'preact';

import { Button, Card, Notice } from '../../ui/index.js';
import { Findings } from '../../workbench/findings.js';
import { lessonTexts } from './lesson-texts.js';
import { advisedChange, type LessonCode, LESSONS, lessonSetup } from './lessons.js';
import type { Player } from './player.js';
import type { Setup } from './setup.js';
import { t } from './texts.js';

const CODES = Object.keys(LESSONS) as LessonCode[];

/** A lesson replaces the set-up, but not the points that were drawn. */
export const openLesson = (player: Player, code: LessonCode): void =>
  player.restart({ ...lessonSetup(code), drawn: player.setup.value.drawn }, true);

export const lessonOptions = () => CODES.map((value, i) => ({ value, label: `${i + 1}. ${lessonTexts[value].title}` }));

export function LessonCard({ player }: { player: Player }): JSX.Element | null {
  const [setup, { findings, finished }] = [player.setup.value, player.progress.value];
  const code = CODES.find((each) => each === setup.lesson);
  if (!code) return null;
  const [{ cure }, { title, failure, remedy }] = [LESSONS[code], lessonTexts[code]];
  const isTreated = Object.entries(cure).every(([key, value]) => setup[key as keyof Setup] === value);
  const next = CODES.at(CODES.indexOf(code) + 1);
  return (
    <Card title={title}>
      <p>{isTreated ? remedy : failure}</p>
      <Diagnosis player={player} />
      {isTreated && finished && findings.length === 0 && <Notice>{t.cured}</Notice>}
      <div class="row">
        <Button
          kind={isTreated ? 'plain' : 'primary'}
          onClick={() => (isTreated ? openLesson(player, code) : player.restart(cure, true))}
        >
          {isTreated ? t.breakAgain : t.cure}
        </Button>
        {next && <Button onClick={() => openLesson(player, next)}>{t.nextLesson}</Button>}
      </div>
    </Card>
  );
}

export function Diagnosis({ player }: { player: Player }): JSX.Element {
  const { findings } = player.progress.value;
  return <Findings findings={findings} onApply={(finding) => player.restart(advisedChange(finding), true)} />;
}
