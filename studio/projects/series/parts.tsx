// What the charts of a series share: the choice of a recording, and classes drawn as bands along time.

import './series.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { messages } from '../../base/i18n.js';
import { Select } from '../../ui/index.js';
import { optionsOf } from '../sheets/format.js';

const t = messages({ en: { recording: 'Recording' }, zh: { recording: '记录' } });

/** The theme has this many colours. Further classes take them again, paler. */
const COLOURS = 6;
const MOST_SLOTS = 1500;

/** The chosen recording, and a control for it if there are several. */
export function useRecording(names: string[]): [string, JSX.Element | false] {
  const [chosen, choose] = useState('');
  const name = names.includes(chosen) ? chosen : (names[0] ?? '');
  return [
    name,
    names.length > 1 && <Select label={t.recording} value={name} options={optionsOf(names)} onChange={choose} />,
  ];
}

const paint = (code: number) => ({
  fill: `var(--series-${1 + (code % COLOURS)})`,
  opacity: 0.6 ** (Math.floor(code / COLOURS) % 3),
});

function Band({ codes, labels }: { codes: number[]; labels: readonly string[] }): JSX.Element {
  const slots = Math.min(codes.length, MOST_SLOTS);
  const runs: { code: number; first: number; length: number }[] = [];
  for (let slot = 0; slot < slots; slot++) {
    const [code, last] = [codes[Math.floor((slot * codes.length) / slots)], runs.at(-1)];
    if (last?.code === code) last.length++;
    else runs.push({ code, first: slot, length: 1 });
  }
  return (
    <svg viewBox={`0 0 ${slots} 1`} preserveAspectRatio="none" shape-rendering="crispEdges" aria-hidden="true">
      {runs.map(({ code, first, length }) => (
        <rect key={first} x={first} width={length} height={1} style={paint(code)}>
          <title>{labels[code]}</title>
        </rect>
      ))}
    </svg>
  );
}

interface BandsProps {
  labels: readonly string[];
  /** Each step's position in `labels`. */
  bands: { name: string; codes: number[] }[];
  /** The first time and the last. */
  span: [unknown, unknown];
}

export function Bands({ labels, bands, span }: BandsProps): JSX.Element {
  const present = new Set(bands.flatMap(({ codes }) => [...new Set(codes)]));
  return (
    <figure class="series-bands">
      {bands.map(({ name, codes }) => (
        <>
          <span>{name}</span>
          <Band codes={codes} labels={labels} />
        </>
      ))}
      <p class="series-span">
        <span>{String(span[0])}</span>
        <span>{String(span[1])}</span>
      </p>
      <figcaption class="row">
        {labels.map(
          (label, code) =>
            present.has(code) && (
              <span key={code}>
                <svg viewBox="0 0 2 2" aria-hidden="true">
                  <circle cx={1} cy={1} r={1} style={paint(code)} />
                </svg>
                {label}
              </span>
            ),
        )}
      </figcaption>
    </figure>
  );
}
