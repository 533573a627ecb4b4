// What the doctor does on a device. These run in Node and on a page, so they throw plain errors.

import { createModel, defineLayer, loadModel } from '../../../dist/index.js';
import { adam, classifier, curve, dense, examples, largest, regressor, sgd } from './problems.mjs';

function check(condition, what) {
  if (!condition) throw new Error(`expected that ${what}`);
}
const near = (a, b) => Math.abs(a - b) <= 1e-3 * Math.max(Math.abs(a), Math.abs(b));
const normOf = (...tensors) => Math.hypot(...tensors.flatMap(({ data }) => [...data]));

export const scenarios = {
  async 'examine agrees with predict, getGradients and evaluate'(options) {
    const model = await createModel(classifier(dense(9, 'relu'), { type: 'flatten' }), { ...options, seed: 1 });
    const data = examples(50, largest());
    const { examples: count, loss, baselineLoss, layers, findings } = await model.examine(data);
    check(count === 50 && findings.length === 0, 'all examples are looked at, and nothing is wrong');
    check(near(loss, (await model.evaluate(data)).loss), 'the loss is that of evaluate');
    const shares = [0, 1, 2].map((label) => data.y.data.filter((each) => each === label).length / 50);
    check(
      near(baselineLoss, -shares.reduce((sum, p) => sum + p * Math.log(p), 0)),
      "the baseline is the labels' entropy",
    );
    const gradients = await model.getGradients(data);
    for (const { name, activations, gradients: slopes } of layers) {
      const outputs = await model.predict(data.x, { layer: name });
      check(
        near(activations.norm, normOf(outputs)) && near(activations.max, Math.max(...outputs.data)),
        `${name} gives that`,
      );
      check(activations.histogram.reduce((a, b) => a + b) === outputs.data.length, 'the histogram counts every value');
      if (name === 'flatten1') check(slopes === undefined, 'a layer with no weights has no gradients');
      else
        check(
          near(slopes.norm, normOf(gradients[`${name}.weight`], gradients[`${name}.bias`])),
          `${name} has that slope`,
        );
    }
    await model.dispose();
  },

  async 'checkGradients passes sound layers, and names those before a broken one'(options) {
    const data = examples(40, largest());
    const verdicts = async (middle) => {
      const model = await createModel(classifier(dense(5, 'tanh'), middle), { ...options, seed: 1 });
      const { ok, weights } = await model.checkGradients(data);
      await model.dispose();
      return [ok, ...weights.map(({ verdict }) => verdict)].join(' ');
    };
    const sound = await verdicts(defineLayer((x) => x.mul(x)));
    check(sound === 'true ok ok ok ok', `all agree, not ${sound}`);
    const broken = await verdicts(defineLayer((x) => x.mul(x.stopGradient())));
    check(broken === 'false mismatch mismatch ok ok', `the first layer is wrong, not ${broken}`);
  },

  async 'a fit that diverges ends with sound weights'(options) {
    const model = await createModel(regressor(dense(9, 'relu')), { ...options, seed: 1 });
    const data = examples(128, curve);
    const before = await model.evaluate(data);
    const { findings } = await model.fit(data, { optimizer: sgd(1e4), epochs: 50 });
    check(findings.length === 1 && findings[0].code === 'diverged' && findings[0].layer, 'it says where');
    check((await model.evaluate(data)).loss === before.loss, 'the weights are back');
    const { history } = await model.fit(data, { epochs: 10, ...findings[0].advice.options });
    check(history.at(-1).loss < 0.5 * before.loss, 'the advised rate trains');
    await model.dispose();
  },

  async 'a NaN that the loss does not show is found in the weights'(options) {
    // On a GPU the ReLU may drop the root's NaN. The second has a sound loss, and the infinite slope of a root at 0.
    const roots = [defineLayer((x) => x.sqrt().relu()), defineLayer((x) => x.mul(1e-30).square().sqrt().add(x))];
    const data = examples(64, largest());
    for (const [root, more] of [
      [roots[0], { epochs: 3 }],
      [roots[0], { epochs: 3, validation: data, earlyStopping: {} }],
      [roots[1], { batchSize: 64 }],
    ]) {
      const model = await createModel(classifier(dense(5), root), { ...options, seed: 1 });
      const before = JSON.stringify(await model.getWeights());
      const { findings } = await model.fit(data, more);
      check(findings.length === 1 && findings[0].code === 'diverged', 'it is found');
      check(findings[0].evidence.firstBadStep === 1, `it began at step 1, not ${findings[0].evidence.firstBadStep}`);
      check(JSON.stringify(await model.getWeights()) === before, 'the weights are back');
      check(Number.isNaN((await model.learn(examples(2, largest()))).loss), 'learn says that it failed');
      check(JSON.stringify(await model.getWeights()) === before, 'learn is undone');
      await (await loadModel(await model.save(), options)).dispose();
      await model.dispose();
    }
  },

  async 'findLearningRate suggests a rate that trains, and changes nothing'(options) {
    const model = await createModel(classifier(dense(9, 'relu')), { ...options, seed: 1 });
    const data = examples(256, largest());
    await model.fit(data, { optimizer: adam(1e-5) });
    const before = String(await model.save());
    const { rates, losses, suggestion } = await model.findLearningRate(data);
    check(String(await model.save()) === before, 'the model is as it was');
    check(rates[0] === 1e-6 && rates.length === losses.length && losses.every(Number.isFinite), 'the curve is whole');
    const { history } = await model.fit(data, { optimizer: adam(suggestion), epochs: 10 });
    check(history.at(-1).accuracy > 0.9, `${suggestion} trains`);
    await model.dispose();
  },
};
