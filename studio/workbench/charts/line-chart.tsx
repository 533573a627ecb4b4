// Lines on shared axes, drawn by uPlot. The legend gives the values under the pointer.

import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { formatNumber, formatPercent, locale } from '../../base/i18n.js';
import { theme, themeColor } from '../../ui/index.js';

export interface Line {
  label: string;
  /** Ascending. Lines need not share them. */
  x: ArrayLike<number>;
  /** A null or NaN is a gap. */
  y: ArrayLike<number | null>;
  dashed?: boolean;
  /** Dots, with no line between them. */
  points?: boolean;
  /** Dots on the line. */
  marked?: boolean;
}

interface Props {
  series: readonly Line[];
  xLabel?: string;
  yLabel?: string;
  height?: number;
  /** A logarithmic y axis. */
  log?: boolean;
  /** The y values are fractions. */
  percent?: boolean;
  /** The x values are seconds since 1970, shown as UTC. With 'clock' they have no day. */
  time?: boolean | 'clock';
  /** The x values are whole numbers, and so are their ticks. */
  whole?: boolean;
  xRange?: readonly [number, number];
  yRange?: readonly [number, number];
}

const FONT = '12px system-ui, sans-serif';
const COLORS = 6;
const WHOLE_GAPS = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((power) => [power, 2 * power, 5 * power]);

/** One column for each line. An x that a line repeats, as where a ROC curve rises straight up, gets a row each time. */
function align(series: readonly Line[], log: boolean): uPlot.AlignedData {
  const xs: number[] = [];
  const columns = series.map((): (number | null | undefined)[] => []);
  const next = series.map(() => 0);
  for (;;) {
    const x = Math.min(...series.map((line, i) => line.x[next[i]] ?? Infinity));
    if (!Number.isFinite(x)) return [xs, ...columns];
    xs.push(x);
    series.forEach((line, i) => {
      const y = line.x[next[i]] === x ? line.y[next[i]++] : undefined;
      // uPlot joins across undefined, and breaks at null.
      columns[i].push(y === undefined || (y !== null && Number.isFinite(y) && (!log || y > 0)) ? y : null);
    });
  }
}

function optionsOf(latest: { current: Props }, width: number): uPlot.Options {
  const { series, xLabel, yLabel, height = 240, log, percent, time, whole } = latest.current;
  const axis: uPlot.Axis = {
    stroke: themeColor('muted'),
    font: FONT,
    labelFont: FONT,
    labelSize: 18,
    grid: { stroke: themeColor('line'), width: 1 },
    ticks: { show: false },
  };
  const dates = new Intl.DateTimeFormat(locale(), { dateStyle: 'short', timeZone: 'UTC' });
  const clock = new Intl.DateTimeFormat(locale(), { timeStyle: 'medium', timeZone: 'UTC' });
  const showX = (x: number): string => {
    if (!time) return formatNumber(x);
    return [...(time === 'clock' ? [] : [dates]), clock].map((part) => part.format(1000 * x)).join(' ');
  };
  const ticks = new Intl.NumberFormat(locale(), { maximumSignificantDigits: 6, style: 'decimal' });
  const showTick = (y: number | null): string =>
    y === null ? '' : percent ? `${ticks.format(100 * y)}%` : ticks.format(y);
  const yValues = (_: uPlot, splits: number[]): string[] => splits.map(showTick);
  return {
    width,
    height,
    tzDate: (x) => uPlot.tzDate(new Date(1000 * x), 'UTC'),
    padding: [10, 14, 0, 0],
    cursor: { y: false, drag: { x: false, y: false, setScale: false } },
    scales: {
      x: { time: Boolean(time), range: (_, min, max) => [...(latest.current.xRange ?? [min ?? 0, max ?? 1])] },
      y: {
        distr: log ? 3 : 1,
        range: (_, min, max) => {
          if (latest.current.yRange) return [...latest.current.yRange];
          if (log) return min === null ? [0.1, 1] : [min / 1.3, max * 1.3];
          if (min === null) return [0, 1];
          const [low, high] = uPlot.rangeNum(min, max, 0.1, true);
          return [low, percent && max <= 1 ? Math.min(high ?? 1, 1) : high];
        },
      },
    },
    axes: [
      {
        ...axis,
        size: 28,
        label: xLabel,
        space: time ? 80 : 50,
        ...(whole && { incrs: WHOLE_GAPS }),
        values: (_, splits, __, ___, gap) =>
          splits.map((x) =>
            !time ? ticks.format(x) : (gap >= 86_400 && time !== 'clock' ? dates : clock).format(1000 * x),
          ),
      },
      {
        ...axis,
        label: yLabel,
        values: yValues,
        size: (_, values) => 16 + 7 * Math.max(3, ...(values ?? []).map((value) => value.length)),
        ...(log && { splits: logTicks, filter: (_, splits) => splits }),
      },
    ],
    series: [
      { label: xLabel ?? 'x', value: (_, x) => (x === null ? '' : showX(x)) },
      ...series.map(({ label, dashed, points, marked }, i): uPlot.Series => {
        const stroke = themeColor(`series-${(i % COLORS) + 1}`);
        return {
          label,
          stroke,
          width: dashed ? 1.5 : 2,
          dash: dashed || i >= COLORS ? [5, 5] : undefined,
          ...(points && { paths: () => null }),
          points: {
            show: () => !!points || !!marked || latest.current.series[i]?.x.length === 1,
            size: points ? 4 : 6,
            fill: stroke,
          },
          value: (_, y) => (typeof y !== 'number' ? '' : percent ? formatPercent(y) : formatNumber(y)),
        };
      }),
    ],
  };
}

/** The finest round values of which a range has at most seven. */
function logTicks(_: uPlot, __: number, min: number, max: number): number[] {
  const first = Math.floor(Math.log10(min));
  const powers = Array.from({ length: Math.ceil(Math.log10(max)) - first + 1 }, (_, i) => first + i);
  const sets = [[1, 1.5, 2, 3, 4, 6, 8], [1, 2, 5], [1, 3], [1]].map((digits) =>
    powers.flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`))).filter((y) => y >= min && y <= max),
  );
  return sets.find((set) => set.length <= 7) ?? sets[3].filter((_, i, all) => i % Math.ceil(all.length / 7) === 0);
}

export function LineChart(props: Props): JSX.Element {
  const { series, xLabel, yLabel, height = 240, log = false, percent, time } = props;
  const [holder, plot, latest] = [useRef<HTMLDivElement>(null), useRef<uPlot>(null), useRef(props)];
  latest.current = props;
  const lines = series.map(({ label, dashed, points, marked }) => [label, dashed, points, marked]);
  const look = JSON.stringify([lines, xLabel, yLabel, height, log, percent, time, theme.value, locale()]);

  useEffect(() => {
    const element = holder.current;
    if (!element) return;
    const chart = (plot.current = new uPlot(optionsOf(latest, element.clientWidth), align(series, log), element));
    const observer = new ResizeObserver(() => {
      if (element.clientWidth !== chart.width) chart.setSize({ width: element.clientWidth, height });
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      chart.destroy();
    };
  }, [look]);
  useEffect(() => plot.current?.setData(align(series, log)), [series, String(props.xRange), String(props.yRange)]);

  const label = [yLabel, xLabel, ...series.map((line) => line.label)].filter(Boolean).join(', ');
  return <div ref={holder} class="wb-chart" role="img" aria-label={label} style={{ minHeight: `${height + 24}px` }} />;
}
