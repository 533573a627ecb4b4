// A member's side of one attempt: four answers, each given once.

import { split } from 'shamir-secret-sharing';

import {
  type Binding,
  digest,
  exportSecret,
  importPublicKey,
  type KeyPair,
  newKeyPair,
  openBox,
  pairKey,
  sealBox,
  selfKey,
} from './keys.js';
import {
  BOX_BYTES,
  type Bytes,
  joinBytes,
  type MessageKind,
  MessageReader,
  PUBLIC_KEY_BYTES,
  refusal,
  sameBytes,
  SECRET_BYTES,
  SHARE_BYTES,
  writeMessage,
} from './messages.js';
import { checkTerms, fewestOf, MAX_SECURE_MEMBERS, type SecureContribution, type Terms, thresholdOf } from './terms.js';
import { MaskedVector } from './vector.js';

export interface MemberOptions extends Terms {
  member: number;
  /** Called once, when the masked input is due. If it rejects then so does `answer`, and the member has dropped out. */
  contribute: () => Promise<SecureContribution>;
}

/** What is due next. Its closure holds the secrets that are still needed, and no others. */
interface Stage {
  kind: MessageKind;
  take: (reader: MessageReader, message: Uint8Array) => Promise<Answer>;
}

interface Answer {
  message: Bytes;
  next?: Stage;
}

interface OwnKeys {
  box: KeyPair;
  mask: KeyPair;
}

/** What a member keeps from dealing its shares until it masks. */
interface Dealt {
  fewest: number;
  selfMask: CryptoKey;
  ownShares: Bytes;
  peers: Map<number, { box: CryptoKey; mask: CryptoKey }>;
}

/** Serves one attempt. Its keys are made for that attempt, and are never stored. */
export class SecureMember {
  private stage: Stage | undefined;

  constructor(private readonly options: MemberOptions) {
    checkTerms(options, [options.member]);
    this.stage = { kind: 'invite', take: (reader) => advertise(options, reader) };
  }

  /**
   * Answers the collector's next message. One that is out of turn is rejected and changes nothing. After any other
   * refusal the member has left the attempt. A refusal is for the participant to read, not for the collector.
   */
  async answer(message: Uint8Array): Promise<Uint8Array> {
    const stage = this.stage;
    if (!stage) throw refusal('a member answers each stage once, and nothing is due from this one');
    const reader = new MessageReader(message, stage.kind, this.options.context);
    // Before anything is awaited, so that two requests that come together cannot both be answered.
    this.stage = undefined;
    const answer = await stage.take(reader, message);
    this.stage = answer.next;
    return answer.message;
  }
}

function requireEnough(count: number, fewest: number, action: string): void {
  if (count < fewest) throw refusal(`a member does not ${action} a sum of ${count}; it takes at least ${fewest}`);
}

async function advertise(options: MemberOptions, reader: MessageReader): Promise<Answer> {
  const { shape, context } = options;
  const [update, sums] = [reader.word(), reader.word()];
  reader.end();
  if (update !== shape.update || sums !== shape.sums) {
    throw refusal(`${update} values and ${sums} sums are asked for, but there are ${shape.update} and ${shape.sums}`);
  }
  const [box, mask] = await Promise.all([newKeyPair({ extractable: false }), newKeyPair({ extractable: true })]);
  return {
    message: writeMessage('keys', context, [box.publicKey.bytes, mask.publicKey.bytes]),
    next: { kind: 'roster', take: (roster, message) => deal(options, { box, mask }, roster, message) },
  };
}

function readRoster(options: MemberOptions, keys: OwnKeys, reader: MessageReader) {
  const roster = reader.members(MAX_SECURE_MEMBERS, () => ({
    box: reader.bytes(PUBLIC_KEY_BYTES),
    mask: reader.bytes(PUBLIC_KEY_BYTES),
  }));
  requireEnough(roster.size, options.minimum, 'join');
  const own = roster.get(options.member);
  if (!own || !sameBytes(own.box, keys.box.publicKey.bytes) || !sameBytes(own.mask, keys.mask.publicKey.bytes)) {
    throw refusal('the roster does not have the keys that this member sent');
  }
  const distinct = new Set([...roster.values()].flatMap(({ box, mask }) => [box.join(), mask.join()]));
  if (distinct.size < 2 * roster.size) throw refusal('the roster has the same key twice');
  return roster;
}

