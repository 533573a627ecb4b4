// What a model needs of `homegrad/data`, which stands above it. The build links this module to that entry.

import type { Model } from '../base/types/model.js';

export function predict(model: Model, input: unknown, options?: object): Promise<unknown>;
export function evaluate(model: Model, input: unknown, options?: object): Promise<unknown>;
export function learn(model: Model, input: unknown, options?: object): Promise<unknown>;
