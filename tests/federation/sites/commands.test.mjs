// The clinics and the site in grams, through `homegrad federate` and `homegrad join`.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { cases } from '../../support/extent.mjs';
import { recordingProxy, startCommand, startFederate } from '../harness.mjs';

function joinAll(t, { cwd }, invitation, stem) {
  const joinAs = (name) => {
    const file = fileURLToPath(new URL(`samples/${name}.csv`, import.meta.url));
    const line = [
      'join',
      invitation,
      file,
      '--yes',
      '--json',
      '--no-alone',
      '--name',
      name,
      '--out',
      `${name}.safetensors`,
    ];
    return startCommand(t, line, { cwd, env: { HOMEGRAD_STATE: join(cwd, name) } }).done;
  };
  return Promise.all([0, 1, 2].map((i) => joinAs(`${stem}${i}`)));
}

for (const flags of cases([[]], ['--secure'], ['--plain'])) {
  test(`no patient of the clinics is sent or saved, with ${flags[0] ?? 'no flag'}`, async (t) => {
    const federation = await startFederate(t, ['--target', 'hiv', '--rounds', 2, '--start-at', 3, ...flags]);
    const proxy = await recordingProxy(t, federation.url);
    for (const { code, stdout, stderr } of await joinAll(
      t,
      federation,
      proxy.through(federation.invitation),
      'clinic',
    )) {
      assert.equal(code, 0, stderr);
      assert.match(JSON.parse(stdout).splitReason, /"patient_id"/);
      const [, heldOut] = /Held out: +(\d+) examples\. .*"patient_id"/.exec(stderr);
      assert.equal(heldOut % 5, 0, 'each patient has five rows');
    }
    await federation.done;
    const files = ['clinic0', 'clinic1', 'clinic2', 'federated'].map((name) => `${name}.safetensors`);
    const stored = [...files, 'federation/coordinator.state'].map((file) => readFileSync(join(federation.cwd, file)));
    const all = Buffer.concat([...stored, ...proxy.frames.map(({ data }) => data)]).toString('latin1');
    assert.deepEqual(all.match(/given\d+|family\d|example\.org|"P\d{4}"/gi), null);
  });
}

// Two that are left of a secure three wait, as units.test.mjs shows.
for (const flags of cases([], ['--plain'])) {
  test('the site in grams is held back and told, the organiser is told, and the others pass 90%', async (t) => {
    const federation = await startFederate(t, ['--target', 'y', '--start-at', 3, ...flags]);
    const [first, second, odd] = await joinAll(t, federation, federation.invitation, 'site');
    assert.match(odd.stderr, /held back.*column "weight" is typically \d{5} here/);
    assert.match((await federation.done).stderr, /site2 is held back: its "weight"/);
    for (const { stdout } of [first, second])
      assert.ok(JSON.parse(stdout).history.at(-1).shared.accuracy > 0.9, stdout);
  });
}
