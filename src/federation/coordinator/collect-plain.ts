// Collects unmasked contributions. Each goes into the core's running sum as it comes, and is then dropped.

import { invalidMessage } from '../wire.js';
import { choose, type Collected, gather, noQuorum, plural, type Request } from './collection.js';
import type { Answer, Exchange, Member } from './roster.js';
import { andPasses, shortageOf } from './shortage.js';
import type { State } from './state.js';

class PlainCollection {
  private readonly frame: Uint8Array;
  /** The bytes of one contribution. */
  private readonly size: number;
  private readonly waiting: Set<Member>;
  private readonly passed: Set<Member>;
  private readonly asked = new Set<Member>();
  private readonly given = new Set<Member>();
  /** Those who were asked since the last deadline, and so are not asked again before the next. */
  private readonly tried = new Set<Member>();
  private draws = 0;
  private isOpen = true;

  constructor(
    private readonly state: State,
    private readonly request: Request,
    { id, waiting, passed }: Exchange,
  ) {
    const { shape, trim } = request;
    this.frame = request.frame(id);
    this.size = 8 + 8 * shape.sums + 4 * shape.update;
    this.waiting = waiting;
    this.passed = passed;
    state.core.call('beginSum', { ...shape, maxExamples: state.task.maxExamples, trim });
  }

  take(member: Member, { type, payload }: Answer): void {
    const { request, asked, given } = this;
    if (type !== 'contribution' || !asked.has(member))
      throw invalidMessage(`no "${type}" was asked of this participant`);
    if (request.check && payload.length === this.size) {
      request.check(new Float64Array(new Uint8Array(payload.subarray(8, 8 + 8 * request.shape.sums)).buffer));
    }
    if (!this.isOpen) throw invalidMessage('a contribution came too late');
    if (given.has(member)) throw invalidMessage('a contribution was repeated');
    this.state.core.call('addToSum', payload);
    given.add(member);
  }

  greet(member: Member): void {
    const owes = this.asked.has(member) && !this.given.has(member);
    if (owes && this.request.candidates().includes(member)) this.ask(member);
  }

  async run(): Promise<Collected> {
    try {
      while (!(await this.untilDeadline())) {
        for (const member of this.waiting) member.stalled = true;
        if (this.isComplete()) break;
        if (this.request.once)
          throw noQuorum(this.request, `only ${this.given.size} answered in ${this.state.deadline} s`);
        this.tried.clear();
      }
    } finally {
      this.isOpen = false;
    }
    return { ...this.state.core.call('finishSum'), chosen: this.asked.size, members: [...this.given] };
  }

  /** Asks members and waits for them. Resolves with false if the deadline comes first. */
  private async untilDeadline(): Promise<boolean> {
    const { state, request, passed } = this;
    const { title, quorum, count, signal } = request;
    const due = performance.now() + 1000 * state.deadline;
    const isStuck = (): boolean => this.waiting.size === 0 && this.isShort() && this.spare().length === 0;
    const givesUp = request.once || state.options.simulated === true;
    while (!this.isComplete()) {
      if (this.isShort()) {
        const want = { count: count - this.expected(), quorum: quorum - this.expected() };
        for (const member of choose(state, this.spare(), want, this.draws++)) this.ask(member);
      }
      if (givesUp && isStuck()) throw noQuorum(request, `only ${this.given.size} answered${andPasses(passed)}`);
      const [wasShort, said] = [this.isShort(), shortageOf(state, request, passed)];
      if (wasShort) state.announceShortage(said);
      else state.announce(request.phase, `${title}, with ${plural(this.asked.size, 'participant')}.`);

      const canAct = (): boolean => wasShort && (this.spare().length > 0 || (givesUp && isStuck()));
      const hasOtherCause = (): boolean => wasShort && shortageOf(state, request, passed).message !== said.message;
      const hasNews = (): boolean => this.isComplete() || this.isShort() !== wasShort || hasOtherCause() || canAct();
      if (!(await state.until(hasNews, signal, (due - performance.now()) / 1000))) return false;
    }
    return true;
  }

  private ask(member: Member): void {
    this.asked.add(member);
    this.tried.add(member);
    this.state.roster.ask(member, this.frame, this.size);
  }

  /** The contributions that have come, and those that are likely to. */
  private expected(): number {
    return this.given.size + [...this.waiting].filter((member) => !member.stalled && !this.given.has(member)).length;
  }

  private isShort(): boolean {
    return this.expected() < this.request.quorum;
  }

  private isComplete(): boolean {
    return this.given.size >= this.request.quorum && this.expected() === this.given.size;
  }

  private spare(): Member[] {
    const { tried, given, waiting } = this;
    return this.request
      .candidates()
      .filter((member) => !tried.has(member) && !given.has(member) && !waiting.has(member));
  }
}

/** Short of a quorum, it stays open and asks others, so that no finished work is thrown away. */
export async function collectPlain(state: State, request: Request): Promise<Collected> {
  await gather(state, request);
  let collection: PlainCollection;
  return state.exchange(
    { take: (member, answer) => collection.take(member, answer), greet: (member) => collection.greet(member) },
    (exchange) => (collection = new PlainCollection(state, request, exchange)).run(),
  );
}
