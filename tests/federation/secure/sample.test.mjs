// samples/v1.json is an attempt in version 1 of the messages, with a dropout at each stage. It must never be rewritten.
// The private keys and the seed in it were made for that one attempt.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { contributionOf, HEADER, plainSum } from './attempt.mjs';
import { secure } from './load.mjs';
import { decode, replayCollector } from './replay.mjs';

const sample = JSON.parse(readFileSync(new URL('samples/v1.json', import.meta.url), 'utf8'));

test('a collector makes the recorded requests of the recorded answers, and finds their sum', async () => {
  assert.deepEqual(await replayCollector(secure, sample), { requests: sample.requests, sum: sample.sum });
  assert.deepEqual(sample.sum.update, [...plainSum(sample.sum.members).update]);
});

test('a member with the recorded keys and seed gives the recorded answers', async (t) => {
  const { subtle } = crypto;
  const curve = { name: 'ECDH', namedCurve: 'P-256' };
  const pairs = await Promise.all(
    sample.firstMember.keys.map(async (jwk) => ({
      privateKey: await subtle.importKey('jwk', jwk, curve, true, ['deriveBits']),
      publicKey: await subtle.importKey('jwk', { ...jwk, d: undefined }, curve, true, []),
    })),
  );
  t.mock.method(subtle, 'generateKey', async () => pairs.shift());
  t.mock.method(crypto, 'getRandomValues').mock.mockImplementationOnce(() => decode(sample.firstMember.seed));

  const member = new secure.SecureMember({ ...sample.terms, member: 1, contribute: async () => contributionOf(1) });
  const answer = async (stage) => [
    await member.answer(decode(sample.requests[stage][1])),
    decode(sample.answers[stage][1]),
  ];
  assert.deepEqual(...(await answer('keys')));
  // Its own shares are drawn afresh: in the first message all but the seed's digest, and in the last the first share.
  const [shares, recorded] = await answer('shares');
  assert.deepEqual([shares.length, shares.slice(0, HEADER + 32)], [recorded.length, recorded.slice(0, HEADER + 32)]);
  assert.deepEqual(...(await answer('masked')));
  assert.deepEqual(...(await answer('reveal')).map((bytes) => bytes.slice(HEADER + 33)));
});
