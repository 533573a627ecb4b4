// Tells a traced step stage by stage, and lists the numbers of one neuron.

import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';

import { formatNumber } from '../../base/i18n.js';
import { Button, DataTable } from '../../ui/index.js';
import { layerNames } from './network.js';
import { columnSizes, nameOf } from './neurons.js';
import { type Player, prefersCalm, type Spot } from './player.js';
import type { Frame, Trace } from './run.js';
import type { Setup } from './setup.js';
import { type Stage, stagesOf } from './stages.js';
import { t } from './texts.js';

const STAGE_MS = 1600;

function caption({ phase, column }: Stage, trace: Trace, { hidden }: Setup): string {
  const isOutput = column > hidden.length;
  if (phase === 'update') return t.updated(formatNumber(trace.loss), formatNumber(trace.lossAfter));
  if (phase === 'backward') return isOutput ? t.backFromLoss : t.backThrough(column);
  if (column === 0) return t.forwardInputs(formatNumber(trace.point.x, 2), formatNumber(trace.point.y, 2));
  if (!isOutput) return t.forwardThrough(column);
  return t.forwardOutput(formatNumber(trace.values[column][0]), formatNumber(trace.target), formatNumber(trace.loss));
}

export function Walkthrough({ player, trace }: { player: Player; trace: Trace }): JSX.Element {
  const [setup, at] = [player.setup.value, player.stage.value];
  const stages = stagesOf(setup);
  const [stage, isLast] = [stages[at], at === stages.length - 1];
  // It moves on by itself until the reader takes over.
  const isLed = useSignal(prefersCalm());
  useEffect(() => {
    if (isLast) return player.refresh();
    if (isLed.value) return undefined;
    const timer = setTimeout(() => player.stage.value++, STAGE_MS);
    return () => clearTimeout(timer);
  }, [trace, at, isLed.value]);
  const go = (by: number) => () => {
    isLed.value = true;
    player.stage.value = Math.min(Math.max(at + by, 0), stages.length - 1);
  };
  const close = (): void => {
    player.trace.value = undefined;
    player.refresh();
  };

  return (
    <div class="play-walk">
      <p role="status">
        <strong>{t.phases[stage.phase]}</strong> {caption(stage, trace, setup)}
      </p>
      <div class="row">
        <Button small aria-disabled={at === 0} onClick={go(-1)}>
          {t.back}
        </Button>
        <Button small aria-disabled={isLast} onClick={go(1)}>
          {t.next}
        </Button>
        <span class="note">
          {at + 1} / {stages.length}
        </span>
        <Button small onClick={close}>
          {t.close}
        </Button>
      </div>
    </div>
  );
}

/** The weights into the chosen neuron, or in a traced step into the output, with what the step does to each. */
export function NeuronTable({ player }: { player: Player }): JSX.Element | null {
  const [setup, trace] = [player.setup.value, player.trace.value];
  const spot: Spot | undefined = player.selected.value ?? (trace && { column: setup.hidden.length + 1, unit: 0 });
  const weights = spot && (trace?.before ?? player.frame.value?.weights);
  if (!spot || !weights || spot.column === 0) return <p class="note">{t.diagramHint}</p>;

  const [layer, sizes] = [layerNames(setup)[spot.column - 1], columnSizes(setup)];
  const sources = Array.from({ length: sizes[spot.column - 1] }, (_, unit) => ({ column: spot.column - 1, unit }));
  const into = (from: Frame['weights']): number[] => [
    ...sources.map(({ unit }) => from[`${layer}.weight`].data[unit * sizes[spot.column] + spot.unit]),
    from[`${layer}.bias`].data[spot.unit],
  ];
  const columns = trace
    ? [[...trace.values[spot.column - 1], 1], into(weights), into(trace.gradients), into(trace.after)]
    : [into(weights)];
  const title = t.into(nameOf(setup, spot));
  const rows = [...sources.map((source) => nameOf(setup, source)), t.bias].map((name, row) => [
    name,
    ...columns.map((column) => column[row]),
  ]);
  const header = trace ? [title, t.value, t.weight, t.gradient, t.newWeight] : [title, t.weight];
  return <DataTable label={title} {...{ header, rows }} />;
}