async function deal(
  options: MemberOptions,
  keys: OwnKeys,
  reader: MessageReader,
  message: Uint8Array,
): Promise<Answer> {
  const { member, context } = options;
  const roster = readRoster(options, keys, reader);
  const binding: Binding = { context, salt: await digest(new Uint8Array(message)) };
  const seed = crypto.getRandomValues(new Uint8Array(SECRET_BYTES));
  const share = async (secret: Bytes) => (await split(secret, roster.size, thresholdOf(roster.size))) as Bytes[];
  const [seedShares, keyShares] = [await share(seed), await share(await exportSecret(keys.mask.privateKey))];
  const contents = seedShares.map((seedShare, i) => joinBytes([seedShare, keyShares[i]]));

  const peers: Dealt['peers'] = new Map();
  const boxes = await Promise.all(
    [...roster].map(async ([peer, theirs], i) => {
      if (peer === member) return new Uint8Array();
      const agree = async (use: 'box' | 'pair', { privateKey }: KeyPair, bytes: Bytes) =>
        pairKey(use, binding, { member, privateKey }, { member: peer, publicKey: await importPublicKey(bytes) });
      const [box, mask] = await Promise.all([
        agree('box', keys.box, theirs.box),
        agree('pair', keys.mask, theirs.mask),
      ]);
      peers.set(peer, { box, mask });
      return sealBox(box, member, contents[i]);
    }),
  );
  const commitments = await Promise.all([seed, ...seedShares, ...keyShares].map(digest));
  const dealt: Dealt = {
    fewest: fewestOf(options, roster.size),
    selfMask: await selfKey(binding, member, seed),
    ownShares: contents[[...roster.keys()].indexOf(member)],
    peers,
  };
  return { message: writeMessage('shares', context, [...commitments, ...boxes]), next: maskStage(options, dealt) };
}

const maskStage = (options: MemberOptions, dealt: Dealt): Stage => ({
  kind: 'relay',
  take: async (reader) => {
    const { member, context, shape } = options;
    const boxes = reader.members(dealt.peers.size, () => reader.bytes(BOX_BYTES));
    requireEnough(boxes.size + 1, dealt.fewest, 'add to');
    const held = new Map([[member, dealt.ownShares]]);
    const masks = [{ key: dealt.selfMask, subtract: false }];
    await Promise.all(
      [...boxes].map(async ([dealer, box]) => {
        const keys = dealt.peers.get(dealer);
        if (!keys) throw refusal(`shares came from member ${dealer}, who is not a peer on the roster`);
        masks.push({ key: keys.mask, subtract: member > dealer });
        // The dealer masks with us whether or not its box opens. Zeros stand for the shares, and others may have theirs.
        held.set(dealer, (await openBox(keys.box, dealer, box)) ?? new Uint8Array(2 * SHARE_BYTES));
      }),
    );
    const vector = await MaskedVector.of(shape, await options.contribute());
    await vector.applyMasks(masks);
    return {
      message: writeMessage('masked', context, [vector.bytes()]),
      next: revealStage(options, dealt.fewest, held),
    };
  },
});

/** Gives one share of each dealer: of its seed if its input is in the sum, and otherwise of its mask key. */
const revealStage = ({ member, context }: MemberOptions, fewest: number, held: Map<number, Bytes>): Stage => ({
  kind: 'unmask',
  take: (reader) => {
    const summed = reader.members(held.size, () => true);
    requireEnough(summed.size, fewest, 'unmask');
    if (!summed.has(member)) throw refusal('a member that gave its input does not give a share of its own mask key');
    const stranger = [...summed.keys()].find((other) => !held.has(other));
    if (stranger !== undefined) throw refusal(`the sum is said to hold member ${stranger}, who dealt no shares`);
    const shares = [...held]
      .sort(([a], [b]) => a - b)
      .map(([dealer, both]) => (summed.has(dealer) ? both.subarray(0, SHARE_BYTES) : both.subarray(SHARE_BYTES)));
    return Promise.resolve({ message: writeMessage('reveal', context, shares) });
  },
});
