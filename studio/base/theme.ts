// Light or dark: the system's choice, until the user makes one.

import { computed, signal } from '@preact/signals';

import { recall, remember } from './preferences.js';

type Theme = 'light' | 'dark';

const query = matchMedia('(prefers-color-scheme: dark)');
const systemIsDark = signal(query.matches);
query.addEventListener('change', () => (systemIsDark.value = query.matches));
const chosen = signal(recall<Theme>('theme', ['light', 'dark']));

/** Whatever paints a canvas reads this, so as to paint again. The page's colours have changed by then. */
export const theme = computed<Theme>(() => chosen.value ?? (systemIsDark.value ? 'dark' : 'light'));

if (chosen.value) document.documentElement.dataset.theme = chosen.value;

export function switchTheme(): void {
  const next = theme.value === 'dark' ? 'light' : 'dark';
  document.documentElement.dataset.theme = next;
  chosen.value = next;
  remember('theme', next);
}
