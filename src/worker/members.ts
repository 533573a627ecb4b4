// The members of a Model. A new one needs a line here and nothing else to work across the worker's boundary.

import type { Model } from '../base/types/model.js';

type MemberKind<T> = T extends (...parameters: never[]) => Promise<unknown> ? 'method' : 'property';

const MEMBERS: { [Name in keyof Model]: MemberKind<Model[Name]> } = {
  spec: 'property',
  labels: 'property',
  preprocessing: 'property',
  history: 'property',
  privacy: 'property',
  backend: 'property',
  backendReason: 'property',
  backendTimings: 'property',
  precision: 'property',
  device: 'property',
  paused: 'property',
  events: 'property',
  fit: 'method',
  learn: 'method',
  pause: 'method',
  resume: 'method',
  step: 'method',
  setLearningRate: 'method',
  setTrainable: 'method',
  evaluate: 'method',
  predict: 'method',
  summary: 'method',
  profile: 'method',
  getGradients: 'method',
  getInputGradients: 'method',
  examine: 'method',
  checkGradients: 'method',
  findLearningRate: 'method',
  getWeights: 'method',
  setWeights: 'method',
  save: 'method',
  dispose: 'method',
};

export function membersOf(kind: 'method' | 'property'): (keyof Model)[] {
  return (Object.keys(MEMBERS) as (keyof Model)[]).filter((name) => MEMBERS[name] === kind);
}
