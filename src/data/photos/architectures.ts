// The pretrained networks as specs, with each layer named after timm's module, and the small network that needs none.

import { type Activation, defineLayer, type Layer } from '../../index.js';
import type { BackboneName } from './types.js';

/** A network up to its classifier. Fine-tuning starts at one of `blocks`, each of which ends in a named layer. */
export interface Architecture {
  stem: Layer[];
  blocks: Layer[][];
  /** From the last block to the features. */
  tail: Layer[];
}

interface Published {
  /** The commit of the hub's repository that holds these bytes. */
  revision: string;
  bytes: number;
  sha256: string;
  /** A tensor that the other architectures lack, once those before it in the table are ruled out. */
  telltale: string;
  /** The length of its output. */
  features: number;
  build(): Architecture;
}

/** ImageNet's channel means and deviations, which all of these networks were trained with. */
function normalise(): Layer {
  const layer = defineLayer((x, { constant }) =>
    x.sub(constant([0.485, 0.456, 0.406])).div(constant([0.229, 0.224, 0.225])),
  );
  return { ...layer, name: 'normalise' };
}

/** A convolution and its batch norm. A few photos give poor statistics, so the norm stays frozen in fine-tuning. */
function convolve(
  [conv, norm]: [string, string],
  filters: number,
  {
    kernel = 1,
    stride = 1,
    groups = 1,
    activation,
  }: { kernel?: number; stride?: number; groups?: number; activation?: Activation },
): Layer[] {
  return [
    { type: 'conv2d', name: conv, filters, kernel, stride, groups, padding: (kernel - 1) / 2, bias: false },
    { type: 'batchNorm', name: norm, trainable: false, ...(activation && { activation }) },
  ];
}

function resNet18(): Architecture {
  const block = (name: string, filters: number, stride: number): Layer[] => [
    {
      type: 'residual',
      name,
      activation: 'relu',
      layers: [
        ...convolve([`${name}.conv1`, `${name}.bn1`], filters, { kernel: 3, stride, activation: 'relu' }),
        ...convolve([`${name}.conv2`, `${name}.bn2`], filters, { kernel: 3 }),
      ],
      shortcut: stride === 1 ? [] : convolve([`${name}.downsample.0`, `${name}.downsample.1`], filters, { stride }),
    },
  ];
  return {
    stem: [
      normalise(),
      ...convolve(['conv1', 'bn1'], 64, { kernel: 7, stride: 2, activation: 'relu' }),
      { type: 'maxPool2d', name: 'maxpool', size: 3, stride: 2, padding: 1 },
    ],
    blocks: [64, 128, 256, 512].flatMap((filters, i) => [
      block(`layer${i + 1}.0`, filters, i === 0 ? 1 : 2),
      block(`layer${i + 1}.1`, filters, 1),
    ]),
    tail: [{ type: 'globalAvgPool', name: 'features' }],
  };
}

/** A row of the tables in "Searching for MobileNetV3". `squeezed` is 0 for a block with no gate. */
type Bottleneck = [
  place: string,
  kernel: number,
  stride: number,
  expanded: number,
  squeezed: number,
  filters: number,
  activation: Activation,
];

const POOL: Layer[] = [{ type: 'globalAvgPool' }, { type: 'reshape', shape: [1, 1, -1] }];

function bottleneck(
  [place, kernel, stride, expanded, squeezed, filters, activation]: Bottleneck,
  channels: number,
): Layer[] {
  const name = `blocks.${place}`;
  const pair = (conv: string, norm: number): [string, string] => [`${name}.${conv}`, `${name}.bn${norm}`];
  const expands = expanded !== channels;
  const gate: Layer[] = [
    ...POOL,
    { type: 'conv2d', name: `${name}.se.conv_reduce`, filters: squeezed, kernel: 1, activation: 'relu' },
    { type: 'conv2d', name: `${name}.se.conv_expand`, filters: expanded, kernel: 1, activation: 'hardSigmoid' },
  ];
  const layers: Layer[] = [
    ...(expands ? convolve(pair('conv_pw', 1), expanded, { activation }) : []),
    ...convolve(pair('conv_dw', expands ? 2 : 1), expanded, { kernel, stride, groups: expanded, activation }),
    ...(squeezed ? [{ type: 'parallel', join: 'product', branches: [[], gate] } satisfies Layer] : []),
    ...convolve(expands ? pair('conv_pwl', 3) : pair('conv_pw', 2), filters, {}),
  ];
  return stride === 1 && filters === channels ? [{ type: 'residual', name, layers }] : layers;
}

function mobileNetV3(rows: Bottleneck[], last: string, channels: number, features: number): Architecture {
  return {
    stem: [normalise(), ...convolve(['conv_stem', 'bn1'], 16, { kernel: 3, stride: 2, activation: 'hardSwish' })],
    blocks: rows.map((row, i) => bottleneck(row, i === 0 ? 16 : rows[i - 1][5])),
    tail: [
      ...convolve([`blocks.${last}.conv`, `blocks.${last}.bn1`], channels, { activation: 'hardSwish' }),
      ...POOL,
      { type: 'conv2d', name: 'conv_head', filters: features, kernel: 1, activation: 'hardSwish' },
      { type: 'flatten', name: 'features' },
    ],
  };
}

