// Who has joined, who is connected, and what each is being asked.

import type { Channel } from '../channel.js';
import type { ParticipantSummary } from '../types.js';
import { type FromCoordinator, type Received, type ToCoordinator, writeMessage } from '../wire.js';
import type { StoredMember } from './stored.js';

export const MAX_MEMBERS = 10_000;

/** One connection of a member. */
export interface Seat {
  channel: Channel;
  /** The largest payload that it has been asked for. It never shrinks, since an answer may come late. */
  allowance: number;
  /** Whether it has adopted the plan. */
  ready: boolean;
}

export interface Member extends StoredMember {
  seat?: Seat;
  /** It missed a deadline, and has not been heard from since. */
  stalled: boolean;
  /** Under secure aggregation, whether it has enough held-out rows to add to a score. */
  scores?: boolean;
  refused: number;
  lastRefusal?: string;
}

export type Answer = Received<ToCoordinator, 'description' | 'contribution' | 'secure' | 'pass'>;
export type Refusal = Extract<FromCoordinator, { type: 'refused' }>['cause'];

/** A question that is open. There is one at a time. */
export interface Exchange {
  id: string;
  /** Those whose answers are awaited. A member is taken out when it passes, is refused or goes. */
  waiting: Set<Member>;
  /** Those who had nothing to give, and not for want of a budget. */
  passed: Set<Member>;
  /** Throws, and changes nothing, if the answer is refused. */
  take(member: Member, answer: Answer): void | Promise<void>;
  /** Called when a member has come or come back, and could answer. */
  greet?(member: Member): void;
}

export function dismiss(channel: Channel, cause: Refusal, message: string): void {
  channel.send(writeMessage({ type: 'refused', cause, message }));
  channel.close();
}

export class Roster {
  /** A member's id is its position, from 1. */
  readonly members: Member[];
  exchange: Exchange | undefined;
  /** Counts comings and goings. */
  moves = 0;
  private readonly byIdentity: Map<string, Member>;

  constructor(stored: readonly StoredMember[]) {
    this.members = stored.map((member) => ({ ...member, stalled: false, refused: 0 }));
    this.byIdentity = new Map(this.members.map((member) => [member.identity, member]));
  }

  /** The member with this identity, who is new if need be. None if the roster is full. */
  enrol(identity: string, name: string): Member | undefined {
    const known = this.byIdentity.get(identity);
    if (known || this.members.length >= MAX_MEMBERS) return known;
    const id = this.members.length + 1;
    // A name is printed in terminals, where control characters act.
    const shown = name.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, ' ').trim() || `Participant ${id}`;
    const member: Member = {
      id,
      name: shown,
      identity,
      rounds: 0,
      served: false,
      standing: 'away',
      stalled: false,
      refused: 0,
    };
    this.members.push(member);
    this.byIdentity.set(identity, member);
    return member;
  }

  seat(member: Member, channel: Channel): Seat {
    if (member.seat) dismiss(member.seat.channel, 'replaced', 'this participant has joined again from somewhere else');
    member.heldBack = undefined;
    this.unseat(member, 'present');
    return (member.seat = { channel, allowance: 0, ready: false });
  }

  unseat(member: Member, standing: Member['standing']): void {
    Object.assign(member, { seat: undefined, stalled: false, standing });
    this.exchange?.waiting.delete(member);
    this.moves++;
  }

  connected(): Member[] {
    return this.members.filter(({ seat }) => seat);
  }

  /** Sends a request, and awaits an answer with a payload of at most `allowance` bytes. */
  ask(member: Member, frame: Uint8Array, allowance: number): void {
    if (!member.seat) return;
    member.seat.allowance = Math.max(member.seat.allowance, allowance);
    this.exchange?.waiting.add(member);
    member.seat.channel.send(frame);
  }

  broadcast(frame: Uint8Array): void {
    for (const { seat } of this.members) seat?.channel.send(frame);
  }

  stored(): StoredMember[] {
    return this.members.map(({ id, name, identity, rounds, served, standing, heldBack }) => ({
      id,
      name,
      identity,
      rounds,
      served,
      standing,
      heldBack,
    }));
  }

  summaries(hasPlan: boolean): ParticipantSummary[] {
    return this.members.map((member) => {
      const { id, name, served, rounds, refused, lastRefusal } = member;
      const state = this.stateOf(member, hasPlan);
      return { id, name, state, served, rounds, refused, ...(lastRefusal && { lastRefusal }) };
    });
  }

  private stateOf(member: Member, hasPlan: boolean): ParticipantSummary['state'] {
    if (member.served && member.standing !== 'removed') return 'done';
    if (member.heldBack && member.standing === 'left') return 'heldBack';
    if (member.standing !== 'present' && member.standing !== 'away') return member.standing;
    if (!member.seat) return 'offline';
    if (member.stalled) return 'stalled';
    if (this.exchange?.waiting.has(member)) return 'working';
    return hasPlan && !member.seat.ready ? 'preparing' : 'ready';
  }
}
