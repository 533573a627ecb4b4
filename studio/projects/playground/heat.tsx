// A square of values as a picture.

import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

import { theme } from '../../ui/index.js';
import { paintField } from './paint.js';

export function Heat({ values, opacity }: { values: Float32Array | undefined; opacity: number }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => void (canvas.current && paintField(canvas.current, values, opacity)), [values, theme.value]);
  return <canvas ref={canvas} aria-hidden="true" />;
}
