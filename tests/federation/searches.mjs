// Looks through recorded bytes for rows and for updates. It knows nothing of the protocol, so it tries every offset.

const FLOATS = [
  [4, (view, at) => view.getFloat32(at, true)],
  [4, (view, at) => view.getFloat32(at)],
  [8, (view, at) => view.getFloat64(at, true)],
  [8, (view, at) => view.getFloat64(at)],
];
const FIXED_POINT = [
  [4, (view, at) => view.getInt32(at, true)],
  [8, (view, at) => Number(view.getBigInt64(at, true))],
];
const DECIMAL = /-?\d+(\.\d+)?(e[-+]?\d+)?/g;

/** The bytes as lists of numbers: in each encoding from each offset, and as the numbers that are written out in them. */
function* readings(bytes, encodings) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (const [size, read] of encodings) {
    for (let first = 0; first < size; first++) {
      const numbers = new Float64Array(Math.max(0, Math.floor((bytes.length - first) / size)));
      for (let i = 0; i < numbers.length; i++) numbers[i] = read(view, first + i * size);
      yield numbers;
    }
  }
  yield Float64Array.from(bytes.toString('latin1').match(DECIMAL) ?? [], Number);
}

/** Those of `texts` that are in any of the buffers, in UTF-8 or UTF-16. */
export function findTexts(buffers, texts) {
  const all = Buffer.concat(buffers);
  return texts.filter((text) => all.includes(text) || all.includes(text, 0, 'utf16le'));
}

const RUN = 3;
const isClose = (a, b) => Math.abs(a - b) <= 1e-5 * Math.max(1, Math.abs(b));

/** The cells of `table` that are found beside the next two of their row or of their column, as "row,column". */
export function findCells(buffers, table) {
  const runs = new Map();
  const bucketOf = (value) => Math.round(1000 * value);
  for (const [r, row] of table.entries()) {
    for (const [c, value] of row.entries()) {
      const both = [row.slice(c, c + RUN), table.slice(r, r + RUN).map((other) => other[c])];
      const found = both.filter((run) => run.length === RUN).map((run) => ({ run, place: `${r},${c}` }));
      for (const bucket of [-1, 0, 1].map((step) => bucketOf(value) + step)) {
        runs.set(bucket, [...(runs.get(bucket) ?? []), ...found]);
      }
    }
  }
  const places = new Set();
  for (const numbers of readings(Buffer.concat(buffers), FLOATS)) {
    numbers.forEach((value, i) => {
      for (const { run, place } of runs.get(bucketOf(value)) ?? []) {
        if (run.every((cell, k) => isClose(numbers[i + k], cell))) places.add(place);
      }
    });
  }
  return [...places];
}

const WINDOW = 32;

/** Less its mean, and of length 1. It is all NaN if it is flat or not finite. */
function direction(numbers, first, into = new Float64Array(WINDOW)) {
  let [mean, squares] = [0, 0];
  for (let k = 0; k < WINDOW; k++) mean += numbers[first + k] / WINDOW;
  for (let k = 0; k < WINDOW; k++) squares += (into[k] = numbers[first + k] - mean) ** 2;
  const length = Math.sqrt(squares) || NaN;
  for (let k = 0; k < WINDOW; k++) into[k] /= length;
  return into;
}

/** The stretch that owes least to a few large entries, which noise could match by chance. */
function probeOf(vector) {
  const all = Array.from({ length: vector.length - WINDOW + 1 }, (_, first) => direction(vector, first));
  const peak = (stretch) => stretch.reduce((sum, value) => sum + value ** 4, 0) || Infinity;
  return all.reduce((best, stretch) => (peak(stretch) < peak(best) ? stretch : best));
}

/**
 * For each vector, the highest correlation of a stretch of it with any 32 numbers in the buffers. A copy gives 1 however
 * it was scaled, shifted or rounded. Noise passes 0.95 about once in 10^16 places.
 */
export function likeness(buffers, vectors) {
  const [probes, best, stretch] = [vectors.map(probeOf), vectors.map(() => 0), new Float64Array(WINDOW)];
  for (const numbers of readings(Buffer.concat(buffers), [...FLOATS, ...FIXED_POINT])) {
    for (let first = 0; first + WINDOW <= numbers.length; first++) {
      direction(numbers, first, stretch);
      for (let p = 0; p < probes.length; p++) {
        let dot = 0;
        for (let k = 0, probe = probes[p]; k < WINDOW; k++) dot += probe[k] * stretch[k];
        if (Math.abs(dot) > best[p]) best[p] = Math.abs(dot);
      }
    }
  }
  return best;
}
