// What can be said of data without looking at it. Private training and federations start from this.

/** A column of a table. Names and levels match whatever their letter case. @checked */
export type DeclaredColumn = {
  /** The column's name. */
  name: string;
} & (
  | {
      type: 'number';
      /** The least and the most that is plausible. */
      range?: [number, number];
    }
  | {
      type: 'date';
      /** The first and the last that is plausible, as in `['2020-01-01', '2024-12-31']`. */
      range?: [string, string];
    }
  | {
      type: 'category';
      /** The values that it may have. */
      levels?: string[];
    }
);

/** The names of the classes, or how many there are if they are numbered from 0. */
export type DeclaredLabels = readonly string[] | number;

/** What is known of arrays. */
export interface DeclaredArrays {
  /** The names of the classes, or how many there are. @opaque */
  labels?: DeclaredLabels;
  /** The least and the most that is plausible for an input. Pixels in a `Uint8Array` need none. @opaque */
  range?: [number, number];
  /** The same for the answers of a regression, in place of `labels`. @opaque */
  targetRange?: [number, number];
}
