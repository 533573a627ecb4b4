// How a layer's values are spread, small enough to show one for every layer.

import type { Distribution } from 'homegrad';
import type { JSX } from 'preact';
import { formatNumber } from '../../base/i18n.js';

const HEIGHT = 40;

export function Histogram({ label, values }: { label: string; values: Distribution }): JSX.Element {
  const { histogram, min, max } = values;
  // Square roots keep the tails in sight beside ReLU's pile of zeros.
  const scale = HEIGHT / Math.sqrt(Math.max(1, ...histogram));
  const bars = histogram.map((count, i) => `M${i} ${HEIGHT}v${-scale * Math.sqrt(count)}h.85V${HEIGHT}z`).join('');
  const [low, high] = [formatNumber(min), formatNumber(max)];
  return (
    <div class="wb-histogram" role="img" aria-label={`${label}: ${low} – ${high}`}>
      <span>{label}</span>
      <svg viewBox={`0 0 ${histogram.length} ${HEIGHT}`} preserveAspectRatio="none">
        <path d={bars} />
      </svg>
      <span>{low}</span>
      <span>{high}</span>
    </div>
  );
}
