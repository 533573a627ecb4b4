// The two languages. What reads a message or formats a number is drawn again when the language changes.

import { signal } from '@preact/signals';

import { recall, remember } from './preferences.js';

export type Language = 'en' | 'zh';

export const language = signal<Language>(
  recall<Language>('language', ['en', 'zh']) ?? (navigator.language.startsWith('zh') ? 'zh' : 'en'),
);

export function chooseLanguage(choice: Language): void {
  language.value = choice;
  remember('language', choice);
}

export const locale = (): string => (language.value === 'zh' ? 'zh-CN' : 'en');

/** A text in each language, to be stored. */
export type Phrase = Record<Language, string>;

let imposed: Language | undefined;

/** What `text` gives when its messages are in each language. */
export function inBothLanguages(text: () => string): Phrase {
  const say = (choice: Language): string => {
    imposed = choice;
    try {
      return text();
    } finally {
      imposed = undefined;
    }
  };
  return { en: say('en'), zh: say('zh') };
}

/** One object whose members are those of the current language. The compiler checks that `zh` has all of `en`. */
export function messages<T extends object>(texts: { en: T; zh: NoInfer<T> }): Readonly<T> {
  const current = {} as T;
  for (const key of Object.keys(texts.en) as (keyof T)[]) {
    Object.defineProperty(current, key, { enumerable: true, get: () => texts[imposed ?? language.value][key] });
  }
  return current;
}

const MISSING = '–';
const formats = new Map<string, Intl.NumberFormat>();

function format(value: number | null | undefined, options: Intl.NumberFormatOptions): string {
  if (typeof value !== 'number' || Number.isNaN(value)) return MISSING;
  const key = locale() + JSON.stringify(options);
  const found = formats.get(key) ?? new Intl.NumberFormat(locale(), { signDisplay: 'negative', ...options });
  formats.set(key, found);
  return found.format(value);
}

const fixed = (decimals: number) => ({ minimumFractionDigits: decimals, maximumFractionDigits: decimals });

/** With that many decimals, or else to three significant digits, keeping every digit before the point. */
export function formatNumber(value: number | null | undefined, decimals?: number): string {
  if (decimals !== undefined) return format(value, fixed(decimals));
  const size = Math.abs(value ?? 0);
  if (size >= 1e12 || (size > 0 && size < 1e-5)) {
    return format(value, { notation: 'scientific', maximumSignificantDigits: 3 });
  }
  return format(value, size >= 100 ? fixed(0) : { maximumSignificantDigits: 3 });
}

/** 0.973 is "97.3%". */
export const formatPercent = (fraction: number | null | undefined, decimals = 1): string =>
  format(fraction, { style: 'percent', ...fixed(decimals) });

const units = messages({ en: { s: 's', min: 'min', h: 'h' }, zh: { s: '秒', min: '分', h: '小时' } });

export function formatDuration(seconds: number | null | undefined): string {
  if (typeof seconds !== 'number' || !Number.isFinite(seconds)) return MISSING;
  const whole = Math.round(seconds);
  if (whole < 60) return `${formatNumber(seconds, whole < 10 ? 1 : 0)} ${units.s}`;
  const minutes = Math.floor(whole / 60);
  if (minutes < 60) return `${minutes} ${units.min} ${whole % 60} ${units.s}`;
  return `${Math.floor(minutes / 60)} ${units.h} ${minutes % 60} ${units.min}`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${formatNumber(bytes / 1000 ** power)} ${['B', 'kB', 'MB', 'GB'][power]}`;
}
