// What a participant's project stores.

import type { Backend } from 'homegrad';
import type { CheckedTask, Invitation, LocalScores } from 'homegrad/federation';

import type { Reading } from '../sheets/state.js';

export type SampleName = 'penguins' | 'weather' | 'digits';

/** The picked files, laid end to end in one of the project's files. */
export interface StoredData {
  storedAs: string;
  files: { path: string; size: number }[];
  read: Reading;
  sample?: SampleName;
  unitsChecked?: boolean;
}

export interface State {
  version: 1;
  token: string;
  /** With it, the coordinator takes a reloaded page for the same participant. */
  identity: string;
  name: string;
  backend: Backend | 'auto';
  data?: StoredData;
  /** A limit that the participant has typed. On joining it goes into the budget, which is its home. */
  epsilon?: number;
  /**
   * What was agreed to, for which stored `data`. Another task under the same link needs another agreement. `epsilon` is
   * the limit at the time, for a browser that does not have the budget.
   */
  consent?: { terms: string; data?: string; budget?: string; epsilon?: number };
  outcome?: 'finished' | 'stopped' | 'left' | 'removed';
  /** As last heard, for when the coordinator is gone. */
  progress?: { round: number; rounds: number; history: LocalScores[]; privacy?: Spent };
  /** Of the model in the file `MODEL`. */
  model?: { round: number; final: boolean };
}

export interface Spent {
  spent: number;
  epsilon: number;
  delta?: number;
}

/** Only a trained model is stored under the first name. Older projects have the second, which may hold first weights. */
export const [MODEL, UNCHECKED_MODEL] = ['trained-model', 'shared-model'];

export const filesOf = ({ data }: State): string[] => [MODEL, UNCHECKED_MODEL, ...(data ? [data.storedAs] : [])];

export const initial: State = { version: 1, token: '', identity: '', name: '', backend: 'auto' };

export const termsOf = ({ federation, task, disclosure }: Invitation): string =>
  JSON.stringify([federation, task, disclosure.map(({ code, summed, noisy }) => [code, summed, noisy])]);

export const isSameTask = (terms: string, { federation, task }: Invitation): boolean =>
  JSON.stringify((JSON.parse(terms) as unknown[]).slice(0, 2)) === JSON.stringify([federation, task]);

export const taskOf = (terms: string): CheckedTask => (JSON.parse(terms) as [string, CheckedTask])[1];

/** The coordinator is whoever serves this page. The policy lets it reach no other. */
export const linkOf = (kind: 'join' | 'organise', secret: string): string =>
  `${location.origin}${location.pathname}#/${kind}/${secret}`;

export async function digestOf(bytes: BufferSource): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
