// What a member refuses to do, what the collector refuses to take, and what comes of a faulty member.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { describe, test } from 'node:test';

import { Attempt, attemptAt, CONTEXT, HEADER, plainSum, SHAPE, STAGES } from './attempt.mjs';
import { secure } from './load.mjs';

const ALL = [1, 2, 3, 4, 5];
const [KEY, DIGEST, SHARE, BOX] = [65, 32, 33, 82];
const refused = (message) => ({ code: 'invalidMessage', message });
const sha256 = (bytes) => createHash('sha256').update(bytes).digest();

/** The same kind of message with other members, in place of an unmask request's. */
const listing = (request, members) =>
  Buffer.concat([request.subarray(0, HEADER), Buffer.from(Uint32Array.from(members).buffer)]);

function changed(message, change) {
  const copy = Buffer.from(message);
  change(copy);
  return copy;
}

test('terms that would not protect anyone are refused', () => {
  const terms = { context: CONTEXT, shape: SHAPE, minimum: 3, members: ALL, member: 1 };
  const many = Array.from({ length: 256 }, (_, i) => i);
  assert.throws(() => new secure.SecureMember({ ...terms, minimum: 2 }), /fewer than 3/);
  assert.throws(() => new secure.SecureCollector({ ...terms, minimum: 2 }), /fewer than 3/);
  assert.throws(() => new secure.SecureCollector({ ...terms, members: many }), /at most 255/);
  assert.throws(() => new secure.SecureCollector({ ...terms, members: [1, 2, 2] }), /a different whole number/);
  assert.throws(() => new secure.SecureMember({ ...terms, context: '' }), /a context/);
});

describe('a member', () => {
  test('answers each stage once, even when asked twice at the same moment', async () => {
    const attempt = new Attempt();
    for (const [i, stage] of STAGES.entries()) {
      const [member, request] = [attempt.members.get(1), attempt.request(1)];
      const [first, second] = await Promise.allSettled([member.answer(request), member.answer(request)]);
      assert.match(second.reason.message, /answers each stage once/, stage);
      await assert.rejects(member.answer(request), refused(/is due/));
      await attempt.collector.receive(1, first.value);
      await attempt.run({ until: STAGES[i + 1] });
    }
    assert.deepEqual(attempt.step, { result: plainSum(ALL) });
  });

  test('gives one kind of share for each peer, and never the other', async () => {
    const attempt = new Attempt();
    await attempt.run({ silent: { masked: [5] } });
    const { request, answer } = attempt.transcript.reveal.get(1);
    assert.equal(answer.length, HEADER + 5 * SHARE);
    for (const [i, dealer] of ALL.entries()) {
      const dealt = Buffer.from(attempt.transcript.shares.get(dealer).answer);
      const share = answer.subarray(HEADER + i * SHARE, HEADER + (i + 1) * SHARE);
      // The digests are of the seed, then of five shares of it, then of five shares of the key.
      assert.equal(dealt.indexOf(sha256(share)), HEADER + DIGEST * (dealer === 5 ? 6 : 1));
      assert.ok(!dealt.includes(share.subarray(0, 16)), 'a share travels sealed');
    }
    for (const members of [ALL, [1, 2, 3]]) {
      await assert.rejects(attempt.members.get(1).answer(listing(request, members)), refused(/each stage once/));
    }
  });

  test('refuses an improper request, and then answers no other', async () => {
    const entry = 4 + 2 * KEY;
    const cases = [
      ['keys', (m) => changed(m, (b) => b[HEADER]++), /6 values and 2 sums are asked for/],
      ['shares', (m) => m.subarray(0, HEADER + 2 * entry), /does not join a sum of 2/],
      ['shares', (m) => changed(m, (b) => b[HEADER + 10]++), /does not have the keys that this member sent/],
      ['shares', (m) => changed(m, (b) => b.copy(b, HEADER + entry + 4, HEADER + 4, HEADER + entry)), /same key twice/],
      ['shares', (m) => changed(m, (b) => b[HEADER + entry + 10]++), /not an uncompressed point/],
      ['shares', (m) => m.subarray(0, -1), /too short/],
      ['masked', (m) => m.subarray(0, HEADER + 4 + BOX), /does not add to a sum of 2/],
      ['masked', (m) => changed(m, (b) => (b[HEADER] = 0)), /member 0, who is not a peer/],
      ['masked', (m) => changed(m, (b) => (b[HEADER] = 1)), /member 1, who is not a peer/],
      ['reveal', (m) => listing(m, [1, 2]), /does not unmask a sum of 2; it takes at least 3/],
      ['reveal', (m) => listing(m, [1, 2, 2]), /member 2 twice/],
      ['reveal', (m) => listing(m, [1, 2, 9]), /member 9, who dealt no shares/],
      ['reveal', (m) => listing(m, [2, 3, 4]), /its own mask key/],
    ];
    for (const [stage, spoil, message] of cases) {
      const attempt = await attemptAt(stage);
      const [member, request] = [attempt.members.get(1), attempt.request(1)];
      await assert.rejects(member.answer(spoil(request)), refused(message));
      await assert.rejects(member.answer(request), refused(/nothing is due/));
    }
  });

  test('unmasks no sum of half the roster, or of fewer than its own minimum', async () => {
    for (const options of [{ members: [...ALL, 6, 7, 8] }, { minimum: 5 }]) {
      const attempt = await attemptAt('reveal', options);
      const request = listing(attempt.request(1), [1, 2, 3, 4]);
      await assert.rejects(attempt.members.get(1).answer(request), refused(/a sum of 4; it takes at least 5/));
    }
  });

  test('cannot open the boxes of peers who were shown another roster', async () => {
    const attempt = await attemptAt('shares');
    // Member 1 is told that member 5 has the number 6.
    attempt.step.send.set(
      1,
      changed(attempt.request(1), (b) => (b[HEADER + 4 * (4 + 2 * KEY)] = 6)),
    );
    await attempt.run({ silent: { shares: [5] } });
    const revealed = attempt.transcript.reveal.get(1).answer.subarray(HEADER + SHARE);
    assert.deepEqual(revealed, new Uint8Array(3 * SHARE));
    assert.ok(attempt.step.failed);
  });
});

