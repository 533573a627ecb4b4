// The plane: the points, the network's answer behind them, and drawing by pointer or keyboard.

import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

import { Button, context2d, theme } from '../../ui/index.js';
import { Heat } from './heat.js';
import { snapped } from './link.js';
import { nameOf, responseOf } from './neurons.js';
import { paintBoundary, paintPoints } from './paint.js';
import type { Player } from './player.js';
import { withinReach } from './points.js';
import { isRegression, MOST, type Point, REACH } from './setup.js';
import { t } from './texts.js';

type Place = Pick<Point, 'x' | 'y'>;

const PIXELS = 720;
/** A brush leaves no two points closer than this, and the eraser reaches twice as far. */
const GAP = 0.16;
const ARROWS: Record<string, Place | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: 1 },
  ArrowDown: { x: 0, y: -1 },
};
/** The class that each brush draws. 0 erases. */
const BRUSHES = [1, -1, 0];

const styleAt = ({ x, y }: Place) => ({ left: `${50 + (50 * x) / REACH}%`, top: `${50 - (50 * y) / REACH}%` });

/** The points after a dab of the brush, if it changes them. */
function dab(drawn: readonly Point[], place: Place, value: number): Point[] | undefined {
  const distance = ({ x, y }: Place): number => Math.hypot(x - place.x, y - place.y);
  if (value === 0) {
    const kept = drawn.filter((point) => distance(point) > 2 * GAP);
    return kept.length < drawn.length ? kept : undefined;
  }
  const isFree = drawn.length < MOST.drawn && !drawn.some((point) => point.value === value && distance(point) < GAP);
  return isFree ? [...drawn, snapped({ ...place, value })] : undefined;
}

export function Plane({ player }: { player: Player }): JSX.Element {
  const [setup, points, frame] = [player.setup.value, player.points.value, player.frame.value];
  const [selected, trace] = [player.selected.value, player.trace.value];
  const [brush, cursor] = [useSignal(1), useSignal<Place>({ x: 0, y: 0 })];
  const [line, dots] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  const isDrawn = setup.shape === 'drawn';

  useEffect(() => {
    if (!line.current) return;
    const context = context2d(line.current);
    context.clearRect(0, 0, PIXELS, PIXELS);
    if (frame && !isRegression(setup)) paintBoundary(context, frame.answer);
  }, [frame, theme.value]);
  useEffect(() => {
    if (!dots.current) return;
    const context = context2d(dots.current);
    context.clearRect(0, 0, PIXELS, PIXELS);
    paintPoints(context, points.train, { size: 0.011 });
    paintPoints(context, points.test, { size: 0.009, hollow: true });
  }, [points, theme.value]);

  /** Whether the stroke under way has changed the points yet. */
  const hasMarked = useRef(false);
  const paint = (place: Place, isNewStroke: boolean): void => {
    if (isNewStroke) hasMarked.current = false;
    const drawn = dab(player.setup.value.drawn, place, brush.value);
    if (!drawn) return;
    if (hasMarked.current) player.load({ drawn });
    else player.restart({ drawn });
    hasMarked.current = true;
  };
  const onPointer = (event: PointerEvent): void => {
    if (event.buttons !== 1) return;
    const { left, top, width } = (event.currentTarget as HTMLElement).getBoundingClientRect();
    const along = (pixels: number): number => withinReach(REACH * ((2 * pixels) / width - 1));
    paint({ x: along(event.clientX - left), y: -along(event.clientY - top) }, event.type === 'pointerdown');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const [arrow, { x, y }] = [ARROWS[event.key], cursor.value];
    if (arrow) cursor.value = { x: withinReach(x + arrow.x / 4), y: withinReach(y + arrow.y / 4) };
    else if (event.key === ' ' || event.key === 'Enter') paint(cursor.value, true);
    else return;
    event.preventDefault();
  };
  const onPointerUp = (): void => void (hasMarked.current = false);
  const drawing = { tabIndex: 0, onPointerDown: onPointer, onPointerMove: onPointer, onPointerUp, onKeyDown };

  return (
    <>
      {isDrawn && (
        <div class="row" role="group" aria-label={t.brush}>
          {BRUSHES.map((value, i) => (
            <Button small aria-pressed={brush.value === value} onClick={() => (brush.value = value)}>
              {value !== 0 && <span class={`play-key ${value > 0 ? 'above' : 'below'}`} />}
              {t.brushes[i]}
            </Button>
          ))}
          <Button small onClick={() => player.restart({ drawn: [] })}>
            {t.clear}
          </Button>
        </div>
      )}
      <div
        class={`play-plane ${isDrawn ? 'drawn' : ''}`}
        {...(isDrawn ? { role: 'application', ...drawing } : { role: 'img' })}
        aria-label={isDrawn ? t.drawHint : t.planeLabel}
      >
        <Heat values={selected ? responseOf(setup, frame, selected) : frame?.answer} opacity={0.38} />
        <canvas ref={line} width={PIXELS} height={PIXELS} />
        <canvas ref={dots} width={PIXELS} height={PIXELS} />
        {trace && <span class="play-ring" style={styleAt(trace.point)} />}
        {isDrawn && <span class="play-ring play-cursor" style={styleAt(cursor.value)} />}
      </div>
      <p class="note">{selected ? t.responseOf(nameOf(setup, selected)) : t.legend}</p>
      {isDrawn && (
        <p class="note">
          <strong role="status">{t.drawnCount(setup.drawn.length, MOST.drawn)}</strong> {t.drawHint}
        </p>
      )}
    </>
  );
}
