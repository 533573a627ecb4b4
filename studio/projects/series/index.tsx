// The Series project: forecasts a column of a time-stamped log, or labels its steps.

import type { JSX } from 'preact';
import { messages } from '../../base/i18n.js';
import type { Project } from '../../base/project.js';
import { sampleFile } from '../../base/samples.js';
import { Flow, type SheetKind } from '../sheets/flow.js';
import { filesOf, type SheetState } from '../sheets/state.js';
import { fingerprints } from './fingerprints.js';
import { motionLog } from './motion-log.js';
import { Plot } from './plot.js';
import { type ChartedProblem, type ChartedReport, orderingOf, prepare, type Setup } from './prepare.js';
import { Results } from './results.js';
import { SetupFields, suit } from './setup.js';
import { Use } from './use.js';

const t = messages({
  en: { weather: 'Forecast the weather', motion: 'Classify motion' },
  zh: { weather: '预测天气', motion: '识别动作' },
});

const kind: SheetKind<Setup, ChartedReport, ChartedProblem> = {
  samples: [
    {
      label: () => t.weather,
      file: () => sampleFile('weather.csv'),
      setup: { target: 'temp_max', time: 'date', horizon: 3, ignore: [] },
    },
    {
      label: () => t.motion,
      file: async () => new File([motionLog()], 'simulated-motion.csv'),
      setup: { target: 'activity', time: 'seconds', group: 'subject', ignore: [] },
    },
  ],
  suit,
  found: ({ preprocessing }) => orderingOf(preprocessing),
  prepare,
  SetupFields,
  Plot,
  Results,
  Use,
  fingerprints,
};

const initial: SheetState<Setup> = { version: 1, read: {} };

function Screen({ project }: { project: Project<SheetState<Setup>> }): JSX.Element {
  return <Flow project={project} kind={kind} />;
}

export default { initial, filesOf, Screen };
