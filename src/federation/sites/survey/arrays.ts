// A site's arrays: tensors, IDX files and NumPy files.

import type { Surveyed } from '../../../base/core/commands.js';
import { sharedCore } from '../../../base/core/shared.js';
import {
  type ArraysPreprocessing,
  checkInputs,
  encodePart,
  type Part,
  withoutWildAnswers,
} from '../../../data/arrays/encode.js';
import { layoutOf, measureChannels, widthOf } from '../../../data/arrays/scaling.js';
import { sketchOf } from '../../../data/arrays/split.js';
import { checkTargets, findClasses, targetsOf } from '../../../data/arrays/targets.js';
import type { Arrays } from '../../../data/arrays/types.js';
import type { Pipeline } from '../../../data/dataset.js';
import type { DataWarning } from '../../../data/problem.js';
import { hashRows, PARTS, splitExamples } from '../../../data/split.js';
import { HomegradError } from '../../../index.js';
import type { ArraysData } from '../types.js';
import { readSiteArrays } from './read.js';
import { holdingOut, summaryOf, type Survey } from './survey.js';

/** The arrays to hold a share of, and then any that are the site's own test part. */
function pairsOf(core: Pipeline, { train, validation, test }: Arrays, share: number | undefined) {
  const own = [test, validation].find((pair) => pair?.y);
  const apart = own ? [{ x: own.x, y: checkTargets(core, own.y, 'test') }] : [];
  if (own && share === 1) return apart;
  if (!train) throw new HomegradError('invalidData', 'there are no training arrays, such as x and y');
  return [{ x: train.x, y: checkTargets(core, train.y, 'train') }, ...(share === undefined ? apart : [])];
}

export const survey: Survey<ArraysData> = async (task, data, share, options) => {
  const [core, arrays] = [await sharedCore('pipeline'), await readSiteArrays(data, options)];
  // The examples of a test part are numbered on from the others.
  const pairs = pairsOf(core, arrays, share);
  const [{ x, y }] = pairs;
  const hashes: bigint[][] = [];
  for (const pair of pairs) hashes.push([...(await hashRows(pair.x.shape[0], [pair.x.data, pair.y.data], options))]);
  const given = Uint8Array.from(hashes.flatMap((own, i) => own.map(() => PARTS.indexOf(i > 0 ? 'test' : 'none'))));
  const areAlike = pairs.every((pair) => widthOf(pair.x) === widthOf(x));
  const { columns } = areAlike
    ? await sketchOf(
        pairs.map((pair) => pair.x),
        options,
      )
    : {};
  const examples = { count: given.length, hashes: BigUint64Array.from(hashes.flat()), columns, given };
  const split = await splitExamples(examples, holdingOut(task, share, options));

  /** The two parts with these answers, less the examples of other classes. */
  function partsFor(labels: string[] | undefined, outputs: number, subject?: string) {
    const answers = pairs.map((pair) => targetsOf(core, pair.y, { labels, outputs, allowsUnknown: true }));
    const classes = labels && Int32Array.from(answers.flatMap((own) => [...own.data]));
    const { train, test, ...found } = classes
      ? core.call('keepKnownClasses', { labels, classes, train: split.train, test: split.test, subject })
      : { ...split, classNames: undefined, warnings: [] };
    const last = pairs.length - 1;
    const parts: Part[] = [
      { x, y: answers[0], rows: train },
      { x: pairs[last].x, y: answers[last], rows: test.map((row) => row - last * x.shape[0]) },
    ];
    return { ...found, train, test, parts };
  }

  const formOf = ({ shape, data }: Part['x'], agreed?: Surveyed['summary']['description']['shape']) =>
    core.call('formOfExample', { task, shape: shape.slice(1), isBytes: data instanceof Uint8Array, agreed });
  const declared = core.call('answersOfTask', { task });
  const labels =
    declared.labels ??
    findClasses(
      core,
      pairs.map((pair) => pair.y),
      { task: declared.task, areAll: false },
    );
  const form = { ...formOf(x), outputs: labels ? 1 : widthOf(y) };
  const own = partsFor(labels, form.outputs, declared.labels ? undefined : 'the array of answers');
  let summary = summaryOf(own, { classNames: own.classNames, shape: form });
  if (!form.pixels) {
    const layout = await layoutOf({ shape: [1, ...form.shape], data: new Float32Array() });
    const measurer = await measureChannels(x, own.train, layout, options);
    summary = measurer.call('summarizeChannels', { summary, areAnswers: false });
  }
  if (!labels) {
    const measurer = await measureChannels(own.parts[0].y, own.train, { channels: form.outputs, plane: 1 }, options);
    summary = measurer.call('summarizeChannels', { summary, areAnswers: true });
  }

  return {
    ...split,
    summary,
    warnings: [...arrays.warnings, ...split.warnings, ...own.warnings],
    async encode(plan) {
      core.call('checkArraysPreprocessing', {
        preprocessing: plan.preprocessing,
        hasLabels: plan.labels !== undefined,
      });
      const agreed = plan.preprocessing as ArraysPreprocessing;
      const { parts, warnings } = partsFor(plan.labels, agreed.y?.means.length ?? 1);
      const notes: DataWarning[] = [...warnings];
      const encoded = [];
      for (const part of parts) {
        const { shape } = formOf(part.x, { shape: agreed.shape, pixels: !agreed.x, outputs: 1 });
        const inputs = { shape: [part.x.shape[0], ...shape], data: part.x.data };
        if (encoded.length === 0) notes.push(...checkInputs(core, inputs, agreed));
        const tame = await withoutWildAnswers({ ...part, x: inputs }, agreed.y, {}, notes);
        encoded.push(tame.rows.length > 0 ? await encodePart(tame, agreed, {}, notes) : undefined);
      }
      return { train: encoded[0], test: encoded[1], warnings: notes };
    },
  };
};
