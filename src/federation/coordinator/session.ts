// One connection to the coordinator: its greeting, and then a participant's or an organiser's messages.

import { HomegradError } from '../../index.js';
import type { Channel } from '../channel.js';
import { sameSecret } from '../secrets.js';
import { hasCode, messageOf } from '../waiting.js';
import {
  invalidMessage,
  NO_MODEL,
  readToCoordinator,
  type Received,
  type ToCoordinator,
  writeMessage,
} from '../wire.js';
import type { Reports } from './reports.js';
import { type Answer, dismiss, MAX_MEMBERS, type Member, type Refusal, type Seat } from './roster.js';
import type { State } from './state.js';
import type { Peer } from './types.js';

/** Room for any message but an answer. */
const SMALL_FRAME = 2048;

type Message<Type = ToCoordinator['type']> = Received<ToCoordinator, Type>;

/** What an organiser can have done. */
export interface Commands {
  start(): void;
  stop(): void;
  remove(participant: number): void;
  saveModel(): Promise<Uint8Array>;
  shutDown(): void;
}

export class PeerSession implements Peer {
  private role: 'participant' | 'organiser' | undefined;
  private joined: { member: Member; seat: Seat } | undefined;
  private isOver = false;

  constructor(
    private readonly channel: Channel,
    private readonly state: State,
    private readonly reports: Reports,
    private readonly commands: Commands,
  ) {}

  get admitted(): boolean {
    return this.role !== undefined;
  }

  get maxFrame(): number {
    return SMALL_FRAME + (this.joined?.seat.allowance ?? 0);
  }

  /** Whatever goes wrong here is the sender's alone. */
  async receive(frame: Uint8Array): Promise<void> {
    const { joined } = this;
    if (this.isOver || (joined && joined.member.seat !== joined.seat)) return;
    try {
      if (frame.length > this.maxFrame) {
        throw invalidMessage(`a frame has ${frame.length} bytes, and the limit is ${this.maxFrame}`);
      }
      const message = readToCoordinator(frame);
      if (joined) await this.fromMember(joined.member, joined.seat, message);
      else if (!this.role && message.type === 'hello') this.greet(message);
      else if (this.role === 'participant' && message.type === 'join') this.join(message);
      else if (this.role === 'organiser' && message.type === 'command') await this.obey(message);
      else throw invalidMessage(`a "${message.type}" message came out of turn`);
    } catch (error) {
      const message = messageOf(error).slice(0, 1000);
      if (!joined) return this.end(hasCode(error, 'unsupportedVersion') ? 'version' : 'message', message);
      joined.member.refused++;
      joined.member.lastRefusal = message;
      this.channel.send(writeMessage({ type: 'rejected', message }));
    }
    if (this.joined) this.state.changed();
  }

  closed(): void {
    this.isOver = true;
    this.reports.unwatch(this.channel);
    if (!this.joined) return;
    const { member, seat } = this.joined;
    if (member.seat !== seat) return;
    this.state.roster.unseat(member, member.standing === 'present' ? 'away' : member.standing);
    this.state.changed();
  }

  private end(cause: Refusal, message: string): void {
    this.isOver = true;
    dismiss(this.channel, cause, message);
  }

  private greet({ role, secret }: Message<'hello'>): void {
    const { federation, task, invitationToken, organiserKey, stage, driven } = this.state.stored;
    if (!sameSecret(secret, role === 'organiser' ? organiserKey : invitationToken)) {
      return this.end('link', 'this link is not for the federation at this address; ask the organiser for a new one');
    }
    this.role = role;
    if (role === 'participant') {
      const finished = stage === 'finished';
      this.channel.send(writeMessage({ type: 'task', federation, task, finished, ...(driven && { driven }) }));
    } else {
      this.channel.send(writeMessage({ type: 'desk', invitation: invitationToken }));
      this.reports.watch(this.channel);
    }
  }

  private join({ identity, name }: Message<'join'>): void {
    const { state, channel } = this;
    const { roster, model } = state;
    const isFinished = state.phase === 'finished';
    if (state.phase === 'stopped') return this.end('ended', NO_MODEL);
    const member = roster.enrol(identity, name);
    if (!member) return this.end('full', `the federation has its ${MAX_MEMBERS} participants`);
    if (member.standing === 'removed') return this.end('removed', 'the organiser has removed this participant');
    this.joined = { member, seat: roster.seat(member, channel) };
    channel.send(writeMessage({ type: 'welcome', member: member.id }));
    channel.send(this.reports.progress());
    if (!model) return roster.exchange?.greet?.(member);
    channel.send(model.planFrame);
    if (isFinished) channel.send(model.finalFrame());
  }

  private async fromMember(member: Member, seat: Seat, message: Message): Promise<void> {
    const { roster, model, phase } = this.state;
    switch (message.type) {
      case 'ready':
        if (!model || (seat.ready && message.scores === member.scores)) break;
        member.scores = message.scores;
        if (seat.ready) return;
        seat.ready = true;
        return roster.exchange?.greet?.(member);
      case 'done':
        if (phase !== 'finished') break;
        member.served = true;
        return this.part(member, 'done');
      case 'leave':
        member.heldBack = message.units;
        return this.part(member, 'left');
      case 'description':
      case 'contribution':
      case 'secure':
      case 'pass':
        return this.answer(member, message);
      default:
    }
    throw invalidMessage(`a "${message.type}" message came out of turn`);
  }

  private part(member: Member, standing: Member['standing']): void {
    this.state.roster.unseat(member, standing);
    this.channel.close();
    // Before the end, the next round stores it. If this fails, a restart only waits for the member once more.
    if (this.state.hasEnded) this.state.save().catch(() => undefined);
  }

  private async answer(member: Member, answer: Answer): Promise<void> {
    const { exchange } = this.state.roster;
    member.stalled = false;
    if (answer.type === 'pass' && answer.spent && this.state.task.privacy) member.standing = 'spent';
    if (exchange?.id !== answer.id) {
      if (answer.type === 'pass') return;
      throw invalidMessage('an answer came too late, or to a request that was never made');
    }
    // Once it has answered, well or badly, it is not waited for. The stage may have changed by then.
    const { waiting } = exchange;
    try {
      if (answer.type !== 'pass') await exchange.take(member, answer);
      else if (!answer.spent) exchange.passed.add(member);
    } finally {
      waiting.delete(member);
    }
  }

  private async obey({ id, action, participant = 0 }: Message<'command'>): Promise<void> {
    try {
      const file = action === 'model' ? [await this.commands.saveModel()] : [];
      if (action === 'shutDown' && !this.state.hasEnded) {
        throw new HomegradError('busy', 'the federation has not ended; stop it before closing its coordinator');
      }
      if (action !== 'model' && action !== 'shutDown') this.commands[action](participant);
      await this.state.saved();
      this.reports.flush();
      this.channel.send(writeMessage({ type: 'reply', id }, ...file));
      if (action === 'shutDown') this.commands.shutDown();
    } catch (error) {
      const code = error instanceof HomegradError ? error.code : 'internal';
      this.channel.send(writeMessage({ type: 'reply', id, code, message: messageOf(error).slice(0, 1000) }));
    }
  }
}
