// The invitation's QR code, drawn as a terminal would and read by another library.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import jsQR from 'jsqr';

import { qrCode } from './internals.mjs';

const LINK = 'https://class.example.org:8029/#/join/Zk3-9_aQx7LmN0pRsT2uVw';
const [WIDTH, HEIGHT, MARGIN] = [4, 8, 16];
const THEMES = { dark: { ink: 220, paper: 20 }, light: { ink: 30, paper: 250 } };
/** Of xterm's 256 colours, as grey levels. */
const GREYS = { 16: 0, 231: 255 };

function scan(text, theme, inversionAttempts) {
  const lines = text.split('\n').map((line) => {
    const [, ink, paper, cells = line] = /^\p{Cc}\[38;5;(\d+);48;5;(\d+)m(.*)\p{Cc}\[0m$/u.exec(line) ?? [];
    return { cells, ink: GREYS[ink] ?? theme.ink, paper: GREYS[paper] ?? theme.paper };
  });
  const [width, height] = [lines[0].cells.length * WIDTH + 2 * MARGIN, lines.length * HEIGHT + 2 * MARGIN];
  const pixels = Uint8ClampedArray.from({ length: 4 * width * height }, (_, i) => {
    const [x, y] = [((i >> 2) % width) - MARGIN, Math.floor((i >> 2) / width) - MARGIN];
    const line = lines[Math.floor(y / HEIGHT)];
    const cell = line?.cells[Math.floor(x / WIDTH)];
    if (!cell) return theme.paper;
    return (y % HEIGHT < HEIGHT / 2 ? '▀█' : '▄█').includes(cell) ? line.ink : line.paper;
  });
  return jsQR(pixels, width, height, { inversionAttempts })?.data;
}

for (const [name, theme] of Object.entries(THEMES)) {
  test(`on a ${name} terminal it is black on white, and fits in 80 by 24`, () => {
    assert.equal(scan(qrCode(LINK, { colour: true }), theme, 'dontInvert'), LINK);
    const plain = qrCode(LINK, { colour: false });
    assert.equal(scan(plain, theme, 'attemptBoth'), LINK);
    assert.ok(plain.split('\n').length <= 24 && plain.indexOf('\n') <= 80);
  });
}
