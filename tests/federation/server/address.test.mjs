// Where the server agrees to listen, and whom it answers. No socket is opened here.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { certificateFor } from './certificate.mjs';
import { Address, socketAddress } from './internals.mjs';

const refused = (options, message) => assert.throws(() => new Address(options), { code: 'invalidOption', message });
const answers = (address, host, origin) => address.objection({ host, origin }) === undefined;
const { tls } = certificateFor('DNS:class.test,DNS:*.rooms.test,IP:192.0.2.7,IP:127.0.0.1');

test('it listens on loopback unless told otherwise', () => {
  assert.equal(new Address({}).host, '127.0.0.1');
  assert.equal(new Address({}).base(8029), 'http://127.0.0.1:8029');
  assert.equal(new Address({ host: '::1' }).base(8029), 'http://[::1]:8029');
});

test('off loopback it needs a certificate or an HTTPS proxy, and says why', () => {
  for (const host of ['0.0.0.0', '0', '::', '192.0.2.7', 'class.test', '127.0.0.1.class.test']) {
    refused({ host }, /needs HTTPS.*WebCrypto or WebGPU.*tls.*publicUrl/);
  }
  refused({ host: '0.0.0.0', publicUrl: 'http://localhost:9000' }, /needs HTTPS/);
  for (const publicUrl of ['http://class.test', 'class.test', 'https://class.test/#/join/x', 'https://a@class.test']) {
    refused({ publicUrl }, /publicUrl expects an https address/);
  }
  refused({ host: '127.0.0.1:80' }, /with no port/);
  assert.equal(new Address({ host: '::', publicUrl: 'https://class.test/ml/' }).base(1), 'https://class.test/ml');
});

test('links use a name in the certificate', () => {
  assert.equal(new Address({ tls }).base(8029), 'https://127.0.0.1:8029');
  assert.equal(new Address({ tls, host: '192.0.2.7' }).base(443), 'https://192.0.2.7');
  assert.equal(new Address({ tls, host: '0.0.0.0' }).base(8029), 'https://class.test:8029');
  const moved = { tls: certificateFor('IP:192.0.2.7').tls, host: '192.0.2.8' };
  refused(moved, /certificate is for IP Address:192\.0\.2\.7, and not for 192\.0\.2\.8/);
});

test('a certificate that browsers would refuse is refused at the start', (t) => {
  refused({ tls: { cert: tls.cert, key: certificateFor('DNS:other.test').tls.key } }, /its own private key/);
  refused({ tls: { cert: tls.key, key: tls.cert } }, /as PEM/);
  t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 2 * 86_400_000 });
  refused({ tls }, /expired on/);
});

test('it answers only to its own names', () => {
  const [plain, proxied, secure] = [{}, { publicUrl: 'https://class.test' }, { tls }].map((o) => new Address(o));
  for (const host of ['127.0.0.1:8029', 'LOCALHOST:1', '[::1]:8029']) assert.ok(answers(plain, host), host);
  for (const host of [undefined, '', 'class.test', 'localhost.other.test', 'other.test@localhost', 'localhost/x']) {
    assert.ok(!answers(plain, host), host);
  }
  assert.ok(answers(proxied, 'class.test') && !answers(proxied, 'other.test'));
  assert.ok(answers(secure, 'b12.rooms.test:8029') && answers(secure, '192.0.2.7:8029') && !answers(secure, 'test'));
});

test('it answers only to its own pages, and those that it is told of', () => {
  const address = new Address({ publicUrl: 'https://class.test', origins: ['https://app.test/'] });
  for (const origin of ['http://127.0.0.1:8029', 'https://class.test', 'https://app.test']) {
    assert.ok(answers(address, '127.0.0.1:8029', origin), origin);
  }
  for (const origin of ['http://127.0.0.1:8030', 'http://class.test', 'https://other.test', 'null', '']) {
    assert.ok(!answers(address, '127.0.0.1:8029', origin), origin);
  }
  assert.ok(!answers(address, 'class.test', 'http://class.test'));
  for (const origin of ['*', 'app.test', 'https://app.test/page']) refused({ origins: [origin] }, /origins expects/);
});

test('a client takes a plain socket only on loopback', () => {
  assert.equal(socketAddress('http://localhost:1/federation'), 'ws://localhost:1/federation');
  assert.equal(socketAddress('https://class.test/federation'), 'wss://class.test/federation');
  for (const url of ['ws://192.0.2.7/federation', 'http://class.test/', 'ws://127.0.0.1.class.test/']) {
    assert.throws(() => socketAddress(url), { code: 'invalidOption', message: /starts with https/ });
  }
});
