// One attempt, carried between a collector and its members, with dropouts and altered messages.

import { secure } from './load.mjs';

export const CONTEXT = 'test/1/1';
/** The version, the kind, and the context with its length. */
export const HEADER = 3 + CONTEXT.length;
export const STAGES = ['keys', 'shares', 'masked', 'reveal'];
export const SHAPE = { update: 5, sums: 2 };

/** Multiples of 2^-10, so that sums are exact in any order. */
export const contributionOf = (member, shape = SHAPE) => ({
  weight: (member % 1000) + 1,
  update: Float32Array.from({ length: shape.update }, (_, i) => (((member * 7919 + i * 104729) % 4001) - 2000) / 1024),
  sums: Float64Array.from({ length: shape.sums }, (_, i) => (i % 2 ? -1 : 1) * (member + i + 0.25)),
});

export function plainSum(members, shape = SHAPE) {
  const sum = { members, weight: 0, update: new Float64Array(shape.update), sums: new Float64Array(shape.sums) };
  for (const member of members) {
    const { weight, update, sums } = contributionOf(member, shape);
    sum.weight += weight;
    update.forEach((value, i) => (sum.update[i] += weight * value));
    sums.forEach((value, i) => (sum.sums[i] += value));
  }
  return sum;
}

export class Attempt {
  /** By stage and then by member: `{ request, answer }`. */
  transcript = Object.fromEntries(STAGES.map((stage) => [stage, new Map()]));

  constructor({ members = [1, 2, 3, 4, 5], shape = SHAPE, minimum = 3, context = CONTEXT, contribute } = {}) {
    const terms = { context, shape, minimum };
    contribute ??= (member) => contributionOf(member, shape);
    this.collector = new secure.SecureCollector({ ...terms, members });
    this.members = new Map(
      members.map((member) => [
        member,
        new secure.SecureMember({ ...terms, member, contribute: async () => contribute(member) }),
      ]),
    );
    this.step = { send: this.collector.open() };
  }

  request(member) {
    return this.step.send.get(member);
  }

  /**
   * Goes on to the start of the stage `until`, or to the end. `silent` lists by stage those who do not answer, and
   * `alter(stage, member, answer)` may change an answer in place.
   */
  async run({ until, silent = {}, alter } = {}) {
    while (this.step.send && this.collector.stage !== until) {
      const { stage } = this.collector;
      const due = this.collector.waitingFor().filter((member) => !silent[stage]?.includes(member));
      await Promise.all(
        due.map(async (member) => {
          const request = this.request(member);
          const answer = await this.members.get(member).answer(request);
          alter?.(stage, member, answer);
          this.transcript[stage].set(member, { request, answer });
          await this.collector.receive(member, answer);
        }),
      );
      this.step = await this.collector.advance();
    }
    return this.step;
  }
}

export async function attemptAt(until, options) {
  const attempt = new Attempt(options);
  await attempt.run({ until });
  return attempt;
}
