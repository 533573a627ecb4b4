// What a federation is doing, as a heading with a light beside it.

import type { JSX } from 'preact';

export type Tone = 'live' | 'idle' | 'trouble' | 'done';

export function Phase({ name, tone, text }: { name: string; tone: Tone; text: string }): JSX.Element {
  return (
    <span class={`together-phase ${tone}`} data-phase={name} role="status">
      {text}
    </span>
  );
}
