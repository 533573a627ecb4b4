// Plays a recorded attempt to new objects, in Node or in a page. Messages are in base64.

export const decode = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
export const encode = (bytes) => btoa(String.fromCharCode(...bytes));

/** Gives a collector the recorded answers. Gives the requests that it makes, by stage and member, and its sum. */
export async function replayCollector({ SecureCollector }, { terms, members, answers }) {
  const collector = new SecureCollector({ ...terms, members });
  const requests = {};
  let step = { send: collector.open() };
  for (; step.send; step = await collector.advance()) {
    requests[collector.stage] = Object.fromEntries([...step.send].map(([member, bytes]) => [member, encode(bytes)]));
    for (const [member, text] of Object.entries(answers[collector.stage])) {
      await collector.receive(Number(member), decode(text));
    }
  }
  const { result, failed } = step;
  return { requests, sum: failed ?? { ...result, update: [...result.update], sums: [...result.sums] } };
}
