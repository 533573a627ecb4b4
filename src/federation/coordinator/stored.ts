// The coordinator's file: all that it needs to go on after it has been killed.

import { hex } from '../../base/hex.js';
import { HomegradError } from '../../index.js';
import { floatsOf, type Format, joinBytes, readFrame, writeFrame } from '../frame.js';
import { newSecret } from '../secrets.js';
import type { OddUnits, TrainingPlan, Votes } from '../sites/types.js';
import type { CheckedTask, RoundRecord } from '../types.js';

export interface StoredMember {
  id: number;
  name: string;
  identity: string;
  rounds: number;
  /** It has stored the final model. */
  served: boolean;
  /** It left because its numbers are in other units than the federation's. */
  heldBack?: OddUnits;
  /** `present` was connected when the file was written. */
  standing: 'present' | 'away' | 'spent' | 'left' | 'removed' | 'done';
}

/** The secure sums whose unmasking has begun, whether or not it ended. */
export interface Unmasked {
  /** The members of each sum of statistics. */
  statistics: number[][];
  /** The members of each sum of votes on units. */
  votes?: number[][];
  /** For each sum of updates, a digest of the weights that it was from, and its members. */
  trained: { digest: string; members: number[] }[];
  /** For each sum of scores, a digest of the weights that it was for. */
  scored: string[];
}

export interface Stored {
  federation: string;
  invitationToken: string;
  organiserKey: string;
  task: CheckedTask;
  /** It began under version 1, where a task that did not mention `secure` was plain. */
  plainByDefault?: boolean;
  driven: boolean;
  /** How often it has been opened. Each life has ids of its own, so no answer to an earlier one is taken. */
  life: number;
  stage: 'lobby' | 'running' | 'closing' | 'finished';
  /** Why the rounds ended early, unless the organiser ended them. */
  ending?: string;
  members: StoredMember[];
  votes?: Votes;
  plan?: TrainingPlan;
  history: RoundRecord[];
  unmasked: Unmasked;
  /** The weights, and FedAdam's two moments. Each is empty until there is one. */
  vectors: [Float32Array<ArrayBuffer>, Float32Array<ArrayBuffer>, Float32Array<ArrayBuffer>];
}

const DIGEST_BYTES = 32;

const FORMAT: Format = {
  mark: 'HGC',
  version: 2,
  oldest: 1,
  damaged: (problem) =>
    new HomegradError(
      'invalidFile',
      `the coordinator's file is damaged: ${problem}; restore it, or use another folder`,
    ),
  other: (version) =>
    new HomegradError('unsupportedVersion', `the coordinator's file is of version ${version}; update homegrad`),
};

export async function digestOf(bytes: Uint8Array | Float32Array): Promise<Uint8Array> {
  return new Uint8Array(await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>));
}

export function newStored(task: CheckedTask, driven: boolean): Stored {
  return {
    federation: newSecret(),
    invitationToken: newSecret(),
    organiserKey: newSecret(),
    task,
    driven,
    life: 0,
    stage: 'lobby',
    members: [],
    history: [],
    unmasked: { statistics: [], trained: [], scored: [] },
    vectors: [new Float32Array(), new Float32Array(), new Float32Array()],
  };
}

/** It has read `stored` by the time that it returns. */
export async function writeStored({ vectors, ...rest }: Stored): Promise<Uint8Array> {
  const body = writeFrame(FORMAT, { ...rest, lengths: vectors.map(({ length }) => length) }, vectors);
  return joinBytes([body, await digestOf(body)]);
}

/** It names no members of a sum of updates, so all count. Those who were there at the end were sent the model. */
function fromVersion1(stored: Stored): Stored {
  const { task, stage, members, unmasked } = stored;
  const everyone = members.map(({ id }) => id);
  const trained = (unmasked.trained as unknown as string[]).map((digest) => ({ digest, members: everyone }));
  const wasSent = ({ standing }: StoredMember): boolean =>
    stage === 'finished' && ['present', 'spent', 'done'].includes(standing);
  return {
    ...stored,
    plainByDefault: !task.secure,
    members: members.map((member) => ({ ...member, served: wasSent(member) })),
    unmasked: { ...unmasked, trained },
  };
}

export async function readStored(bytes: Uint8Array): Promise<Stored> {
  const { version, header, payload } = readFrame(FORMAT, bytes);
  if (hex(await digestOf(bytes.subarray(0, -DIGEST_BYTES))) !== hex(bytes.subarray(-DIGEST_BYTES))) {
    throw FORMAT.damaged('its checksum is wrong');
  }
  const { lengths, ...rest } = header as unknown as Stored & { lengths: number[] };
  let offset = 0;
  const vectors = lengths.map((length) => floatsOf(payload.subarray(offset, (offset += 4 * length))));
  const stored = { ...rest, vectors: vectors as Stored['vectors'] };
  return version === 1 ? fromVersion1(stored) : stored;
}
