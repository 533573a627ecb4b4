// The two links of a federation. A secret stands in the fragment, which no request carries.

import { HomegradError } from '../index.js';

export type LinkKind = 'join' | 'organise';

export interface Link {
  /** With no slash at its end. */
  base: string;
  /** The WebSocket's address. */
  socket: string;
  secret: string;
}

export function formatLink(base: string, kind: LinkKind, secret: string): string {
  return `${base.replace(/\/+$/, '')}/#/${kind}/${secret}`;
}

/** No message quotes the link, which holds a secret. */
export function parseLink(link: unknown, kind: LinkKind): Link {
  const name = kind === 'join' ? 'an invitation' : "an organiser's link";
  const refuse = (problem: string): HomegradError =>
    new HomegradError('invalidOption', `expected ${name}, such as https://HOST/#/${kind}/SECRET, but ${problem}`);
  let url: URL;
  try {
    url = new URL(String(link).trim());
  } catch {
    throw refuse('this is not a URL');
  }
  if (url.protocol !== 'http:' && url.protocol !== 'https:') throw refuse('this does not start with http or https');
  const [, found, secret] = /^#\/(join|organise)\/([\w-]{1,128})\/?$/.exec(url.hash) ?? [];
  if (!found) throw refuse('the part from # on is missing or damaged; copy the whole link, and quote it in a shell');
  if (found !== kind) throw refuse(`this is ${kind === 'join' ? "the organiser's own link" : 'an invitation'}`);
  const base = url.origin + url.pathname.replace(/\/(index\.html)?$/, '');
  return { base, socket: `${base.replace(/^http/, 'ws')}/federation`, secret };
}
