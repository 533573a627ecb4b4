// Lines that stay, and under them one that says what is happening now.

import { note, printable } from '../terminal.js';

const [ERASE_LINE, LINE_UP] = ['\r\x1b[2K', '\x1b[A'];
/** In a log, what is happening is told once it has lasted this long. */
const LASTING_MS = 2000;

/** Cuts a line so that it cannot wrap, after which it could not be erased. Any character beyond Latin may be wide. */
function fitted(line: string, columns: number): string {
  let width = 0;
  return Array.from(line)
    .filter((character) => (width += character < '\u1100' ? 1 : 2) < columns)
    .join('');
}

/** All text is shown as text, one line each, since much of it comes from other people. */
export class LiveLog {
  private readonly isLive = process.stderr.isTTY && process.env['TERM'] !== 'dumb';
  private current = '';
  private timer?: NodeJS.Timeout;

  add(line: string): void {
    if (this.isLive) process.stderr.write(ERASE_LINE);
    note(printable(line));
    if (this.isLive) this.draw();
  }

  /** An empty line takes it away. */
  show(line: string): void {
    if (line === this.current) return;
    this.current = line;
    clearTimeout(this.timer);
    if (this.isLive) this.draw();
    else if (line) this.timer = setTimeout(() => this.add(line), LASTING_MS).unref();
  }

  /** The terminal has echoed a line end under the current line. */
  undoEnter(): void {
    if (this.isLive) process.stderr.write(LINE_UP);
  }

  private draw(): void {
    process.stderr.write(ERASE_LINE + fitted(printable(this.current), process.stderr.columns || 80));
  }
}
