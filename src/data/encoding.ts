// Guesses the encoding of text that is not Unicode. The detector is large, so this loads on demand.

import { detectAll } from 'jschardet';

/** The detector's name for an encoding, what is added to its score, and TextDecoder's label if that differs. */
type Candidate = [name: string, bias?: number, label?: string];
type Candidates = Record<'latin' | 'others', Candidate[]>;

const windows = (...pages: number[]): Candidate[] => pages.map((page) => [`windows-${page}`]);
const HAN: Candidate[] = [['gb18030'], ['big5'], ['cp932', 0, 'shift_jis']];
/** A lone ° or £ shows next to nothing, and then the commonest encoding wins. */
const OF_TEXT: Candidates = {
  latin: [['windows-1252', 0.006], ...windows(1250, 1254, 1257)],
  others: [...HAN, ['cp949', 0, 'euc-kr'], ['euc-jp'], ...windows(1251, 1253, 1255, 1256)],
};
/** Zips use the code pages of DOS. In Hangul and Cyrillic, any few bytes score about a tenth by chance. */
const OF_NAMES: Candidates = {
  latin: [['cp850', 0, '']],
  others: [...HAN, ['cp949', -0.1, 'euc-kr'], ['ibm866', -0.1]],
};
const SAMPLE_BYTES = 1 << 14;

function bestOf(sample: Uint8Array, { latin, others }: Candidates): string {
  // Latin text has an accent here and there, and other scripts fill whole words.
  const high = [...sample.keys()].filter((at) => sample[at] > 127);
  const inRuns = high.filter((at) => [-2, -1, 1, 2].some((step) => sample[at + step] > 127));
  const candidates = 2 * inRuns.length > high.length ? [...latin, ...others] : latin;
  const found = detectAll(sample, { detectEncodings: candidates.map(([name]) => name), minimumThreshold: 0 });
  const scoreOf = ([name, bias = 0]: Candidate): number =>
    bias + (found.find(({ encoding }) => encoding?.toLowerCase() === name)?.confidence ?? -1);
  const [name, , label = name] = candidates.reduce((best, other) => (scoreOf(other) > scoreOf(best) ? other : best));
  return label;
}

/** The distinct stretches between `ends` that are not ASCII, since the rest would only drown them. */
function evidenceIn(bytes: Uint8Array, ends: string): Uint8Array {
  const found = new Map<string, number[]>();
  for (let at = 0, start = 0, size = 0; at <= bytes.length && size < SAMPLE_BYTES; at++) {
    if (at < bytes.length && !ends.includes(String.fromCharCode(bytes[at]))) continue;
    const stretch = bytes.subarray(start, Math.min(at, start + SAMPLE_BYTES));
    start = at + 1;
    if (!stretch.some((byte) => byte > 127) || found.has(stretch.join())) continue;
    found.set(stretch.join(), [...stretch, ends.charCodeAt(0), ends.charCodeAt(0)]);
    size += stretch.length;
  }
  return Uint8Array.from([...found.values()].flat());
}

export const guessEncoding = (text: Uint8Array): string => bestOf(evidenceIn(text, '\n\r'), OF_TEXT);

/** Takes a zip's paths, a line each. It gives an empty label for Latin letters, which are as the format defines. */
export const guessNameEncoding = (paths: Uint8Array): string => bestOf(evidenceIn(paths, ' \n/.'), OF_NAMES);
