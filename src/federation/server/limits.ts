// What the server allows. Nothing is counted by address, since a whole school may come from one.

const [KIB, MIB] = [2 ** 10, 2 ** 20];

export const LIMITS = {
  /** TCP connections. A browser opens up to six for the studio's files. */
  connections: 8192,
  /** WebSockets, with or without a token. */
  sockets: 2048,
  /** For the TLS handshake, for a request's headers, and for a socket to show its token. */
  admissionMs: 10_000,
  /** All that a socket may send before it is admitted. */
  admissionBytes: 16 * KIB,
  /** An HTTP response that nobody reads is dropped after this. */
  idleMs: 60_000,
  /** A sender is slowed to this rate once it has used up its burst, and dropped when it is a whole burst over. */
  framesPerSecond: 100,
  frameBurst: 400,
  /** The time between two pings. Silence is counted in beats, so that a coordinator that was asleep blames nobody. */
  beatMs: 10_000,
  silentBeats: 5,
  /** A larger frame is read only in its turn. */
  smallFrame: 16 * KIB,
  /** Turns are given while the frames that they may bring fit in this, and always to `leastTurns`. */
  intakeBytes: 16 * MIB,
  leastTurns: 4,
  /** Whoever sends less in a beat, while others wait for a turn, is dropped. */
  leastBytesPerBeat: 32 * KIB,
  /** What may wait for one reader, beside four of the largest frame that waits. */
  backlogBytes: 4 * MIB,
};

export type Limits = typeof LIMITS;
