// One 28 by 28 image.

import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

import { context2d } from '../../ui/index.js';
import { type Example, SIDE } from './images.js';
import { t } from './texts.js';

export function Picture({ pixels, label }: { pixels?: Uint8Array; label: string }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const image = new ImageData(SIDE, SIDE);
    pixels?.forEach((ink, i) => image.data.set([ink, ink, ink, 255], 4 * i));
    if (canvas.current) context2d(canvas.current).putImageData(image, 0, 0);
  }, [pixels]);
  return <canvas ref={canvas} class="digits-picture" width={SIDE} height={SIDE} role="img" aria-label={label} />;
}

export function Gallery({ examples }: { examples: readonly Example[] }): JSX.Element {
  return (
    <ul class="digits-gallery">
      {examples.map(({ pixels, label }) => (
        <li>
          <Picture pixels={pixels} label={t.handwritten} />
          {label}
        </li>
      ))}
    </ul>
  );
}
