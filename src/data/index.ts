// `homegrad/data`: learning from tables, photos, series, keypoints and arrays. Each reader loads on demand.

export {
  type DataKind,
  type DataWarning,
  modelFor,
  type Problem,
  train,
  type Trained,
  type TrainOptions,
  type WorkOptions,
} from './problem.js';
export { evaluate, predict } from './use.js';
