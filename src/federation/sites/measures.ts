// The numbers of a site's data that are scaled, and their statistics at one site and over all.

import type { Spread } from '../../data/declared.js';

/** A number to scale. `key` finds it at a site. */
export interface Measure {
  key: string;
  range: [number, number] | undefined;
}

export interface Figures extends Spread {
  count: number;
}

/** What the sites come to together. The counts are 0 where they are not known. */
export interface Pooled {
  sites: number;
  rows: number;
  /** For each measure. Where no site gave it, the declared range stands in, with a count of 0. */
  figures: (Figures | undefined)[];
}
