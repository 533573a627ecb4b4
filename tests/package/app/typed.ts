// Compiles only if the package's declarations resolve and are strict.

import { createModel, type Model } from 'homegrad';
import { type RunningCoordinator, startCoordinator } from 'homegrad/coordinator';
import { type Invitation, openInvitation, type Task } from 'homegrad/federation';
import { openBudget } from 'homegrad/privacy';

const layers = [{ type: 'dense', units: 2 }] as const;
export const model: Model = await createModel({ input: [2], layers: [...layers], loss: 'crossEntropy' });

// @ts-expect-error There is no such layer.
await createModel({ input: [2], layers: [{ type: 'dens', units: 2 }], loss: 'crossEntropy' });

const task: Task = { title: 'Birds', data: { kind: 'table', target: 'species' }, rounds: 1 };
const coordinator: RunningCoordinator = await startCoordinator({ task, folder: 'federation' });
const invitation: Invitation = await openInvitation(coordinator.invitation);
await invitation.prepare(new Uint8Array(), { budget: await openBudget('birds', { epsilon: 3, delta: 1e-5 }) });

// @ts-expect-error There is no such strategy.
await startCoordinator({ task: { ...task, strategy: { type: 'fedSum' } }, folder: 'federation' });
