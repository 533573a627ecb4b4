// Which screen the address names: #/ is home, #/playground?… the playground, #/KIND/ID a saved project, and
// #/join/TOKEN and #/organise/KEY the two links of a federation.

import { signal } from '@preact/signals';

import { STORED_KINDS, type StoredKind } from './project.js';

export type Route =
  | { screen: 'home' }
  | { screen: 'playground' }
  | { screen: 'join' | 'organise'; secret?: string }
  | { screen: 'project'; kind: StoredKind; id: string };

/** The organiser's screen gets projected, so its key moves out of the address bar, to where a reload still finds it. */
function hiddenKey(given: string | undefined): string | undefined {
  if (given) history.replaceState({ key: given }, '', '#/organise');
  return (history.state as { key?: string } | null)?.key;
}

function parse(): Route {
  const [, first, id] = location.hash.split('?')[0].split('/');
  if (first === 'playground') return { screen: first };
  if (first === 'join') return { screen: first, secret: id };
  if (first === 'organise') return { screen: first, secret: hiddenKey(id) };
  const kind = STORED_KINDS.find((known) => known === first);
  return kind && id ? { screen: 'project', kind, id } : { screen: 'home' };
}

export const route = signal(parse());

let mayLeave: (() => Promise<boolean>) | undefined;
let shown = location.hash;

/** The screen stays until `ask` agrees. Gives the function that ends this. */
export function guardRoute(ask: () => Promise<boolean>): () => void {
  mayLeave = ask;
  return () => void (mayLeave === ask && (mayLeave = undefined));
}

async function follow(): Promise<void> {
  const wanted = location.hash;
  const isAgreed = !mayLeave || wanted === shown || (await mayLeave());
  if (location.hash !== wanted) return;
  if (isAgreed) route.value = parse();
  else history.pushState(null, '', shown);
  shown = location.hash;
}
addEventListener('hashchange', () => void follow());

export const addressOf = ({ kind, id }: { kind: StoredKind; id: string }): string => `#/${kind}/${id}`;
