// The playground's screen.

import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';

import { formatNumber, formatPercent } from '../../base/i18n.js';
import { Button, Card, ErrorNotice, Notice, Select, Stat } from '../../ui/index.js';
import { LineChart } from '../../workbench/charts/line-chart.js';
import { Diagram } from './diagram.js';
import { Export } from './export.js';
import { Diagnosis, LessonCard, lessonOptions, openLesson } from './lesson-card.js';
import type { LessonCode } from './lessons.js';
import { Plane } from './plane.js';
import { Player } from './player.js';
import './playground.css';
import { Features, Settings, Shapes } from './settings.js';
import { MOST } from './setup.js';
import { t } from './texts.js';
import { NeuronTable, Walkthrough } from './walkthrough.js';

interface Props {
  player: Player;
}

const SPEEDS = [0.1, 1, 5];

function Epoch({ player }: Props): JSX.Element {
  return <span class="play-epoch">{t.epochOf(player.progress.value.history.length, player.setup.value.epochs)}</span>;
}

function Toolbar({ player }: Props): JSX.Element {
  const [playing, disabled] = [player.playing.value, !player.hasPoints.value];
  return (
    <div class="row play-toolbar">
      <Button kind="primary" disabled={disabled} onClick={() => (playing ? player.pause() : player.play())}>
        {playing ? t.pause : t.train}
      </Button>
      <Button disabled={disabled} onClick={() => player.step()}>
        {t.step}
      </Button>
      <Button onClick={() => player.restart({}, false)}>{t.reset}</Button>
      <Button disabled={player.earlier.value.length === 0} onClick={() => player.undo()}>
        {t.undo}
      </Button>
      <Select
        label={t.speed}
        value={player.speed.value}
        options={SPEEDS.map((value, i) => ({ value, label: t.speeds[i] }))}
        onChange={(speed) => (player.speed.value = speed)}
      />
      <Epoch player={player} />
      <Select<string>
        label={t.lessons}
        value={player.setup.value.lesson}
        options={[{ value: '', label: t.chooseLesson }, ...lessonOptions()]}
        onChange={(code) => (code ? openLesson(player, code as LessonCode) : player.restart({ lesson: '' }, false))}
      />
    </div>
  );
}

function Losses({ player }: Props): JSX.Element {
  const [{ history }, frame] = [player.progress.value, player.frame.value];
  const x = history.map(({ epoch }) => epoch);
  const series = [
    { label: t.trainingLoss, x, y: history.map(({ loss }) => loss) },
    { label: t.testLoss, x, y: history.map(({ validation }) => validation?.loss ?? null), dashed: true },
  ];
  // From zero, so that a flat loss looks flat.
  const highest = series
    .flatMap(({ y }) => y)
    .reduce<number>((most, loss) => (Number.isFinite(loss) ? Math.max(most, loss ?? 0) : most), 0.1);
  return (
    <Card title={t.loss}>
      <div class="stats">
        <Stat label={t.trainingLoss} value={formatNumber(frame?.train.loss)} />
        <Stat label={t.testLoss} value={formatNumber(frame?.test?.loss)} />
        <Stat label={t.testAccuracy} value={formatPercent(frame?.test?.accuracy)} />
      </div>
      <LineChart series={series} xLabel={t.epoch} yLabel={t.loss} yRange={[0, 1.05 * highest]} height={190} />
    </Card>
  );
}

function Network({ player }: Props): JSX.Element {
  const [{ hidden }, trace] = [player.setup.value, player.trace.value];
  const add = (): void => player.restart({ hidden: [...hidden, hidden.at(-1) ?? 4] });
  const actions = (
    <>
      <Button small disabled={hidden.length === 0} onClick={() => player.restart({ hidden: hidden.slice(0, -1) })}>
        {t.removeLayer}
      </Button>
      <Button small disabled={hidden.length >= MOST.layers} onClick={add}>
        {t.addLayer}
      </Button>
    </>
  );
  return (
    <Card title={t.network} actions={actions}>
      {trace ? <Walkthrough {...{ player, trace }} /> : <Features player={player} />}
      <Diagram player={player} />
      <NeuronTable player={player} />
    </Card>
  );
}

function Screen(): JSX.Element {
  const player = useMemo(() => new Player(), []);
  useEffect(() => player.open(), []);
  const fault = player.fault.value;
  return (
    <div class="stack play">
      {fault && <Notice kind="warning">{fault.code === 'damaged' ? t.damaged(fault.key) : t[fault.code]}</Notice>}
      <Toolbar player={player} />
      <ErrorNotice error={player.error.value} />
      <LessonCard player={player} />
      <div class="play-columns">
        <div class="stack">
          <Card title={t.plane}>
            <Plane player={player} />
            {!player.hasPoints.value && <Notice>{t.needsPoints}</Notice>}
            <Shapes player={player} />
          </Card>
          {!player.setup.value.lesson && <Diagnosis player={player} />}
          <Settings player={player} />
        </div>
        <div class="stack">
          <Network player={player} />
          <Losses player={player} />
          <Export player={player} />
        </div>
      </div>
    </div>
  );
}

export default { Screen };
