// A QR code for a terminal.

import { encode } from 'uqr';

/** The margin that ISO/IEC 18004 asks for. */
const QUIET_ZONE = 4;
/** From the 256 colours, since a theme may repaint the first 16. */
const [BLACK_ON_WHITE, RESET] = ['\x1b[38;5;16;48;5;231m', '\x1b[0m'];

/**
 * A character holds two modules, one above the other, which makes them square. With `colour` the code is black on white
 * whatever the theme. Without, dark modules are in the text's colour.
 */
export function qrCode(text: string, { colour }: { colour: boolean }): string {
  const { data } = encode(text, { border: QUIET_ZONE });
  const lines = [];
  for (let row = 0; row < data.length; row += 2) {
    const line = data[row].map((top, column) => ' ▄▀█'[2 * Number(top) + Number(data.at(row + 1)?.[column] ?? false)]);
    lines.push(colour ? BLACK_ON_WHITE + line.join('') + RESET : line.join(''));
  }
  return lines.join('\n');
}
