// The doctor's findings as text: what it saw, each layer's figures, and the flag that applies its advice.

import type { Distribution, Finding, FindingCode, LayerExamination } from '../index.js';

const BARS = '▁▂▃▄▅▆▇█';
const ABOUT_LAYERS: FindingCode[] = [
  'diverged',
  'constantOutputs',
  'deadUnits',
  'saturatedUnits',
  'vanishingGradients',
];

const brief = (value: number): string => (value === 0 ? '0' : value.toPrecision(2));

function sketch({ histogram }: Distribution): string {
  const tallest = Math.max(...histogram);
  return histogram.map((count) => (count === 0 ? ' ' : BARS[Math.ceil((BARS.length * count) / tallest) - 1])).join('');
}

function rowOf({ name, activations, gradients, dead, saturated }: LayerExamination): string[] {
  const remarks = [
    activations.nonFinite > 0 && `${activations.nonFinite} not finite`,
    dead && `${Math.round(100 * dead)}% dead`,
    saturated && `${Math.round(100 * saturated)}% saturated`,
  ];
  const slope = gradients && (gradients.nonFinite > 0 ? 'not finite' : brief(gradients.norm));
  const [low, high] = [brief(activations.min), brief(activations.max)];
  return [name, low, sketch(activations), high, slope ?? '', remarks.filter(Boolean).join(', ')];
}

function tableOf(layers: LayerExamination[]): string[] {
  const head = ['layer', 'min', 'activations', 'max', 'gradient norm', ''];
  const rows = [head, ...layers.map(rowOf)];
  const widths = head.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}`.trimEnd());
}

export function describeFinding({ code, message, evidence, advice }: Finding): string {
  const layers = ABOUT_LAYERS.includes(code) ? evidence.examination?.layers : undefined;
  const rate = advice.options?.optimizer?.learningRate;
  const lines = [`Doctor (${code}): ${message}`, ...(layers ? tableOf(layers) : [])];
  if (rate !== undefined) lines.push(`  Try --learning-rate ${rate}`);
  return lines.join('\n');
}
