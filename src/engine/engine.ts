// The parts of a model that belong to one device.

import type { Device } from '../backends/device.js';
import type { TrainingCore } from './core.js';
import { Programs } from './programs.js';
import { State, type Values } from './state.js';

/** When the model moves to another device, all of these are replaced between two turns. */
export interface Engine {
  core: TrainingCore;
  device: Device;
  state: State;
  programs: Programs;
  /** Early stopping's best weights in the latest fit. They are on the host, so a move leaves them. */
  bestWeights?: Values;
}

/** Room for the model of `shared` on a device, with every tensor at zero. `guard` may refuse any call of the core. */
export function engineOn(device: Device, shared: TrainingCore, guard?: () => void): Engine {
  const core = shared.on(device.target, guard);
  return { core, device, state: new State(core, device), programs: new Programs(device) };
}
