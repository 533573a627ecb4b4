// Reads, splits and encodes the table at the given path, and prints what that cost.

import { openAsBlob } from 'node:fs';

/** @type {typeof import('../../src/data/index.js')} */
const { prepareTable, readTable } = await import(new URL('../../dist/data.js', import.meta.url).href);

const [began, cpuBefore] = [performance.now(), process.cpuUsage()];
const table = await readTable(await openAsBlob(process.argv[2]));
const readMs = performance.now() - began;
const { data } = await prepareTable(table, { target: 'target' });
const [ms, { user, system }] = [performance.now() - began, process.cpuUsage(cpuBefore)];
const megabytes = (process.resourceUsage().maxRSS * 1024) / 1e6;
console.log(
  JSON.stringify({ ms, readMs, cpuMs: (user + system) / 1000, megabytes, rows: table.rows, shape: data.x.shape }),
);
