// Runs in a participant's page before the studio does. It tells the test what the page and its worker hand each other,
// which is what must not be found on the wire, and it can hold an update back, as a slow network would.

/** The page needs a binding named `report`. It holds its update from round `heldFrom` on, or after `holdNext()`, until `release()`. */
export function spy({ heldFrom = Infinity }) {
  const { report, Worker, WebSocket } = globalThis;
  let round;
  let held = [];

  function* within(value) {
    if (typeof value !== 'object' || value === null) return;
    yield value;
    if (!ArrayBuffer.isView(value)) for (const part of Object.values(value)) yield* within(part);
  }

  globalThis.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      this.addEventListener('message', ({ data }) => {
        const weights = [...within(data)].find((part) => part['dense1.weight']?.data);
        if (!weights || !round) return;
        const names = Object.keys(weights).sort();
        report({ trained: names.flatMap((name) => [...weights[name].data]), ...round });
      });
    }

    postMessage(message, ...rest) {
      const inputs = [...within(message)].find((part) => part.x?.data instanceof Float32Array);
      if (inputs) report({ inputs: [...inputs.x.data] });
      super.postMessage(message, ...rest);
    }
  };

  globalThis.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener('message', ({ data }) => {
        if (data.byteLength === 0) return;
        const end = 8 + new DataView(data).getUint32(4, true);
        const header = JSON.parse(new TextDecoder().decode(data.slice(8, end)));
        if (header.type === 'train') round = { round: header.round, start: [...new Float32Array(data.slice(end))] };
      });
    }

    send(frame) {
      if (!(round?.round >= heldFrom && frame.length >= 4 * round.start.length)) return super.send(frame);
      return held.push(() => this.readyState === this.OPEN && super.send(frame));
    }
  };

  globalThis.isHolding = () => held.length > 0;
  globalThis.holdNext = () => void (heldFrom = 0);
  globalThis.release = () => {
    heldFrom = Infinity;
    for (const send of held) send();
    held = [];
  };
}
