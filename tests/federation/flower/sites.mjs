// Driven coordinators with their participants, and what the tests of Flower measure.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

import { loadModel } from 'homegrad';
import { startCoordinator } from 'homegrad/coordinator';
import { evaluate } from 'homegrad/data';
import { openInvitation } from 'homegrad/federation';

import { dealPenguins, task } from '../../../tools/flower/penguins.mjs';
import { scratchFolder } from '../../support/scratch.mjs';

const scratch = scratchFolder();
export const newFolder = () => mkdtempSync(join(scratch, 'part-'));

export const penguins = dealPenguins(2);

/** The demonstration's task, for sites of one or two participants. */
export const plainTask = { ...task, secure: false, quorum: 1 };

/** The demonstration's task, with the range of one column changed. */
export const otherTask = structuredClone(plainTask);
otherTask.data.columns[1].range = [30, 70];

export async function joinWith(t, link, table, options) {
  const invitation = await openInvitation(link);
  const participation = await invitation.join(await invitation.prepare(new Blob([table]), options), { alone: false });
  t.after(() => participation.leave());
  return participation;
}

/** The node config of a SuperNode that has this link. */
export function nodeConfig(contents) {
  const path = join(newFolder(), 'organiser-link');
  writeFileSync(path, contents);
  return { 'homegrad-link-file': path };
}

/** A coordinator that starts once all of its tables have joined. `changes` are laid over `plainTask`. */
export async function startSite(t, tables, changes = {}, options = {}) {
  const coordinator = await startCoordinator({
    task: { ...plainTask, ...changes },
    folder: newFolder(),
    port: 0,
    driven: true,
    autoStart: Math.max(tables.length, changes.quorum ?? 1),
    ...options,
  });
  t.after(() => coordinator.close());
  const participants = [];
  for (const table of tables) participants.push(await joinWith(t, coordinator.invitation, table));
  if (tables.length > 0) coordinator.start();
  const { organiserLink } = coordinator;
  return { coordinator, participants, key: organiserLink.split('/').at(-1), config: nodeConfig(organiserLink) };
}

/**
 * Stands between a SuperNode and its coordinator, and keeps each exchange as { action, query, sent, result, received }.
 * An answer for which `loses(exchange)` holds never arrives.
 */
export async function tap(t, { url, organiserLink }, loses = () => false) {
  const exchanges = [];
  const server = createServer(async (request, response) => {
    const sent = Buffer.concat(await request.toArray());
    const { method, headers } = request;
    const body = method === 'GET' ? undefined : sent;
    const asking = fetch(url + request.url, { method, body, headers: { authorization: headers.authorization } });
    server.emit(method);
    const answer = await asking.catch(() => new Response('', { status: 502 }));
    const received = Buffer.from(await answer.arrayBuffer());
    const { pathname, searchParams } = new URL(request.url, url);
    const result = JSON.parse(answer.headers.get('homegrad-result'));
    exchanges.push({ action: pathname.split('/')[3], query: Object.fromEntries(searchParams), sent, result, received });
    if (loses(exchanges.at(-1))) response.destroy();
    else response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(received);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const config = nodeConfig(organiserLink.replace(url, `http://127.0.0.1:${server.address().port}`));
  return {
    config,
    nextPut: () => once(server, 'PUT'),
    of: (action) => exchanges.filter((exchange) => exchange.action === action),
  };
}

/** Every weight of a model, or of a model file, in one list. */
export async function weightsOf(source) {
  const model = source instanceof Uint8Array ? await loadModel(new Uint8Array(source)) : source;
  const weights = await model.getWeights().finally(() => model.dispose());
  return Object.keys(weights)
    .sort()
    .flatMap((name) => [...weights[name].data]);
}

/** The mean of the sites' aggregates, weighted by their examples. */
export async function weightedMean(exchanges) {
  const aggregates = await Promise.all(exchanges.map(({ received }) => weightsOf(received)));
  const counts = exchanges.map(({ result }) => result.examples);
  const total = counts.reduce((a, b) => a + b);
  return aggregates[0].map((_, i) => aggregates.reduce((sum, each, k) => sum + (each[i] * counts[k]) / total, 0));
}

export function distance(a, b) {
  assert.equal(a.length, b.length);
  return a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);
}

/** On the penguins that no site has. */
export async function accuracyOf(file) {
  const model = await loadModel(new Uint8Array(file));
  const { metrics } = await evaluate(model, new Blob([penguins.test])).finally(() => model.dispose());
  return metrics.accuracy.model.value;
}
