// What a participant's project stores.

import type { Backend } from 'homegrad';
import type { Invitation, LocalScores } from 'homegrad/federation';

import type { Reading } from '../sheets/state.js';

export type SampleName = 'penguins' | 'weather' | 'digits';

/** The picked files, laid end to end in one of the project's files. */
export interface StoredData {
  storedAs: string;
  files: { path: string; size: number }[];
  read: Reading;
  sample?: SampleName;
}

export interface State {
  version: 1;
  token: string;
  /** With it, the coordinator takes a reloaded page for the same participant. */
  identity: string;
  name: string;
  backend: Backend | 'auto';
  data?: StoredData;
  /** The participant's own limit, where it is below the task's. */
  epsilon?: number;
  /** What was agreed to. Another task under the same link needs another agreement. */
  consent?: { terms: string; budget?: string };
  outcome?: 'finished' | 'left' | 'removed';
  /** As last heard, for when the coordinator is gone. */
  progress?: { round: number; rounds: number; history: LocalScores[]; privacy?: { spent: number; epsilon: number } };
}

export const initial: State = { version: 1, token: '', identity: '', name: '', backend: 'auto' };

export const termsOf = ({ federation, task, disclosure }: Invitation): string =>
  JSON.stringify([federation, task, disclosure.map(({ code, summed, noisy }) => [code, summed, noisy])]);

/** The coordinator is whoever serves this page. The policy lets it reach no other. */
export const linkOf = (kind: 'join' | 'organise', secret: string): string =>
  `${location.origin}${location.pathname}#/${kind}/${secret}`;

export async function digestOf(bytes: BufferSource): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
