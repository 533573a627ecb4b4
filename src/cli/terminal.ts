// Results go to standard output; progress and warnings go to standard error.

import type { Metrics, Progress } from '../index.js';

const BAR_WIDTH = 24;
const EVERY_LINE_UNTIL = 20;
const ERASE_LINE = '\r\x1b[2K';

const isLive = (): boolean => process.stderr.isTTY && process.env['TERM'] !== 'dumb';

/** Writes a line of the result, and waits until a slow reader has taken it. */
export function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(`${text}\n`, () => resolve()));
}

/** Names from users' files may hold control characters, which a terminal would obey. */
export function note(text: string): void {
  process.stderr.write(`${text.replace(/[^\P{Cc}\n]/gu, ' ')}\n`);
}

/** A user's text as one line that a terminal will only show. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, ' ');

/** `dateOrder` is `date-order`. */
export const flagName = (option: string): string => option.replace(/[A-Z]/g, '-$&').toLowerCase();

/** Words a message of the library for the command line: "the option dateOrder" is --date-order. */
export const withFlagNames = (message: string): string =>
  message.replace(/the option (\w+)/g, (_, name: string) => `--${name === 'network' ? 'model' : flagName(name)}`);

/** Runs `work` under a percentage, on a terminal. */
export async function showing<T>(
  activity: string,
  work: (onProgress: (progress: { done: number; total: number }) => void) => Promise<T>,
): Promise<T> {
  const show = (text: string): void => void (isLive() && process.stderr.write(ERASE_LINE + text));
  return work(({ done, total }) => show(`${activity}: ${Math.floor((100 * done) / (total || 1))}%`)).finally(() =>
    show(''),
  );
}

export function warn(text: string): void {
  note(`homegrad: ${text}`);
}

export function count(value: number, noun: string): string {
  return `${value.toLocaleString('en-US')} ${noun}${value === 1 ? '' : 's'}`;
}

export function describeMetrics({ loss, accuracy }: Metrics): string {
  return `loss ${loss.toFixed(4)}${accuracy === undefined ? '' : `, accuracy ${(100 * accuracy).toFixed(2)}%`}`;
}

function clock(seconds: number): string {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

/** Shows a line for each finished epoch, later for every tenth, and on a terminal, a bar that is redrawn under them. */
export class ProgressBar {
  private readonly live = isLive();
  private readonly began = performance.now();

  constructor(private readonly epochs: number) {}

  update(progress: Progress): void {
    if (!this.live) return;
    const done = progress.step / progress.totalSteps;
    const filled = Math.floor(done * BAR_WIDTH);
    const secondsLeft = ((performance.now() - this.began) / 1000) * (1 / done - 1);
    const line = [
      `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${Math.floor(100 * done)}%`,
      `${clock(secondsLeft)} left`,
      `loss ${progress.loss.toFixed(4)}`,
      `${count(Math.round(progress.examplesPerSecond), 'example')}/s`,
    ].join('  ');
    // A line that wraps cannot be erased.
    process.stderr.write(ERASE_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  }

  finishEpoch(metrics: Metrics & { epoch: number }): void {
    // Small data takes hundreds of quick epochs, which would bury the warnings above them.
    if (metrics.epoch > EVERY_LINE_UNTIL && metrics.epoch % 10 !== 0 && metrics.epoch < this.epochs) return;
    this.clear();
    const epoch = String(metrics.epoch).padStart(String(this.epochs).length);
    note(`epoch ${epoch}/${this.epochs}: ${describeMetrics(metrics)}`);
  }

  clear(): void {
    if (this.live) process.stderr.write(ERASE_LINE);
  }
}
