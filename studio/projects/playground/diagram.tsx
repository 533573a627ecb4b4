// The network: a picture of each neuron's response, the weights as edges, and a traced step's numbers.

import { useSignal } from '@preact/signals';
import type { Tensor } from 'homegrad';
import type { JSX } from 'preact';

import { formatNumber } from '../../base/i18n.js';
import { Heat } from './heat.js';
import { layerNames } from './network.js';
import { columnSizes, nameOf, responseOf } from './neurons.js';
import type { Player, Spot } from './player.js';
import type { Trace } from './run.js';
import { MOST } from './setup.js';
import { type Stage, stagesOf } from './stages.js';
import { t } from './texts.js';

/** In pixels. */
const [ROW, NARROWEST_COLUMN] = [62, 64];
const MOVES: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const brief = (value: number): string => {
  const size = Math.abs(value);
  return size >= 1000 || (size > 0 && size < 0.005) ? value.toExponential(0) : formatNumber(value, 2);
};

function layoutOf(sizes: number[]) {
  const rows = Math.max(...sizes, 4);
  return {
    height: rows * ROW,
    x: (column: number): string => `${(100 * (column + 0.5)) / sizes.length}%`,
    y: ({ column, unit }: Spot): number => ROW * (unit + 0.4 + (rows - sizes[column]) / 2),
  };
}

interface EdgesProps {
  layout: ReturnType<typeof layoutOf>;
  column: number;
  matrix: Tensor;
  /** The size that gets a thick line. */
  full: number;
  flow: string;
  selected?: Spot;
}

function Edges({ layout: { x, y }, column, matrix, full, flow, selected }: EdgesProps): JSX.Element {
  const units = matrix.shape[1];
  const lines = Array.from(matrix.data, (value, i) => {
    const from = { column: column - 1, unit: Math.floor(i / units) };
    const to = { column, unit: i % units };
    const isAside = selected && ![from, to].some((end) => end.column === selected.column && end.unit === selected.unit);
    const strength = Math.tanh(Math.abs(value) / full) || 0;
    return (
      <line
        class={value > 0 ? 'above' : 'below'}
        {...{ x1: x(from.column), y1: y(from), x2: x(column), y2: y(to) }}
        stroke-width={(0.5 + 3.5 * strength).toFixed(1)}
        stroke-opacity={isAside ? 0.08 : (0.2 + 0.6 * strength).toFixed(2)}
      />
    );
  });
  return <g class={flow}>{lines}</g>;
}

const isBack = ({ phase, column }: Stage, at: number): boolean => phase === 'backward' && at >= column;

/** A neuron's value once the forward pass has reached it. On the way back, the gradient at its sum: that of its bias. */
function Figure({ trace, stage, layer, spot }: { trace: Trace; stage: Stage; layer?: string; spot: Spot }) {
  if (isBack(stage, spot.column)) {
    return <span class="play-figure back">∂ {brief(trace.gradients[`${layer}.bias`].data[spot.unit])}</span>;
  }
  if (stage.phase === 'update' || (stage.phase === 'forward' && spot.column > stage.column)) return null;
  return <span class="play-figure">{brief(trace.values[spot.column][spot.unit])}</span>;
}

function Heads({ player }: { player: Player }): JSX.Element {
  const { hidden } = player.setup.value;
  const resize = (at: number, by: number) => () =>
    player.restart({ hidden: hidden.map((units, i) => (i === at ? units + by : units)) });
  return (
    <div class="play-heads">
      <span class="note">{t.inputs}</span>
      {hidden.map((units, i) => (
        <span>
          <button type="button" aria-label={t.fewerUnits(i + 1)} disabled={units <= 1} onClick={resize(i, -1)}>
            −
          </button>
          <button type="button" aria-label={t.moreUnits(i + 1)} disabled={units >= MOST.units} onClick={resize(i, 1)}>
            +
          </button>
        </span>
      ))}
      <span class="note">{t.output}</span>
    </div>
  );
}

export function Diagram({ player }: { player: Player }): JSX.Element {
  const [setup, frame, trace] = [player.setup.value, player.frame.value, player.trace.value];
  const selected = player.selected.value;
  const [sizes, names] = [columnSizes(setup), layerNames(setup)];
  const layout = layoutOf(sizes);
  const stage = trace && stagesOf(setup)[player.stage.value];
  const weights = (stage?.phase === 'update' ? trace?.after : trace?.before) ?? frame?.weights;
  const steepest = Math.max(
    0,
    ...names.flatMap((it) => [...(trace?.gradients[`${it}.weight`].data ?? [])].map(Math.abs)),
  );

  // The neurons are one stop for the Tab key, and the arrows move among them.
  const wanted = useSignal<Spot>({ column: 0, unit: 0 });
  const nearest = (column: number, unit: number): Spot => {
    const within = Math.min(Math.max(column, 0), sizes.length - 1);
    return { column: within, unit: Math.min(Math.max(unit, 0), sizes[within] - 1) };
  };
  const focused = nearest(wanted.value.column, wanted.value.unit);
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    const { column, unit } = nearest(focused.column + move[0], focused.unit + move[1]);
    (event.currentTarget as HTMLElement).querySelector<HTMLElement>(`[data-spot="${column}.${unit}"]`)?.focus();
  };

  const neuron = (spot: Spot): JSX.Element => {
    const is = (other?: Spot): boolean => other?.column === spot.column && other.unit === spot.unit;
    return (
      <div class="play-neuron" style={{ left: layout.x(spot.column), top: `${layout.y(spot)}px` }}>
        <button
          type="button"
          data-spot={`${spot.column}.${spot.unit}`}
          tabIndex={is(focused) ? 0 : -1}
          aria-label={nameOf(setup, spot)}
          aria-pressed={is(selected)}
          onFocus={() => (wanted.value = spot)}
          onClick={() => (player.selected.value = is(selected) ? undefined : spot)}
        >
          <Heat values={responseOf(setup, frame, spot)} opacity={0.9} />
        </button>
        {trace && stage ? (
          <Figure {...{ trace, stage, spot }} layer={names[spot.column - 1]} />
        ) : (
          spot.column === 0 && <span class="play-figure">{nameOf(setup, spot)}</span>
        )}
      </div>
    );
  };
  const edges = (name: string, i: number): JSX.Element | undefined => {
    const column = i + 1;
    const showsGradients = stage && isBack(stage, column);
    const matrix = (showsGradients ? trace?.gradients : weights)?.[`${name}.weight`];
    const flow = stage?.column === column && stage.phase !== 'update' ? stage.phase : '';
    return matrix && <Edges {...{ layout, column, matrix, flow, selected }} full={showsGradients ? steepest / 2 : 2} />;
  };

  return (
    <div class="play-diagram">
      <div style={{ minWidth: `${sizes.length * NARROWEST_COLUMN}px` }}>
        <Heads player={player} />
        <div
          class="play-net"
          style={{ height: `${layout.height}px` }}
          role="group"
          aria-label={t.neurons}
          {...{ onKeyDown }}
        >
          <svg aria-hidden="true">{names.map(edges)}</svg>
          {sizes.flatMap((size, column) => Array.from({ length: size }, (_, unit) => neuron({ column, unit })))}
        </div>
      </div>
    </div>
  );
}