describe('the collector', () => {
  test('refuses malformed, stale and repeated answers at every stage, with no harm to the sum', async () => {
    const other = new Attempt({ context: 'test/1/2' });
    await other.run();
    const attempt = new Attempt();
    const { collector } = attempt;
    for (const [i, stage] of STAGES.entries()) {
      const answer = await attempt.members.get(1).answer(attempt.request(1));
      const cases = [
        [1, new Uint8Array(), refused(/too short/)],
        [1, answer.subarray(0, -1), refused(/too short/)],
        [1, Buffer.concat([answer, Buffer.of(0)]), refused(/too long/)],
        [1, changed(answer, (b) => (b[0] = 2)), { code: 'unsupportedVersion' }],
        [1, changed(answer, (b) => (b[1] = (b[1] + 6) % 8)), refused(/is due, but/)],
        [1, other.transcript[stage].get(1).answer, refused(/another attempt/)],
        [9, answer, refused(/member 9 is not in this stage/)],
      ];
      for (const [member, message, error] of cases) await assert.rejects(collector.receive(member, message), error);
      assert.deepEqual(collector.waitingFor(), ALL);
      const [, again] = await Promise.allSettled(
        [1, 1].map((member) => collector.receive(member, Buffer.from(answer))),
      );
      assert.match(again.reason.message, /already sent/);
      await attempt.run({ until: STAGES[i + 1] });
    }
    assert.deepEqual(attempt.step, { result: plainSum(ALL) });
    await assert.rejects(collector.advance(), refused(/is over/));
  });

  test('refuses a key that is off the curve or in use, so that it reaches no peer', async () => {
    const attempt = new Attempt();
    const keysOf = (member) => attempt.members.get(member).answer(attempt.request(member));
    const [first, second] = [await keysOf(1), await keysOf(2)];
    await attempt.collector.receive(1, first);
    const hybrid = changed(second, (b) => (b[HEADER] = 6 + (b[HEADER + KEY - 1] & 1)));
    for (const keys of [changed(second, (b) => b[HEADER + KEY + 5]++), hybrid]) {
      await assert.rejects(attempt.collector.receive(2, keys), refused(/not an uncompressed point/));
    }
    await assert.rejects(attempt.collector.receive(2, first), refused(/already in use/));
    assert.deepEqual(await attempt.run({ silent: { keys: [2] } }), { result: plainSum([1, 3, 4, 5]) });
  });

  test('counts an answer that came just before the stage ended, and none that came after', async () => {
    const attempt = await attemptAt('masked');
    const answers = await Promise.all(ALL.map((member) => attempt.members.get(member).answer(attempt.request(member))));
    const inTime = [1, 2, 3, 4].map((member) => attempt.collector.receive(member, answers[member - 1]));
    const step = attempt.collector.advance();
    await assert.rejects(attempt.collector.receive(5, answers[4]), refused(/not in this stage/));
    [attempt.step] = await Promise.all([step, ...inTime]);
    assert.deepEqual(await attempt.run(), { result: plainSum([1, 2, 3, 4]) });
  });
});

