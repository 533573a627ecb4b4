// A live chart of loss by epoch: a line for training, and a dot for each measurement on the test set.

import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { onThemeChange, themeColor } from './dom.js';

const TICKS = [-6, -5, -4, -3, -2, -1, 0, 1, 2].flatMap((power) => [1, 3].map((digit) => Number(`${digit}e${power}`)));
const SMALLEST_LOSS = 1e-6; // A logarithmic scale has no zero.

export class LossChart {
  private readonly plot: uPlot;
  private series: [epoch: number[], training: number[], test: (number | null)[]] = [[], [], []];
  private epochs = 1;

  constructor(container: HTMLElement) {
    const color = (name: string) => () => themeColor(name);
    const axis: uPlot.Axis = {
      stroke: color('muted'),
      font: '12px system-ui, sans-serif',
      grid: { stroke: color('line'), width: 1 },
      ticks: { show: false },
    };
    const size = () => ({ width: container.clientWidth, height: container.clientHeight });
    this.plot = new uPlot(
      {
        ...size(),
        padding: [10, 12, 0, 0],
        legend: { show: false },
        cursor: { show: false },
        scales: {
          x: { time: false, range: () => [0, this.epochs] },
          y: {
            distr: 3,
            range: (_, least, most) => [Math.min(0.03, (least || 1) * 0.8), Math.max(3, most * 1.2 || 0)],
          },
        },
        axes: [
          { ...axis, size: 24, label: 'Epoch', labelSize: 16, labelFont: axis.font, incrs: [0.25, 0.5, 1, 2, 5, 10] },
          {
            ...axis,
            size: 42,
            splits: (_, __, least, most) => TICKS.filter((tick) => tick >= least && tick <= most),
            filter: (_, ticks) => ticks,
            values: (_, ticks) => ticks.map(String),
          },
        ],
        series: [
          {},
          { stroke: color('accent'), width: 2, points: { show: false } },
          { paths: () => null, points: { show: true, size: 8, stroke: color('second'), fill: color('second') } },
        ],
      },
      this.series,
      container,
    );
    new ResizeObserver(() => this.plot.setSize(size())).observe(container);
    onThemeChange(() => this.plot.redraw());
  }

  reset(epochs: number): void {
    this.epochs = epochs;
    this.series = [[], [], []];
    this.draw();
  }

  addTraining(epoch: number, loss: number): void {
    const [epochs, training, test] = this.series;
    epochs.push(epoch);
    training.push(Math.max(loss, SMALLEST_LOSS));
    test.push(null);
    this.draw();
  }

  /** Marks the test loss at an epoch that addTraining was given. */
  addTest(epoch: number, loss: number): void {
    const [epochs, , test] = this.series;
    const index = epochs.lastIndexOf(epoch);
    if (index >= 0) test[index] = Math.max(loss, SMALLEST_LOSS);
    this.draw();
  }

  private draw(): void {
    this.plot.setData(this.series);
    if (this.series[0].length === 0) this.plot.setScale('x', { min: 0, max: this.epochs });
  }
}
