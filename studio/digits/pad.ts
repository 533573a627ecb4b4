// The drawing area, for a mouse, a pen or a finger.

import { context2d, onThemeChange, themeColor } from '../ui/dom.js';
import { type Point, type Stroke, trace } from './strokes.js';

export class Pad {
  private strokes: Stroke[] = [];
  /** The pointer that is drawing. A second finger is ignored. */
  private pointer?: number;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    onDraw: (strokes: Stroke[]) => void,
  ) {
    const extend = (event: PointerEvent): void => {
      if (event.pointerId !== this.pointer) return;
      this.strokes.at(-1)?.push(this.pointOf(event));
      this.draw();
      onDraw(this.strokes);
    };
    canvas.addEventListener('pointerdown', (event) => {
      if (event.button !== 0 || this.pointer !== undefined) return;
      this.pointer = event.pointerId;
      canvas.setPointerCapture(event.pointerId);
      this.strokes.push([]);
      extend(event);
    });
    canvas.addEventListener('pointermove', extend);
    canvas.addEventListener('lostpointercapture', () => (this.pointer = undefined));
    onThemeChange(() => this.draw());
  }

  clear(): void {
    this.strokes = [];
    this.pointer = undefined;
    this.draw();
  }

  private pointOf({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const within = (fraction: number): number => Math.min(Math.max(fraction, 0), 1);
    return {
      x: within((clientX - left) / width) * this.canvas.width,
      y: within((clientY - top) / height) * this.canvas.height,
    };
  }

  private draw(): void {
    const context = context2d(this.canvas);
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    context.strokeStyle = themeColor('text');
    trace(context, this.strokes, this.canvas.width / 18);
  }
}
