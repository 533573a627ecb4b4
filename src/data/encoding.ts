// Asks jschardet for the encoding of text that is not Unicode. All that is chosen here is its sample and its candidates.

import { locate } from '../base/core/files.js';
import type * as Detector from './detector.js';

/** The candidates by TextDecoder's labels, which jschardet knows too. The first is taken where nothing shows. */
const CJK = ['gb18030', 'big5', 'shift_jis', 'euc-kr'];
const OF_TEXT = [
  ...[1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257].map((page) => `windows-${page}`),
  ...CJK,
  'euc-jp',
];
/** Zips use the code pages of DOS, and the format itself defines the first. */
const OF_NAMES = ['cp437', ...CJK, 'ibm866'];
/** What jschardet calls the forms of two of them that Windows writes, and TextDecoder reads. */
const SUPERSETS = new Map([
  ['shift_jis', 'cp932'],
  ['euc-kr', 'cp949'],
]);

/**
 * Lone accents and signs fit every code page alike, so text with nothing else has only the first candidate. This finds
 * high bytes side by side, and those that are rare in Western text: š, ł and ı elsewhere, and Shift-JIS' first bytes.
 */
const BEYOND_WESTERN = /[\xa1-\xff]{2}|[\x81-\x90\x9a-\x9f\xdd\xde\xf0\xfd\xfe]|[\xb3\xb9][a-z]|[a-z]{3}[\xb3\xb9]/;

const bytesOf = (letters: string): Uint8Array => Uint8Array.from(letters, (letter) => letter.charCodeAt(0));

/** The distinct words that match, with a character for each byte. Digits and plain words would only drown them. */
function sampleOf(bytes: Uint8Array, pattern: RegExp): string {
  const text = Array.from(bytes.subarray(0, 1 << 20), (byte) => String.fromCharCode(byte)).join('');
  // Spaces between them would speak for Korean.
  return [...new Set(text.match(/[@-\xff]+/g))]
    .filter((word) => pattern.test(word))
    .slice(0, 500)
    .join(',');
}

async function detect(sample: string, labels: string[]): Promise<string> {
  // The library is large, and has nothing to choose among one.
  if (labels.length === 1) return labels[0];
  const url = locate(new URL('./detector.js', import.meta.url));
  const { chardet } = (await import(/* @vite-ignore */ /* webpackIgnore: true */ url)) as typeof Detector;
  const names = labels.map((label) => SUPERSETS.get(label) ?? label);
  const options = { includeEncodings: names, noMatchEncoding: names[0], emptyInputEncoding: names[0] };
  const found = chardet.detect(bytesOf(sample), options).encoding?.toLowerCase();
  return labels[names.findIndex((name) => name === found)];
}

/** `known` are a model's names and labels. The candidates are the encodings that give the most of them. */
export function guessEncoding(text: Uint8Array, known: readonly string[] = []): Promise<string> {
  const sample = sampleOf(text, /[\x80-\xff]/);
  const telling = known.filter((word) => /[^ -~]/.test(word)).slice(0, 200);
  const counts = OF_TEXT.map((label) => {
    // Unless it streams, Node decodes Windows-1252 as Latin-1.
    const decoded = telling.length > 0 ? new TextDecoder(label).decode(text, { stream: true }) : '';
    return telling.filter((word) => decoded.includes(word)).length;
  });
  const labels = OF_TEXT.filter((_, i) => counts[i] === Math.max(...counts));
  return detect(sample, BEYOND_WESTERN.test(sample) ? labels : labels.slice(0, 1));
}

/** Takes a zip's paths, a line each. It gives nothing for the code page that the format defines. */
export async function guessNameEncoding(paths: Uint8Array): Promise<string | undefined> {
  const label = await detect(sampleOf(paths, /[\x80-\xff].*[\x80-\xff]/), OF_NAMES);
  return label === OF_NAMES[0] ? undefined : label;
}
