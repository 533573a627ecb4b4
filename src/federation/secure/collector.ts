// The coordinator's side of one attempt. It relays keys and shares, and keeps one running sum of the masked inputs.

import { type Binding, digest, importPublicKey, type PublicKey } from './keys.js';
import {
  BOX_BYTES,
  type Bytes,
  DIGEST_BYTES,
  maskedBytes,
  MessageReader,
  PUBLIC_KEY_BYTES,
  refusal,
  SHARE_BYTES,
  writeMessage,
} from './messages.js';
import { type Dealer, recoverMasks } from './recovery.js';
import { checkTerms, fewestOf, type SecureSum, type Terms, thresholdOf } from './terms.js';
import { MaskedVector } from './vector.js';

/** The message that members owe. They do their own work, such as training, during `masked`. */
export type SecureStage = 'keys' | 'shares' | 'masked' | 'reveal' | 'done';

export type SecureStep =
  | { send: Map<number, Uint8Array> }
  | { result: SecureSum }
  /** `suspects` dealt shares that did not rebuild their secrets. Another attempt does best to leave them out. */
  | { failed: string; suspects: number[] };

export interface CollectorOptions extends Terms {
  members: readonly number[];
}

const inOrder = <T>(entries: Map<number, T>): Map<number, T> => new Map([...entries].sort(([a], [b]) => a - b));

export class SecureCollector {
  private current: SecureStage = 'keys';
  /** Those who were sent this stage's request, in rising order. */
  private asked: number[];
  private readonly answered = new Set<number>();
  private queue: Promise<unknown> = Promise.resolve();

  private roster = new Map<number, { box: PublicKey; mask: PublicKey }>();
  private readonly keysSeen = new Set<string>();
  private readonly binding: Binding;
  private dealers = new Map<number, Dealer>();
  /** By dealer, and then by holder. */
  private readonly boxes = new Map<number, Map<number, Bytes>>();
  private sum: MaskedVector | undefined;

  constructor(private readonly options: CollectorOptions) {
    checkTerms(options, options.members);
    this.asked = options.members.toSorted((a, b) => a - b);
    this.binding = { context: options.context, salt: new Uint8Array() };
  }

  get stage(): SecureStage {
    return this.current;
  }

  /** The first message for each member. */
  open(): Map<number, Uint8Array> {
    const { context, shape, members } = this.options;
    const invite = writeMessage('invite', context, [shape.update, shape.sums]);
    return new Map(members.map((member) => [member, invite]));
  }

  waitingFor(): number[] {
    return this.asked.filter((member) => !this.answered.has(member));
  }

  /** Takes a member's answer. One that is malformed, stale or repeated is rejected, and changes nothing. */
  receive(member: number, message: Uint8Array): Promise<void> {
    return this.exclusively(async () => {
      const stage = this.current;
      if (stage === 'done') throw refusal('the attempt is over');
      if (!this.asked.includes(member)) throw refusal(`member ${member} is not in this stage of the attempt`);
      const reader = new MessageReader(message, stage, this.options.context);
      if (this.answered.has(member)) throw refusal(`member ${member} has already sent "${stage}"`);
      if (stage === 'keys') await this.takeKeys(member, reader);
      else if (stage === 'shares') this.takeShares(member, reader);
      else if (stage === 'masked') await this.takeMasked(reader);
      else this.takeRevealed(member, reader);
      this.answered.add(member);
    });
  }

  /** Ends the stage, after the answers that were already given to `receive`. The silent have dropped out. */
  advance(): Promise<SecureStep> {
    return this.exclusively(async () => {
      const { current: stage, asked, options, roster } = this;
      if (stage === 'done') throw refusal('the attempt is over');
      const present = asked.filter((member) => this.answered.has(member));
      // Unless a next stage opens, this one was the last.
      this.enter('done', []);
      const fewest = stage === 'reveal' ? thresholdOf(roster.size) : fewestOf(options, roster.size);
      if (present.length < fewest) {
        const count = `${present.length} of ${asked.length} members sent "${stage}"`;
        return { failed: `only ${count}, and secure aggregation needs ${fewest}`, suspects: [] };
      }
      if (stage === 'keys') return this.sendRoster(present);
      if (stage === 'shares') return this.sendBoxes(present);
      if (stage === 'reveal') return this.unmask(asked);
      const request = writeMessage('unmask', options.context, present);
      return this.ask('reveal', present, () => request);
    });
  }

