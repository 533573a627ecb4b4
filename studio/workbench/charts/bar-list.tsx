// Labelled amounts as bars.

import type { JSX } from 'preact';
import { formatNumber } from '../../base/i18n.js';

export interface Bar {
  label: string;
  value: number;
  /** Shown after the value. */
  detail?: string;
}

interface Props {
  items: readonly Bar[];
  format?: (value: number) => string;
  /** The value that fills a bar. Default: the largest. */
  max?: number;
}

export function BarList({ items, format = formatNumber, max }: Props): JSX.Element {
  const full = max ?? items.reduce((most, { value }) => (value > most ? value : most), 0);
  return (
    <ul class="wb-bars">
      {items.map(({ label, value, detail }) => (
        <li>
          <span title={label}>{label}</span>
          <span class="wb-track" aria-hidden="true">
            <span style={{ width: `${value > 0 ? Math.min(100, (100 * value) / full) : 0}%` }} />
          </span>
          <span>
            {format(value)} {detail && <span class="muted wb-interval">{detail}</span>}
          </span>
        </li>
      ))}
    </ul>
  );
}
