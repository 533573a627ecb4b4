// Guesses the encoding of text that is not Unicode. The detector is large, so this loads on demand.

import { detectAll } from 'jschardet';

/** The detector's name for an encoding, what is added to its score, and TextDecoder's label if that differs. */
type Candidate = [name: string, bias?: number, label?: string];

const windows = (...pages: number[]): Candidate[] => pages.map((page) => [`windows-${page}`]);
const HAN: Candidate[] = [['gb18030'], ['big5'], ['cp932', 0, 'shift_jis']];
/** A lone ° or £ shows next to nothing, and then the commonest encoding wins. */
const LATIN: Candidate[] = [['windows-1252', 0.006], ...windows(1250, 1254, 1257)];
const OTHERS: Candidate[] = [...HAN, ['cp949', 0, 'euc-kr'], ['euc-jp'], ...windows(1251, 1253, 1255, 1256)];
/** Zips use the code pages of DOS. In Hangul and Cyrillic, any few bytes score about a tenth by chance. */
const OF_NAMES: Candidate[] = [...HAN, ['cp949', -0.1, 'euc-kr'], ['ibm866', -0.1]];

const labelOf = ([name, , label = name]: Candidate): string => label;
const bytesOf = (letters: string): Uint8Array => Uint8Array.from(letters, (letter) => letter.charCodeAt(0));

/** The distinct matches that are not ASCII, with a character for each byte. The rest would only drown them. */
function evidenceIn(bytes: Uint8Array, pattern: RegExp): string[] {
  const text = Array.from(bytes.subarray(0, 1 << 20), (byte) => String.fromCharCode(byte)).join('');
  return [...new Set(text.match(pattern))].filter((match) => /[\x80-\xff]/.test(match)).slice(0, 500);
}

const wordsIn = (bytes: Uint8Array): string => evidenceIn(bytes, /[@-\xff]+/g).join(' ');

/** Latin words have an accent here and there. In other scripts at least every other byte is high. */
const isLatin = (words: string): boolean =>
  !/[\x80-\xff][@-~]?[\x80-\xff]/.test(words) ||
  words.replace(/[ -~]/g, '').length < 0.45 * words.replaceAll(' ', '').length;

function bestOf(sample: string, candidates: Candidate[]): string {
  const found = detectAll(bytesOf(sample), { detectEncodings: candidates.map(([name]) => name), minimumThreshold: 0 });
  const scoreOf = ([name, bias = 0]: Candidate): number =>
    bias + (found.find(({ encoding }) => encoding?.toLowerCase() === name)?.confidence ?? -1);
  return labelOf(candidates.reduce((best, other) => (scoreOf(other) > scoreOf(best) ? other : best)));
}

/** `known` are names and labels that the text is expected to have. They outweigh the detector, as in a short file. */
export function guessEncoding(text: Uint8Array, known: readonly string[] = []): string {
  const lines = evidenceIn(text, /[^\r\n]+/g).join('\n');
  const telling = known.filter((word) => /[^ -~]/.test(word)).slice(0, 200);
  const countIn = (label: string): number => {
    // Unless it streams, Node decodes Windows-1252 as Latin-1.
    const decoded = new TextDecoder(label).decode(bytesOf(lines), { stream: true });
    return telling.filter((word) => decoded.includes(word)).length;
  };
  const guess = bestOf(lines, isLatin(wordsIn(text)) ? LATIN : [...LATIN, ...OTHERS]);
  return [...LATIN, ...OTHERS]
    .map(labelOf)
    .reduce((best, other) => (countIn(other) > countIn(best) ? other : best), guess);
}

/** Takes a zip's paths, a line each. It gives nothing for Latin letters, which are as the format defines them. */
export function guessNameEncoding(paths: Uint8Array): string | undefined {
  const words = wordsIn(paths);
  return isLatin(words) ? undefined : bestOf(words, OF_NAMES);
}
