// One model's training, held back so that it can be watched. Every number comes from the library.

import { createModel, type Finding, type FitResult, type Metrics, type Model, type Tensor } from 'homegrad';

import { fitOptionsOf, layerNames, specOf } from './network.js';
import { datasetOf, gridOf, inputsOf, type Points, pointsOf } from './points.js';
import { isRegression, type Point, type Setup } from './setup.js';

/** The grids on which the answer, and each neuron's response, are sampled. */
export const SIDES = { answer: 64, neuron: 32 };

type Weights = Record<string, Tensor>;

/** The network at one moment. */
export interface Frame {
  weights: Weights;
  /** From -1 to 1, for each cell. */
  answer: Float32Array;
  /** `[cells, units]` for each hidden layer. */
  responses: Tensor[];
  train: Metrics;
  test?: Metrics;
}

/** What the network did with one point. */
export interface Trace {
  point: Point;
  target: number;
  /** The inputs, each hidden layer's outputs, and the answer. */
  values: number[][];
  loss: number;
  gradients: Weights;
  before: Weights;
  after: Weights;
  lossAfter: number;
}

export class Run {
  readonly findings: Finding[] = [];
  readonly history: FitResult['history'] = [];
  readonly stepsPerEpoch: number;
  finished = false;
  private readonly fitting: Promise<unknown>;
  private readonly grids: { answer: Tensor; neuron: Tensor };
  private steps = 0;
  private traces = 0;

  static async open(setup: Setup): Promise<Run> {
    // So small a network is fastest on one thread, and is looked at after every few steps.
    const model = await createModel(specOf(setup), { backend: 'wasm', threads: 1, tune: false, seed: setup.seed });
    await model.pause();
    return new Run(setup, pointsOf(setup), model);
  }

  private constructor(
    readonly setup: Setup,
    readonly points: Points,
    readonly model: Model,
  ) {
    this.stepsPerEpoch = Math.ceil(points.train.length / setup.batch);
    this.grids = { answer: inputsOf(gridOf(SIDES.answer), setup), neuron: inputsOf(gridOf(SIDES.neuron), setup) };
    this.fitting = model
      .fit(datasetOf(points.train, setup), {
        ...fitOptionsOf(setup),
        validation: points.test.length > 0 ? datasetOf(points.test, setup) : undefined,
        onEpoch: (epoch) => void this.history.push(epoch),
        onFinding: (finding) => void this.findings.push(finding),
      })
      .finally(() => (this.finished = true));
    // `advance` reports a failure, and a run that is closed early has none to report.
    this.fitting.catch(() => undefined);
  }

  async advance(steps: number): Promise<void> {
    const reports = await Promise.all(Array.from({ length: steps }, () => this.model.step()));
    this.steps += steps;
    if (reports.includes(undefined) || this.steps >= this.stepsPerEpoch * this.setup.epochs) await this.fitting;
  }

  async look(): Promise<Frame> {
    const { model, setup, points, grids } = this;
    const hidden = layerNames(setup).slice(0, -1);
    const [weights, { data }, responses, train, test] = await Promise.all([
      model.getWeights(),
      model.predict(grids.answer),
      Promise.all(hidden.map((layer) => model.predict(grids.neuron, { layer }))),
      model.evaluate(datasetOf(points.train, setup)),
      points.test.length > 0 ? model.evaluate(datasetOf(points.test, setup)) : undefined,
    ]);
    const answer = Float32Array.from(data, (value) => (isRegression(setup) ? value : 2 * value - 1));
    return { weights, answer, responses, train, test };
  }

  /** Learns from the next training point alone, so that the gradients shown are those that move the weights. */
  async trace(): Promise<Trace> {
    const { model, setup, points } = this;
    const point = points.train[this.traces++ % points.train.length];
    const example = datasetOf([point], setup);
    const hidden = layerNames(setup).slice(0, -1);
    const outputs = await Promise.all([
      ...hidden.map((layer) => model.predict(example.x, { layer })),
      model.predict(example.x),
    ]);
    const [{ loss }, gradients, before] = await Promise.all([
      model.evaluate(example),
      model.getGradients(example),
      model.getWeights(),
    ]);
    await model.learn(example, { gentle: false });
    const [after, { loss: lossAfter }] = await Promise.all([model.getWeights(), model.evaluate(example)]);
    const values = [example.x, ...outputs].map(({ data }) => [...data]);
    return { point, target: example.y.data[0], values, loss, gradients, before, after, lossAfter };
  }
}
