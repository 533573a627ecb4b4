// Collects unmasked contributions. Each goes into the core's running sum as it comes, and is then dropped.

import { invalidMessage } from '../wire.js';
import { choose, type Collected, gather, noQuorum, plural, type Request } from './collection.js';
import type { Answer, Exchange, Member } from './roster.js';
import type { State } from './state.js';

/** Short of a quorum, it stays open and asks others, so that no finished work is thrown away. */
export async function collectPlain(state: State, request: Request): Promise<Collected> {
  const { roster, core } = state;
  const { shape, quorum, signal } = request;
  const size = 8 + 8 * shape.sums + 4 * shape.update;
  const asked = new Set<Member>();
  const given = new Set<Member>();
  let frame: Uint8Array;

  const ask = (member: Member): void => {
    asked.add(member);
    roster.ask(member, frame, size);
  };
  const take = (member: Member, { type, payload }: Answer): void => {
    if (type !== 'contribution' || !asked.has(member))
      throw invalidMessage(`no "${type}" was asked of this participant`);
    if (given.has(member)) throw invalidMessage('a contribution was repeated');
    if (payload.length === size) {
      request.check?.(new Float64Array(new Uint8Array(payload.subarray(8, 8 + 8 * shape.sums)).buffer));
    }
    core.call('addToSum', {}, [payload]);
    given.add(member);
  };
  const greet = (member: Member): void => {
    if (asked.has(member) && !given.has(member) && request.candidates().includes(member)) ask(member);
  };

  const run = async ({ id, waiting }: Exchange): Promise<Collected> => {
    frame = request.frame(id);
    core.call('beginSum', { ...shape, maxExamples: state.task.maxExamples, trim: request.trim });
    /** Those who were asked since the last deadline, and so are not asked again before the next. */
    let tried = new Set<Member>();
    let due = performance.now() + 1000 * state.deadline;
    const spare = (): Member[] => request.candidates().filter((m) => !tried.has(m) && !given.has(m) && !waiting.has(m));
    const isShort = (): boolean => given.size + [...waiting].filter(({ stalled }) => !stalled).length < quorum;
    const isOver = (): boolean => given.size >= quorum && [...waiting].every(({ stalled }) => stalled);

    for (let attempt = 0; !isOver(); attempt++) {
      if (isShort()) {
        const counted = given.size + [...waiting].filter(({ stalled }) => !stalled).length;
        for (const member of choose(
          state,
          spare(),
          { count: request.count - counted, quorum: quorum - counted },
          attempt,
        )) {
          tried.add(member);
          ask(member);
        }
      }
      const isStuck = (): boolean => waiting.size === 0 && given.size < quorum && spare().length === 0;
      if (isStuck() && (request.once || state.options.simulated))
        throw noQuorum(request, `only ${given.size} answered`);
      if (!isShort()) state.announce(request.phase, `${request.title}, with ${plural(asked.size, 'participant')}.`);
      else state.announce('waiting', `${request.title} is waiting for a quorum of ${quorum}.`);

      const [wasShort, wasStuck] = [isShort(), isStuck()];
      const hasNews = (): boolean =>
        isOver() || isShort() !== wasShort || (wasShort && (spare().length > 0 || isStuck() !== wasStuck));
      if (await state.until(hasNews, signal, (due - performance.now()) / 1000)) continue;
      for (const member of waiting) member.stalled = true;
      if (request.once && !isOver()) throw noQuorum(request, `only ${given.size} answered in ${state.deadline} s`);
      tried = new Set();
      due = performance.now() + 1000 * state.deadline;
    }
    const { value, blobs } = core.call<{ weight: number; divisor: number }>('finishSum');
    const [sums, update] = blobs.map(({ buffer }) => new Float64Array(buffer));
    return { ...value, chosen: asked.size, members: [...given], sums, update };
  };

  await gather(state, request);
  return state.exchange({ take, greet }, run);
}
