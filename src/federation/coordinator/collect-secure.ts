// Carries one attempt at a secure sum: each stage's messages, and its deadline.

import { HomegradError } from '../../index.js';
import { MAX_SECURE_MEMBERS, maxSecureMessage, SecureCollector } from '../secure/index.js';
import { invalidMessage, secureContext, writeMessage } from '../wire.js';
import { choose, type Collected, gather, plural, type Request } from './collection.js';
import type { Answer, Member } from './roster.js';
import { andPasses, shortageOf } from './shortage.js';
import type { State } from './state.js';

/** An attempt that came to no sum. `suspects` dealt bad shares. */
export class FailedAttempt extends HomegradError {
  constructor(
    message: string,
    readonly suspects: Member[] = [],
  ) {
    super('noQuorum', message);
  }
}

/** A member that loses its connection has dropped out of the attempt, even if it returns. */
export async function collectSecure(state: State, request: Request, attempt: number): Promise<Collected> {
  const { roster } = state;
  const { shape, quorum, signal } = request;
  const memberOf = (id: number): Member => roster.members[id - 1];
  await gather(state, request);
  const chosen = choose(
    state,
    request.candidates(),
    { count: Math.min(request.count, MAX_SECURE_MEMBERS), quorum },
    attempt,
  );
  const seats = new Map(chosen.map((member) => [member, member.seat]));
  const allowance = maxSecureMessage(shape, chosen.length);
  let collector: SecureCollector;

  const take = async (member: Member, { type, payload }: Answer): Promise<void> => {
    if (type !== 'secure') throw invalidMessage(`a "${type}" came where a masked one is due`);
    await collector.receive(member.id, payload);
  };

  const awaitStage = async (waiting: Set<Member>): Promise<void> => {
    if (await state.until(() => waiting.size === 0, signal, state.deadline)) return;
    for (const member of waiting) member.stalled = true;
    if (request.once) return;
    // Where the slow ones are needed, another attempt would only have them start again.
    const canDoWithout = (): boolean => request.candidates().filter((member) => !waiting.has(member)).length >= quorum;
    if (!canDoWithout()) state.announceShortage(shortageOf(state, request));
    await state.until(() => waiting.size === 0 || canDoWithout(), signal);
  };

  return state.exchange({ take }, async (exchange): Promise<Collected> => {
    const { id } = exchange;
    const context = secureContext(state.stored.federation, id);
    collector = new SecureCollector({ context, members: chosen.map((member) => member.id), shape, minimum: quorum });
    const frame = request.frame(id);
    for (const { seat } of chosen) seat?.channel.send(frame);
    for (let messages = collector.open(); ;) {
      exchange.waiting = new Set();
      for (const [to, message] of messages) {
        const member = memberOf(to);
        if (member.seat === seats.get(member))
          roster.ask(member, writeMessage({ type: 'secure', id }, message), allowance);
      }
      state.announce(request.phase, `${request.title}, with ${plural(messages.size, 'participant')}.`);
      await awaitStage(exchange.waiting);
      const step = await collector.advance();
      if ('failed' in step) {
        const problem = `${request.title} failed: ${step.failed}${andPasses(exchange.passed)}`;
        throw new FailedAttempt(problem, step.suspects.map(memberOf));
      }
      if ('result' in step) {
        const { result } = step;
        const most = result.members.length * (shape.update > 0 ? state.task.maxExamples : 1);
        if (result.weight > most) throw new FailedAttempt(`${request.title} failed: a member claimed too much weight`);
        return { ...result, chosen: chosen.length, members: result.members.map(memberOf), divisor: result.weight };
      }
      messages = step.send;
      if (collector.stage === 'reveal') await request.beforeUnmasking([...messages.keys()].map(memberOf));
    }
  });
}
