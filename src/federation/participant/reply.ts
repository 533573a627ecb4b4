// How a contribution leaves the device. The agreed task decides whether it is masked: no message can ask otherwise.

import type { ReconnectingChannel } from '../reconnecting.js';
import { type SecureContribution, SecureMember, type SecureShape } from '../secure/index.js';
import type { CheckedTask } from '../types.js';
import { secureContext } from '../wire.js';

export interface Question {
  shape: SecureShape;
  contribute: () => Promise<SecureContribution>;
  /** Called once the contribution has been sent, plain or masked. */
  onSent?: () => void;
}

/** The answer to one request. It goes out on the connection that the request came on, or not at all. */
export class Reply {
  private readonly channel: ReconnectingChannel['channel'];
  private readonly member: Promise<SecureMember> | undefined;
  private hasContributed = false;

  constructor(
    private readonly line: ReconnectingChannel,
    readonly id: string,
    private readonly question: Promise<Question>,
    { task, federation, member }: { task: CheckedTask; federation: string; member: number },
  ) {
    this.channel = line.channel;
    if (!task.secure) return;
    this.member = question.then(({ shape, contribute }) => {
      const noted = async (): Promise<SecureContribution> => {
        const contribution = await contribute();
        this.hasContributed = true;
        return contribution;
      };
      return new SecureMember({
        context: secureContext(federation, id),
        member,
        shape,
        minimum: task.quorum,
        contribute: noted,
      });
    });
  }

  /** Sends a plain contribution. A masked one waits for `answer`. */
  async begin(): Promise<void> {
    if (this.member) return void (await this.member);
    const { contribute, onSent } = await this.question;
    const { weight, sums, update = new Float32Array() } = await contribute();
    if (this.send({ type: 'contribution', id: this.id }, Float64Array.of(weight), sums, update)) onSent?.();
  }

  /** Answers one stage of a secure sum. */
  async answer(message: Uint8Array): Promise<void> {
    if (!this.member) return;
    const answer = await (await this.member).answer(message);
    const isContribution = this.hasContributed;
    this.hasContributed = false;
    if (this.send({ type: 'secure', id: this.id }, answer) && isContribution) (await this.question).onSent?.();
  }

  /** Says that nothing will come, and not why, since the reason may be about the data. */
  pass(spent: boolean): void {
    this.send({ type: 'pass', id: this.id, spent });
  }

  private send(...message: Parameters<ReconnectingChannel['send']>): boolean {
    if (this.line.channel !== this.channel) return false;
    this.line.send(...message);
    return true;
  }
}
