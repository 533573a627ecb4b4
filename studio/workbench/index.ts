// What every project of the studio shares: training, its results and the ways to take a model away.

import './workbench.css';

/** `<BarList items={[{ label, value, detail? }]} format? />` */
export { BarList, type Bar } from './charts/bar-list.js';
/** `<Confusion labels matrix />`: `matrix[truth][answer]`. */
export { Confusion } from './charts/confusion.js';
/** `<LineChart series={[{ label, x, y, dashed?, points? }]} xLabel yLabel height? log? xRange? yRange? time? />` */
export { LineChart, type Line } from './charts/line-chart.js';
/** `<LayerEditor spec onChange />`: `onChange` gets valid networks only. */
export { LayerEditor } from './editor/layer-editor.js';
/** `<ExportCard session name />` */
export { ExportCard } from './export/export-card.js';
/** `fileStem(name)` suits a file's name. */
export { fileStem } from './export/snippet.js';
/** `<Findings findings onApply? />`: `onApply(finding)`. */
export { Findings } from './findings.js';
/** `<ScoreCard score baselines? />` */
export { ScoreCard } from './score-card.js';
/**
 * `useSession<Report>(project, dataOf?, sourceOf?)`: signals `model`, `report`, `status` ('restoring' | 'idle' | 'starting' | 'training' |
 * 'paused' | 'scoring'), `runs`, `modelId` and `interrupted` (a run waits to go on: open the Train step);
 * `start(problem)`; `revise(model, label, report, patch?)` after changing `model` in place.
 */
export { useSession, type Session } from './session/session.js';
/** `<SplitNote of={problem or report} />` */
export { SplitNote } from './split-note.js';
/** `<BackendField value onChange label? />`, and each back end's name. */
export { BackendField, BACKENDS } from './train/backend-field.js';
/** `<TrainStep session problem onDone />` */
export { TrainStep } from './train/train-step.js';
