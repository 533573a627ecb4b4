// The Table project: predicts one column of a spreadsheet from the others.

import { prepareTable, type Problem, type TablePreprocessing, type TableScore } from 'homegrad/data';
import type { JSX } from 'preact';
import { messages } from '../../base/i18n.js';
import type { Project } from '../../base/project.js';
import { sampleFile } from '../../base/samples.js';
import { rowFingerprints } from '../sheets/fingerprints.js';
import { Flow, type SheetKind } from '../sheets/flow.js';
import { filesOf, type SheetState } from '../sheets/state.js';
import { Results } from './results.js';
import { type Setup, SetupFields, suit } from './setup.js';
import { Use } from './use.js';

const t = messages({ en: { penguins: 'Penguins' }, zh: { penguins: '企鹅' } });

const kind: SheetKind<Setup, TableScore, Problem<TableScore>> = {
  samples: [
    { label: () => t.penguins, file: () => sampleFile('penguins.csv'), setup: { target: 'species', ignore: [] } },
  ],
  suit,
  prepare: (table, setup, work) => prepareTable(table, { ...setup, ...work }),
  SetupFields,
  Results,
  Use,
  // The inputs alone, since a row with another answer is still one that the model has seen.
  fingerprints(table, preprocessing) {
    const names = (preprocessing as TablePreprocessing).inputs.map(({ name }) => name);
    return [rowFingerprints(table, names)];
  },
};

const initial: SheetState<Setup> = { version: 1, read: {} };

function Screen({ project }: { project: Project<SheetState<Setup>> }): JSX.Element {
  return <Flow project={project} kind={kind} />;
}

export default { initial, filesOf, Screen };
