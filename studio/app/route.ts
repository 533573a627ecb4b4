// Which screen the address names: #/ is home, #/playground?… the playground, and #/KIND/ID a saved project.

import { signal } from '@preact/signals';

import { STORED_KINDS, type StoredKind } from './project.js';

export type Route = { screen: 'home' } | { screen: 'playground' } | { screen: 'project'; kind: StoredKind; id: string };

function parse(): Route {
  const [, first, id] = location.hash.split('?')[0].split('/');
  if (first === 'playground') return { screen: first };
  const kind = STORED_KINDS.find((known) => known === first);
  return kind && id ? { screen: 'project', kind, id } : { screen: 'home' };
}

export const route = signal(parse());
addEventListener('hashchange', () => (route.value = parse()));

export const addressOf = ({ kind, id }: { kind: StoredKind; id: string }): string => `#/${kind}/${id}`;