describe('a faulty member', () => {
  const BOXES = HEADER + 11 * DIGEST;
  const from = (who, when, change) => (stage, member, answer) => member === who && stage === when && change(answer);
  const spoil = (start, end) => (answer) => answer.subarray(start, end).forEach((byte, i, part) => (part[i] = ~byte));

  test('that reveals wrong shares is survived, or else nobody is blamed', async () => {
    const alter = from(1, 'reveal', spoil(HEADER));
    assert.deepEqual(await new Attempt().run({ alter, silent: { masked: [5] } }), { result: plainSum([1, 2, 3, 4]) });
    const { failed, suspects } = await new Attempt({ members: [1, 2, 3] }).run({ alter });
    assert.match(failed, /do not rebuild/);
    assert.deepEqual(suspects, []);
  });

  test('that seals a few bad boxes is survived', async () => {
    const alter = from(1, 'shares', spoil(BOXES, BOXES + 2 * BOX));
    assert.deepEqual(await new Attempt().run({ alter }), { result: plainSum(ALL) });
  });

  test('whose shares do not rebuild its seed or its key is named', async () => {
    const failure = { failed: 'the shares do not rebuild the secret of member 1', suspects: [1] };
    assert.deepEqual(await new Attempt().run({ alter: from(1, 'shares', spoil(BOXES)) }), failure);
    assert.deepEqual(await new Attempt().run({ alter: from(1, 'shares', spoil(HEADER, HEADER + 1)) }), failure);

    // It deals sound shares, but of a key that is not the one on the roster.
    const { subtle } = crypto;
    const attempt = await attemptAt('shares');
    const { privateKey } = await subtle.generateKey({ name: 'ECDH', namedCurve: 'P-256' }, true, ['deriveBits']);
    const jwk = await subtle.exportKey('jwk', privateKey);
    const exporting = test.mock.method(subtle, 'exportKey', async () => jwk);
    await attempt.collector.receive(1, await attempt.members.get(1).answer(attempt.request(1)));
    exporting.mock.restore();
    assert.deepEqual(await attempt.run({ silent: { masked: [1] } }), failure);
  });

  test('whose input is noise fails the attempt, and gives no sum', async () => {
    const randomise = (start, end) => (answer) => answer.subarray(start, end).forEach((byte, i, b) => (b[i] ^= 0x55));
    // A value of the update, the check word, and the last of the sums.
    for (const range of [[HEADER, HEADER + 8], [HEADER + 40, HEADER + 41], [-48]]) {
      const { failed } = await new Attempt().run({ alter: from(1, 'masked', randomise(...range)) });
      assert.match(failed, /not masked or encoded as agreed/);
    }
  });
});
