// The agreement between sites, called directly and without a coordinator.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { createModel } from '../../../dist/index.js';
import { invitationOver } from '../rounds/internals.mjs';
import { loadInternals } from '../../support/internals.mjs';

export const MODEL = { backend: 'wasm', threads: 1, seed: 1 };

const { sharedCore, ...exported } = await loadInternals(['federation/sites/index', 'base/core/shared']);
const [consent, core] = [await sharedCore('federation'), await sharedCore('sites')];

/** With the commands that a coordinator calls. */
export const sites = {
  ...exported,
  checkDescription: (task, description) =>
    core.call('checkDescription', { task, description: JSON.stringify(description) }),
  agreeOutline: async (task, descriptions) => core.call('agreeOutline', { task, descriptions }),
  checkStatistics: async (task, outline, sums) => core.call('checkSums', { task, outline, sums }),
};

export const taskOf = (data, rest = {}) => ({
  ...rest,
  data: consent.call('checkTaskData', { task: { ...rest, data } }),
});

/** As it is after a trip over the wire. */
const sent = (value) => JSON.parse(JSON.stringify(value));

export async function agree(task, all, options) {
  const opened = [];
  for (const data of all) opened.push(await sites.openSite(task, data, options));
  const described =
    core.call('declaredOutline', { task }) ??
    (await sites.agreeOutline(
      task,
      opened.map((site) => sites.checkDescription(task, sent(site.describe()))),
    ));
  // No vote is taken, so no site is held back.
  const outline = core.call('withVotes', { task, outline: described, votes: [] });
  const sums = new Float64Array(core.call('sumsLength', { task, outline }));
  for (const site of sums.length > 0 ? opened : []) {
    const own = await site.statistics(sent(outline));
    await sites.checkStatistics(task, outline, own);
    own.forEach((value, i) => (sums[i] += value));
  }
  return { opened, outline, plan: sent(await sites.agreePlan(task, outline, sums)) };
}

export const modelOf = ({ spec, labels, preprocessing }, options) =>
  createModel(spec, { ...MODEL, labels, preprocessing, ...options });

export const codesOf = (warnings) =>
  warnings.map(({ code, subject }) => (subject ? `${code} ${subject}` : code)).sort();

export const dealt = (rows, count) =>
  Array.from({ length: count }, (_, site) => rows.filter((_, i) => i % count === site));

export function csv(rows, separator = ',') {
  const names = Object.keys(rows[0]);
  return new Blob([
    [names, ...rows.map((row) => names.map((name) => row[name] ?? ''))]
      .map((cells) => cells.join(separator))
      .join('\r\n'),
  ]);
}

export const PENGUIN_COLUMNS = [
  { name: 'Species', type: 'category', levels: ['Adelie', 'Chinstrap', 'Gentoo'] },
  { name: 'Island', type: 'category', levels: ['Biscoe', 'Dream', 'Torgersen'] },
  { name: 'Beak Length (mm)', type: 'number', range: [30, 60] },
  { name: 'Beak Depth (mm)', type: 'number', range: [12, 22] },
  { name: 'Flipper Length (mm)', type: 'number', range: [170, 235] },
  { name: 'Body Mass (g)', type: 'number', range: [2500, 6500] },
];

export const sampleFile = (name) => new Blob([readFileSync(new URL(`samples/${name}`, import.meta.url))]);

/** Joins a hall of `tests/federation/rounds/kit.mjs`. */
export async function joinHall(t, hall, data, { name, identity, ...reading } = {}) {
  const invitation = await invitationOver(hall.dial, hall.token);
  const participation = await invitation.join(await invitation.prepare(data, reading), {
    name,
    identity,
    alone: false,
    model: MODEL,
  });
  t.after(() => participation.leave());
  return participation;
}

/** Reads the digits back in whole numbers, without the core. */
export function figuresIn(sums) {
  const whole = (digits) => digits.reduceRight((value, digit) => (value << 40n) + BigInt(digit), 0n);
  return Array.from({ length: Math.floor((sums.length - 3) / 21) }, (_, i) => {
    const [count, ...digits] = sums.slice(3 + 21 * i, 24 + 21 * i);
    const [sum, squares] = [whole(digits.slice(0, 7)), whole(digits.slice(7))];
    if (count === 0) return assert.equal(digits.some(Boolean), false);
    return [
      count,
      Number(sum) / 2 ** 120 / count,
      Math.sqrt(Number(squares * BigInt(count) - sum * sum)) / 2 ** 120 / count,
    ];
  });
}
