// The task of a bare `homegrad federate`. The studio's penguins suit it.

import { fileURLToPath } from 'node:url';
import type { Task } from '../../federation/index.js';

/** This runs as dist/cli.js. */
export const SAMPLE_FILE = fileURLToPath(new URL('studio/samples/penguins.csv', import.meta.url));

/** Everything is declared, so it also runs under privacy, and with participants who have only a few birds. */
export const SAMPLE_TASK: Task = {
  title: 'Penguins',
  description: "Tell a penguin's species from its measurements. The studio's penguins sample suits this task.",
  data: {
    kind: 'table',
    target: 'species',
    scaling: 'declared',
    columns: [
      { name: 'species', type: 'category', levels: ['Adelie', 'Chinstrap', 'Gentoo'] },
      { name: 'bill_length_mm', type: 'number', range: [30, 60] },
      { name: 'bill_depth_mm', type: 'number', range: [13, 22] },
      { name: 'flipper_length_mm', type: 'number', range: [170, 235] },
      { name: 'body_mass_g', type: 'number', range: [2500, 6500] },
    ],
  },
  rounds: 20,
};