const SMALL: Bottleneck[] = [
  ['0.0', 3, 2, 16, 8, 16, 'relu'],
  ['1.0', 3, 2, 72, 0, 24, 'relu'],
  ['1.1', 3, 1, 88, 0, 24, 'relu'],
  ['2.0', 5, 2, 96, 24, 40, 'hardSwish'],
  ['2.1', 5, 1, 240, 64, 40, 'hardSwish'],
  ['2.2', 5, 1, 240, 64, 40, 'hardSwish'],
  ['3.0', 5, 1, 120, 32, 48, 'hardSwish'],
  ['3.1', 5, 1, 144, 40, 48, 'hardSwish'],
  ['4.0', 5, 2, 288, 72, 96, 'hardSwish'],
  ['4.1', 5, 1, 576, 144, 96, 'hardSwish'],
  ['4.2', 5, 1, 576, 144, 96, 'hardSwish'],
];

const LARGE: Bottleneck[] = [
  ['0.0', 3, 1, 16, 0, 16, 'relu'],
  ['1.0', 3, 2, 64, 0, 24, 'relu'],
  ['1.1', 3, 1, 72, 0, 24, 'relu'],
  ['2.0', 5, 2, 72, 24, 40, 'relu'],
  ['2.1', 5, 1, 120, 32, 40, 'relu'],
  ['2.2', 5, 1, 120, 32, 40, 'relu'],
  ['3.0', 3, 2, 240, 0, 80, 'hardSwish'],
  ['3.1', 3, 1, 200, 0, 80, 'hardSwish'],
  ['3.2', 3, 1, 184, 0, 80, 'hardSwish'],
  ['3.3', 3, 1, 184, 0, 80, 'hardSwish'],
  ['4.0', 3, 1, 480, 120, 112, 'hardSwish'],
  ['4.1', 3, 1, 672, 168, 112, 'hardSwish'],
  ['5.0', 5, 2, 672, 168, 160, 'hardSwish'],
  ['5.1', 5, 1, 960, 240, 160, 'hardSwish'],
  ['5.2', 5, 1, 960, 240, 160, 'hardSwish'],
];

export const DEFAULT_BACKBONE: BackboneName = 'timm/mobilenetv3_small_100.lamb_in1k';

export const BACKBONES: Record<BackboneName, Published> = {
  'timm/mobilenetv3_large_100.ra_in1k': {
    revision: '96f46a1c52932f27492dff66c72378eb99b443a7',
    bytes: 22_058_321,
    sha256: 'f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85',
    telltale: 'blocks.6.0.conv.weight',
    features: 1280,
    build: () => mobileNetV3(LARGE, '6.0', 960, 1280),
  },
  'timm/mobilenetv3_small_100.lamb_in1k': {
    revision: '76b303ec28c466e9df37f4745dfb7aef20ab87ae',
    bytes: 10_241_912,
    sha256: '46d2c063b18125884c48937afa4c49e18128869e52e8db96df48bf0a4d7ff697',
    telltale: 'blocks.5.0.conv.weight',
    features: 1024,
    build: () => mobileNetV3(SMALL, '5.0', 576, 1024),
  },
  'timm/resnet18.a1_in1k': {
    revision: '491b427b45c94c7fb0e78b5474cc919aff584bbf',
    bytes: 46_807_446,
    sha256: '80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612',
    telltale: 'layer4.1.conv2.weight',
    features: 512,
    build: resNet18,
  },
};

/** The layers below the top `count` blocks and the layers from there on. With no block, all are below. */
export function cut(name: BackboneName, count: number): { lower: Layer[]; upper: Layer[] } {
  const { stem, blocks, tail } = BACKBONES[name].build();
  if (count === 0) return { lower: [...stem, ...blocks.flat(), ...tail], upper: [] };
  return { lower: [...stem, ...blocks.slice(0, -count).flat()], upper: [...blocks.slice(-count).flat(), ...tail] };
}

/** A linear classifier. The norm gives every backbone's features one scale, so that one rate suits them all. */
export function head(classes: number): Layer[] {
  return [
    { type: 'layerNorm', name: 'head.norm', trainable: false },
    { type: 'dense', name: 'head', units: classes, initializer: 'zeros', l2: 0.003 },
  ];
}

/** It mirrors nothing, since the classes may be "left" and "right". */
export const jitter = (size: number): Layer[] => [
  { type: 'randomShift', max: Math.round(size / 16) },
  { type: 'randomBrightness', max: 0.1 },
];

export function smallCnn(size: number, classes: number): Layer[] {
  const stages = [16, 32, 64, 64].flatMap((filters, i): Layer[] => [
    { type: 'conv2d', filters, kernel: 3, stride: i < 3 ? 2 : 1, padding: 1, bias: false },
    { type: 'batchNorm', activation: 'relu' },
  ]);
  return [
    ...jitter(size),
    ...stages,
    { type: 'globalAvgPool' },
    { type: 'dropout', rate: 0.2 },
    { type: 'dense', name: 'head', units: classes },
  ];
}
