// The controls of a set-up: its data, its network and its training.

import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

import { formatNumber, formatPercent } from '../../base/i18n.js';
import { Button, Card, context2d, Details, Field, Select, theme, Toggle } from '../../ui/index.js';
import { paintPoints } from './paint.js';
import type { Player } from './player.js';
import { FORMULAS, generate } from './points.js';
import {
  ACTIVATIONS,
  FEATURES,
  FIRST_SETUP,
  OPTIMIZERS,
  PENALTIES,
  type Setup,
  type Shape,
  SHAPES,
  STARTS,
} from './setup.js';
import { t } from './texts.js';

interface Props {
  player: Player;
}
type Chosen = { [Key in keyof Setup]: Setup[Key] extends string | number ? Key : never }[keyof Setup];

const RATES = [0.00001, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10];
const percent = (value: number): string => formatPercent(value / 100, 0);

interface ChoiceProps<Key extends Exclude<Chosen, 'shape' | 'seed' | 'lesson'>> extends Props {
  name: Key;
  values: readonly Setup[Key][];
  format?: (value: Setup[Key]) => string;
  onChange?: (value: Setup[Key]) => void;
}

/** A link or the doctor may have set a number that is not on the list, which then joins it. */
function Choice<Key extends Exclude<Chosen, 'shape' | 'seed' | 'lesson'>>(props: ChoiceProps<Key>): JSX.Element {
  const { player, name, values, format = String, onChange = (value) => player.restart({ [name]: value }) } = props;
  const value = player.setup.value[name];
  const all = values.includes(value) ? values : [...values, value].sort((a, b) => Number(a) - Number(b));
  return (
    <Field label={t.settings[name]}>
      <Select {...{ value, onChange }} options={all.map((each) => ({ value: each, label: format(each) }))} />
    </Field>
  );
}

function Thumbnail({ shape }: { shape: Shape }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    if (!canvas.current) return;
    const context = context2d(canvas.current);
    context.clearRect(0, 0, 96, 96);
    paintPoints(context, generate({ ...FIRST_SETUP, shape, count: 160, noise: 0 }), { size: 0.035 });
  }, [theme.value]);
  if (shape !== 'drawn') return <canvas ref={canvas} width={96} height={96} aria-hidden="true" />;
  return (
    <svg class="icon" viewBox="-6 -6 36 36" aria-hidden="true">
      <path d="m4 20 1-5L16 4l4 4L9 19zM13 7l4 4" />
    </svg>
  );
}

export function Shapes({ player }: Props): JSX.Element {
  return (
    <div class="play-shapes" role="group" aria-label={t.data}>
      {SHAPES.map((shape) => (
        <button
          type="button"
          aria-pressed={shape === player.setup.value.shape}
          onClick={() => player.restart({ shape })}
        >
          <Thumbnail shape={shape} />
          {t.shapes[shape]}
        </button>
      ))}
    </div>
  );
}

export function Features({ player }: Props): JSX.Element {
  const { features } = player.setup.value;
  const toggle = (name: string): void =>
    player.restart({ features: FEATURES.filter((each) => features.includes(each) !== (each === name)) });
  return (
    <div class="row play-features" role="group" aria-label={t.inputs}>
      <span class="note">{t.inputs}</span>
      {FEATURES.map((name) => (
        <Button
          small
          aria-pressed={features.includes(name)}
          disabled={features.length === 1 && features[0] === name}
          onClick={() => toggle(name)}
        >
          {FORMULAS[name].label}
        </Button>
      ))}
    </div>
  );
}

export function Settings({ player }: Props): JSX.Element {
  const { shape, seed, penalty, stopEarly } = player.setup.value;
  const isGenerated = shape !== 'drawn';
  const reseed = (): void => player.restart({ seed: (seed + 1) % 1_000_000 });
  return (
    <Card
      class="play-later"
      title={t.setup}
      actions={
        <Button small onClick={reseed}>
          {t.reseed}
        </Button>
      }
    >
      <div class="play-fields">
        {isGenerated && <Choice player={player} name="noise" values={[0, 10, 20, 30, 50, 80]} format={percent} />}
        <Choice player={player} name="activation" values={ACTIVATIONS} format={(it) => (it === 'none' ? t.none : it)} />
        <Choice player={player} name="optimizer" values={OPTIMIZERS} format={(it) => t.optimizers[it]} />
        <Choice player={player} name="rate" values={RATES} onChange={(rate) => player.setRate(rate)} />
      </div>
      <Details title={t.more}>
        <div class="play-fields">
          {isGenerated && <Choice player={player} name="count" values={[50, 100, 300, 500, 1000]} />}
          <Choice player={player} name="mislabelled" values={[0, 10, 30, 50, 100]} format={percent} />
          <Choice player={player} name="heldOut" values={[0, 10, 30, 50, 90]} format={percent} />
          <Choice
            player={player}
            name="scale"
            values={[1e-6, 0.01, 1, 100, 1e4]}
            format={(it) => `× ${formatNumber(it)}`}
          />
          <Choice player={player} name="start" values={STARTS} format={(it) => t.starts[it]} />
          <Choice player={player} name="batch" values={[1, 4, 16, 64, 256]} />
          <Choice player={player} name="epochs" values={[30, 100, 300, 1000, 3000]} />
          <Choice
            player={player}
            name="penalty"
            values={PENALTIES}
            format={(it) => (it === 'none' ? t.none : it.toUpperCase())}
          />
          {penalty !== 'none' && <Choice player={player} name="strength" values={[0.0001, 0.001, 0.01, 0.1]} />}
        </div>
        <Toggle label={t.stopEarly} checked={stopEarly} onChange={(on) => player.restart({ stopEarly: on })} />
      </Details>
    </Card>
  );
}
