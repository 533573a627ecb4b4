// The drawing area, for a mouse, a pen, a finger or the keyboard.

import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

import { context2d, theme, themeColor } from '../../ui/index.js';
import { type Point, type Stroke, trace } from './strokes.js';
import { t } from './texts.js';

const PIXELS = 672;
const STRIDE = PIXELS / 14;
const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -STRIDE, y: 0 },
  ArrowRight: { x: STRIDE, y: 0 },
  ArrowUp: { x: 0, y: -STRIDE },
  ArrowDown: { x: 0, y: STRIDE },
};

const onPad = (value: number): number => Math.min(Math.max(value, 0), PIXELS);

function pointOf({ clientX, clientY, currentTarget }: PointerEvent): Point {
  const { left, top, width } = (currentTarget as HTMLElement).getBoundingClientRect();
  return { x: onPad((PIXELS * (clientX - left)) / width), y: onPad((PIXELS * (clientY - top)) / width) };
}

interface Props {
  strokes: { readonly value: Stroke[] };
  onChange: (strokes: Stroke[]) => void;
}

export function Pad({ strokes, onChange }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  /** What is drawing. A second finger is ignored. */
  const pen = useSignal<number | 'keyboard' | undefined>(undefined);
  const cursor = useSignal<Point>({ x: PIXELS / 2, y: PIXELS / 2 });

  useEffect(() => {
    if (!canvas.current) return;
    const context = context2d(canvas.current);
    context.clearRect(0, 0, PIXELS, PIXELS);
    context.strokeStyle = themeColor('text');
    trace(context, strokes.value, PIXELS / 18);
  }, [strokes.value, theme.value]);

  const begin = (holder: number | 'keyboard', point: Point): void => {
    pen.value = holder;
    onChange([...strokes.value, [point]]);
  };
  const extend = (point: Point): void =>
    onChange([...strokes.value.slice(0, -1), [...(strokes.value.at(-1) ?? []), point]]);
  const lift = (): void => (pen.value = undefined);

  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0 || typeof pen.value === 'number') return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    begin(event.pointerId, pointOf(event));
  };
  const onPointerMove = (event: PointerEvent): void => void (event.pointerId === pen.value && extend(pointOf(event)));
  const onLostPointerCapture = (event: PointerEvent): void => void (event.pointerId === pen.value && lift());
  const onKeyDown = (event: KeyboardEvent): void => {
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== ' ') return;
    event.preventDefault();
    if (!arrow) return pen.value === 'keyboard' ? lift() : begin('keyboard', cursor.value);
    cursor.value = { x: onPad(cursor.value.x + arrow.x), y: onPad(cursor.value.y + arrow.y) };
    if (pen.value === 'keyboard') extend(cursor.value);
  };

  const share = (pixels: number): string => `${(100 * pixels) / PIXELS}%`;
  return (
    <div
      class="digits-pad"
      role="application"
      tabIndex={0}
      aria-label={t.pad}
      onBlur={() => pen.value === 'keyboard' && lift()}
      {...{ onPointerDown, onPointerMove, onLostPointerCapture, onKeyDown }}
    >
      <canvas ref={canvas} width={PIXELS} height={PIXELS} />
      {strokes.value.length === 0 && <p>{t.drawHere}</p>}
      <span class="digits-cursor" style={{ left: share(cursor.value.x), top: share(cursor.value.y) }} />
      <span class="digits-keys note">{t.keys}</span>
    </div>
  );
}
