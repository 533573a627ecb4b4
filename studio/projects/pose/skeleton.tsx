// Draws joints and the lines between them over a picture.

import type { Point } from 'homegrad/data';
import type { ComponentChildren, JSX } from 'preact';

import type { State } from './frame-store.js';

/** Bright in both themes, since they lie on a picture. Neighbours in the list are far apart. */
export const colourOf = (joint: number): string => `hsl(${(160 + joint * 137.5) % 360} 90% 60%)`;

type Named = Point & { name: string };

interface Props {
  width: number;
  height: number;
  /** In the order of the joints, which gives their colours. */
  points: readonly (Named | null | undefined)[];
  bones: State['bones'];
  /** A dot's radius, as a share of the longer side. */
  size?: number;
  children?: ComponentChildren;
}

export function Skeleton({ width, height, points, bones, size = 0.011, children }: Props): JSX.Element {
  const radius = size * Math.max(width, height);
  const find = (name: string): Named | null | undefined => points.find((point) => point?.name === name);
  return (
    <svg class="pose-skeleton" viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
      {bones.map((bone) => {
        const [from, to] = bone.map(find);
        return from && to && <line x1={from.x} y1={from.y} x2={to.x} y2={to.y} />;
      })}
      {points.map((point, i) => point && <circle cx={point.x} cy={point.y} r={radius} fill={colourOf(i)} />)}
      {children}
    </svg>
  );
}
