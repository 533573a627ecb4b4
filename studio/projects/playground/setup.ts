// Everything that decides what the playground does. Equal set-ups train alike, to the bit.

export const SHAPES = ['circle', 'xor', 'spiral', 'moons', 'blobs', 'hills', 'drawn'] as const;
export const FEATURES = ['x', 'y', 'xx', 'yy', 'xy', 'sinx', 'siny'] as const;
export const ACTIVATIONS = ['tanh', 'relu', 'leakyRelu', 'gelu', 'sigmoid', 'none'] as const;
export const STARTS = ['usual', 'zeros', 'negative', 'huge'] as const;
export const OPTIMIZERS = ['adam', 'sgd', 'rmsprop'] as const;
export const PENALTIES = ['none', 'l1', 'l2'] as const;

export type Shape = (typeof SHAPES)[number];
export type Feature = (typeof FEATURES)[number];

/** Both coordinates run from -REACH to REACH. */
export const REACH = 3;
export const MOST = { layers: 8, units: 12, drawn: 800 };

/** `value` is the class, 1 or -1, or for `hills` a height between them. */
export interface Point {
  x: number;
  y: number;
  value: number;
}

export interface Setup {
  shape: Shape;
  count: number;
  /** These three are percentages: the points' scatter, the labels that are drawn by lot, and the points held out. */
  noise: number;
  mislabelled: number;
  heldOut: number;
  drawn: readonly Point[];
  seed: number;
  features: readonly Feature[];
  /** Multiplies every input. */
  scale: number;
  /** The units of each hidden layer. */
  hidden: readonly number[];
  activation: (typeof ACTIVATIONS)[number];
  start: (typeof STARTS)[number];
  optimizer: (typeof OPTIMIZERS)[number];
  rate: number;
  batch: number;
  epochs: number;
  penalty: (typeof PENALTIES)[number];
  strength: number;
  stopEarly: boolean;
  /** The code of the finding whose lesson is open, or nothing. */
  lesson: string;
}

export const FIRST_SETUP: Setup = {
  shape: 'circle',
  count: 300,
  noise: 10,
  mislabelled: 0,
  heldOut: 30,
  drawn: [],
  seed: 1,
  features: ['x', 'y'],
  scale: 1,
  hidden: [6, 4],
  activation: 'tanh',
  start: 'usual',
  optimizer: 'adam',
  rate: 0.01,
  batch: 16,
  epochs: 300,
  penalty: 'none',
  strength: 0.001,
  stopEarly: false,
  lesson: '',
};

export const isRegression = ({ shape }: Setup): boolean => shape === 'hills';
