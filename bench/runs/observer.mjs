// Loaded before the command line. When that exits, it writes the run's spans to file descriptor 3.

import { writeFileSync } from 'node:fs';

import { PREFIX } from './stages.mjs';

/** @type {PerformanceEntry[]} */
const entries = [];
const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
observer.observe({ type: 'measure' });

process.on('exit', () => {
  const spans = [...entries, ...observer.takeRecords()]
    .filter(({ name }) => name.startsWith(PREFIX))
    .map(({ name, startTime, duration }) => ({
      name: name.slice(PREFIX.length),
      start: startTime,
      end: startTime + duration,
    }));
  const first = spans.reduce((least, { start }) => Math.min(least, start), Infinity);
  spans.push({ name: 'starting', start: 0, end: first }, { name: 'other', start: first, end: performance.now() });
  writeFileSync(3, JSON.stringify(spans));
});
