// `homegrad/federation`: take part in a federation, organise one, or simulate one. docs/federation.md is the guide.

import { publicCall } from '../base/call-site.js';
import { checkOptions } from '../base/options.js';
import type { Dial } from './channel.js';
import { connect } from './connect.js';
import { type Link, parseLink } from './links.js';
import * as rules from './option-rules.js';
import * as budgets from './participant/budget.js';
import { invitationOver } from './participant/invitation.js';
import type { Invitation, InvitationOptions, Organiser, SimulateOptions, Simulation, WatchOptions } from './types.js';
import { watchOver } from './watch.js';

export type { SiteBudget, SiteBudgetOptions } from './participant/budget.js';
export type {
  ArraysData,
  Disclosure,
  DisclosureCode,
  PhotosData,
  RoundScore,
  Site,
  SiteData,
  SiteOptions,
  SitePreview,
  TableData,
  TaskData,
  TensorsData,
} from './sites/types.js';
export type * from './types.js';

export const openBudgetFor = publicCall(budgets.openBudgetFor);

const dialFor =
  ({ socket }: Link): Dial =>
  (signal) =>
    connect(socket, { signal });

/**
 * Fetches the task that an invitation is for. Nothing about any data is sent until `join`.
 *
 * @example
 * const invitation = await openInvitation(link);
 * const participation = await invitation.join(await invitation.prepare(file), { name: 'North clinic' });
 * await participation.finished;
 *
 * @throws HomegradError `unreachable`, `refused` for a wrong link, or `unsupportedVersion`.
 */
export const openInvitation = publicCall(async function openInvitation(
  link: string,
  options: InvitationOptions = {},
): Promise<Invitation> {
  checkOptions('openInvitation', options, rules.invitationOptions);
  const parsed = parseLink(link, 'join');
  return invitationOver(dialFor(parsed), parsed.secret, options.signal);
});

/**
 * Follows and steers a federation, by its organiser's link.
 *
 * @example
 * const organiser = await watchFederation(link, { onStatus: ({ message }) => console.log(message) });
 * await organiser.start();
 *
 * @throws HomegradError `unreachable`, `refused` for a wrong link, or `unsupportedVersion`.
 */
export const watchFederation = publicCall(async function watchFederation(
  link: string,
  options?: WatchOptions,
): Promise<Organiser> {
  checkOptions('watchFederation', options, rules.watchOptions);
  const parsed = parseLink(link, 'organise');
  return watchOver(dialFor(parsed), parsed, options);
});

/**
 * Runs a whole federation in this process: the real coordinator and participants, with no sockets and no deadlines.
 *
 * @example
 * const { model, history } = await simulate({ task, sites: [north, south, east], test });
 */
export const simulate = publicCall(async function simulate(options: SimulateOptions): Promise<Simulation> {
  return (await import('./simulate.js')).runSimulation(options);
});
