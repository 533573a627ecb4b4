// Where the server listens, what its links start with, and which names and pages it answers to.

import { X509Certificate } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIP, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { createSecureContext } from 'node:tls';
import { HomegradError } from '../../base/errors.js';
import { isLoopback } from '../loopback.js';
import type { AddressOptions } from './types.js';

const EVERY_ADDRESS = ['0.0.0.0', '[::]'];

const invalid = (message: string, cause?: unknown): HomegradError =>
  new HomegradError('invalidOption', message, { cause });
const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);
const bracketed = (host: string): string => (isIPv6(host) ? `[${host}]` : host);
const unbracketed = (host: string): string => host.replace(/^\[(.*)\]$/, '$1');

/** The name in a Host header. */
export function hostnameOf(header = ''): string {
  return (/^([\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i.test(header) && urlOf(`http://${header}`)?.hostname) || '';
}

function checkPublicUrl(text: string): URL {
  const url = urlOf(text);
  const isSecure = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
  if (url && isSecure && url.href === url.origin + url.pathname) return url;
  throw invalid(`the option publicUrl expects an https address such as https://class.example.org but got "${text}"`);
}

function checkOrigin(text: string): string {
  const url = urlOf(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw invalid(`the option origins expects origins such as https://app.example.org but got "${text}"`);
}

function checkCertificate(pem: { cert: Buffer; key: Buffer }): X509Certificate {
  let certificate: X509Certificate;
  try {
    certificate = new X509Certificate(pem.cert);
    createSecureContext(pem);
  } catch (cause) {
    const expected = 'expected a certificate and its own private key, both as PEM and with no passphrase';
    throw invalid(`${expected}: ${(cause as Error).message}`, cause);
  }
  if (Date.parse(certificate.validTo) > Date.now()) return certificate;
  throw invalid(`the certificate expired on ${certificate.validTo}, so browsers will refuse it; make a new one`);
}

/** The certificate's names that others could use: this machine's addresses first, which need no DNS. */
function sharedNames({ subjectAltName = '' }: X509Certificate): string[] {
  const names = [...subjectAltName.matchAll(/(?:^|, )(?:DNS|IP Address):([\w.:-]+)(?=,|$)/g)]
    .map(([, name]) => hostnameOf(bracketed(name)))
    .filter((name) => name && !isLoopback(name));
  const own = Object.values(networkInterfaces()).flatMap((all = []) => all.map(({ address }) => bracketed(address)));
  return [...names.filter((name) => own.includes(name)), ...names.filter((name) => !isIP(unbracketed(name)))];
}

export class Address {
  /** For `listen`. */
  readonly host: string;
  readonly pem?: { cert: Buffer; key: Buffer };
  private readonly certificate?: X509Certificate;
  private readonly publicUrl?: URL;
  private readonly origins: string[];
  /** The host in links, when there is no public URL. */
  private readonly name: string;

  /** Throws if participants could not use the address safely. */
  constructor({ host = '127.0.0.1', tls, publicUrl, origins = [] }: AddressOptions) {
    const hostname = /:\d+$/.test(bracketed(host)) ? '' : hostnameOf(bracketed(host));
    if (!hostname) throw invalid(`the option host expects a name or an IP address, with no port, but got "${host}"`);
    this.host = unbracketed(hostname);
    this.publicUrl = publicUrl === undefined ? undefined : checkPublicUrl(publicUrl);
    this.origins = [...origins.map(checkOrigin), ...(this.publicUrl ? [this.publicUrl.origin] : [])];
    this.pem = tls && { cert: Buffer.from(tls.cert), key: Buffer.from(tls.key) };
    this.certificate = this.pem && checkCertificate(this.pem);
    if (!isLoopback(hostname) && !tls && this.publicUrl?.protocol !== 'https:') {
      throw invalid(
        `listening on ${host} needs HTTPS: over plain http other devices' browsers have no WebCrypto or WebGPU, and ` +
          'anyone on the network could read the invitation and the updates; give a certificate with the option tls, ' +
          'or the address of an HTTPS proxy with the option publicUrl',
      );
    }
    this.name = this.certificate && !this.publicUrl ? this.certifiedName(this.certificate, hostname) : hostname;
  }

  /** What links start with. It has no slash at its end. */
  base(port: number): string {
    return (this.publicUrl ?? new URL(`${this.scheme}//${this.name}:${port}`)).href.replace(/\/+$/, '');
  }

  /** Why a request is not answered, if it is not. Any other name is another site's, which has pointed it here. */
  objection({ host, origin }: IncomingHttpHeaders): string | undefined {
    const name = hostnameOf(host);
    const isOwn = isLoopback(name) || name === this.publicUrl?.hostname || name === this.name || this.certifies(name);
    if (!isOwn) return 'The coordinator does not answer to this name. Behind a proxy, give it the public URL.';
    // Only a browser sends an origin, and only a browser can be made to connect against its user's will.
    if (origin === undefined || this.origins.includes(origin)) return undefined;
    if ((this.pem ?? isLoopback(name)) && origin === urlOf(`${this.scheme}//${host}`)?.origin) return undefined;
    return 'The coordinator does not answer to pages of this origin. Add it to the origins.';
  }

  private get scheme(): string {
    return this.pem ? 'https:' : 'http:';
  }

  /** Browsers ignore the subject's common name. */
  private certifies(name: string): boolean {
    if (!this.certificate || !name) return false;
    const bare = unbracketed(name);
    return !!(isIP(bare) ? this.certificate.checkIP(bare) : this.certificate.checkHost(name, { subject: 'never' }));
  }

  private certifiedName(certificate: X509Certificate, hostname: string): string {
    const others = isLoopback(hostname) ? ['localhost'] : sharedNames(certificate);
    const name = [hostname, ...others].find((one) => !EVERY_ADDRESS.includes(one) && this.certifies(one));
    if (name) return name;
    const wanted = EVERY_ADDRESS.includes(hostname) ? "this machine's address on the network" : hostname;
    throw invalid(
      `the certificate is for ${certificate.subjectAltName ?? 'no name'}, and not for ${wanted}; make one that is, ` +
        'or say where participants connect with the option host or the option publicUrl',
    );
  }
}