  /** WebCrypto is asynchronous, so calls that overlap are run one after another. */
  private exclusively<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private enter(stage: SecureStage, members: number[]): void {
    this.current = stage;
    this.asked = members;
    this.answered.clear();
  }

  private ask(stage: SecureStage, members: number[], request: (member: number) => Bytes): SecureStep {
    this.enter(stage, members);
    return { send: new Map(members.map((member) => [member, request(member)])) };
  }

  private async takeKeys(member: number, reader: MessageReader): Promise<void> {
    const points = [reader.bytes(PUBLIC_KEY_BYTES), reader.bytes(PUBLIC_KEY_BYTES)];
    reader.end();
    const [box, mask] = await Promise.all(points.map(importPublicKey));
    const names = points.map((point) => point.join());
    if (names[0] === names[1] || names.some((name) => this.keysSeen.has(name))) {
      throw refusal(`member ${member} sent a key that is already in use`);
    }
    for (const name of names) this.keysSeen.add(name);
    this.roster.set(member, { box, mask });
  }

  private async sendRoster(members: number[]): Promise<SecureStep> {
    this.roster = inOrder(this.roster);
    const entries = [...this.roster].flatMap(([member, { box, mask }]) => [member, box.bytes, mask.bytes]);
    const message = writeMessage('roster', this.options.context, entries);
    this.binding.salt = await digest(message);
    return this.ask('shares', members, () => message);
  }

  private takeShares(member: number, reader: MessageReader): void {
    const each = (holders: number[], size: number) => new Map(holders.map((holder) => [holder, reader.bytes(size)]));
    const seedDigest = reader.bytes(DIGEST_BYTES);
    const [seedShareDigests, keyShareDigests] = [each(this.asked, DIGEST_BYTES), each(this.asked, DIGEST_BYTES)];
    const peers = this.asked.filter((holder) => holder !== member);
    const boxes = each(peers, BOX_BYTES);
    reader.end();
    const maskKey = this.roster.get(member)?.mask;
    if (!maskKey) throw refusal(`member ${member} is not on the roster`);
    this.dealers.set(member, { maskKey, seedDigest, seedShareDigests, keyShareDigests, revealed: new Map() });
    this.boxes.set(member, boxes);
  }

  private sendBoxes(members: number[]): SecureStep {
    this.dealers = inOrder(this.dealers);
    const step = this.ask('masked', members, (holder) => {
      const entries = members.flatMap((dealer) => {
        const box = this.boxes.get(dealer)?.get(holder);
        return box ? [dealer, box] : [];
      });
      return writeMessage('relay', this.options.context, entries);
    });
    this.boxes.clear();
    return step;
  }

  private async runningSum(): Promise<MaskedVector> {
    return (this.sum ??= await MaskedVector.zero(this.options.shape));
  }

  private async takeMasked(reader: MessageReader): Promise<void> {
    const input = reader.view(maskedBytes(this.options.shape));
    reader.end();
    (await this.runningSum()).add(input);
  }

  private takeRevealed(holder: number, reader: MessageReader): void {
    const shares = [...this.dealers.values()].map((dealer) => ({ dealer, share: reader.bytes(SHARE_BYTES) }));
    reader.end();
    for (const { dealer, share } of shares) dealer.revealed.set(holder, share);
  }

  private async unmask(members: number[]): Promise<SecureStep> {
    const { binding, dealers } = this;
    const threshold = thresholdOf(this.roster.size);
    const { masks, lost } = await recoverMasks({ binding, threshold, dealers, summed: new Set(members) });
    if (lost.length > 0) {
      const failed = `the shares do not rebuild the secret of member ${lost.join(', ')}`;
      // When every secret is lost, the fault is with some holder, and nothing says which.
      return { failed, suspects: lost.length < dealers.size ? lost : [] };
    }
    const sum = await this.runningSum();
    await sum.applyMasks(masks);
    const result = sum.decode(members);
    return result ? { result } : { failed: "a member's input was not masked or encoded as agreed", suspects: [] };
  }
}
