// A participant's data. All that it gives to be sent is taken from its preview, or has noise added.

import { isName, LIMITS } from '../../data/declared.js';
import type { DataWarning } from '../../data/problem.js';
import { HomegradError, type Model } from '../../index.js';
import { isExampleShape } from './description.js';
import { describedParts } from './disclose.js';
import type { HeldBack } from './held-back.js';
import type { LocalData } from './kind.js';
import { kindOf } from './kinds/registry.js';
import { type BudgetAccount, releaseShare } from './noise.js';
import { declaredOutline, rangedOutline } from './outline.js';
import { countOf, readScore, SCORE_LENGTH, scoreSums } from './score.js';
import { exactSums, measuresOf, noisySums, statisticsLength } from './statistics.js';
import { FEWEST, isPooled } from './task-data.js';
import type {
  Adopted,
  DataTask,
  Description,
  OpenSite,
  Outline,
  TrainingPlan,
  RoundScore,
  SiteData,
  SiteOptions,
  SitePreview,
  Votes,
} from './types.js';
import { SiteUnits, takesVote } from './units.js';

/** The part of what is left of a budget that a noisy count takes. */
const COUNT_SHARE = 0.02;
/** More than the channels and answers of any arrays. */
const MOST_KEYS = 2 ** 14;
const MAX_DESCRIPTION_BYTES = 1e6;

const malformed = (what: string): HomegradError =>
  new HomegradError('invalidMessage', `the coordinator's ${what} is malformed`);

function checkVersion(message: { version: unknown } | null, what: string, latest: number): void {
  if (typeof message?.version !== 'number') throw malformed(what);
  if (message.version < 1 || message.version > latest)
    throw new HomegradError(
      'unsupportedVersion',
      `the coordinator's ${what} is from a later homegrad; update homegrad`,
    );
}

const areVotes = (votes: Votes = []): boolean => Array.isArray(votes) && votes.every(Array.isArray);

function checkOutline(outline: Outline): void {
  checkVersion(outline, 'outline', 2);
  const { columns = [], shape, ballot = [], withheld = [], votes } = outline;
  const areNamed =
    Array.isArray(columns) &&
    columns.length <= LIMITS.columns &&
    columns.every((column) => isName((column as Partial<typeof column> | null)?.name));
  const areKeys = Array.isArray(ballot) && ballot.length <= MOST_KEYS && Array.isArray(withheld);
  if (!areNamed || !areKeys || !areVotes(votes) || (shape && !isExampleShape(shape))) throw malformed('outline');
}

async function encode(task: DataTask, local: LocalData, plan: TrainingPlan): ReturnType<LocalData['encode']> {
  checkVersion(plan, 'plan', 1);
  const { labels = [], preprocessing } = plan;
  const isOfKind = (preprocessing?.['kind'] ?? 'tensors') === task.data.kind;
  if (!isOfKind || !Array.isArray(labels) || !labels.every(isName) || !areVotes(plan.votes)) throw malformed('plan');
  return local.encode(plan).catch((error: unknown) => {
    throw error instanceof TypeError ? malformed('plan') : error;
  });
}

function checkEnough({ privacy }: DataTask, rows: number): void {
  const fewest = privacy ? 1 : FEWEST.figure;
  if (rows >= fewest) return;
  const risk = privacy ? '' : ', since an update from fewer would give them away';
  throw new HomegradError('invalidData', `there are ${rows} examples to train on, and a site needs ${fewest}${risk}`);
}

const sendable = ({ figures }: LocalData): LocalData['figures'] =>
  new Map([...figures].filter(([, { count }]) => count >= FEWEST.figure));

class LocalSite implements OpenSite {
  readonly rows: number;
  readonly heldOut: number;
  readonly warnings: DataWarning[];
  /** The public copy may be changed at will. */
  readonly preview: SitePreview;
  readonly #local: LocalData;
  readonly #account: BudgetAccount | undefined;
  readonly #figures: LocalData['figures'];
  readonly #units: SiteUnits;
  /** Set if its values are far from the ranges that the task declares. */
  readonly #outOfRange: HeldBack | undefined;
  #noisySums: Promise<Float64Array> | undefined;
  #noisyRows: Promise<number> | undefined;

  constructor(
    private readonly task: DataTask,
    local: LocalData,
    units: SiteUnits,
    account: BudgetAccount | undefined,
  ) {
    [this.#local, this.#units, this.#account] = [local, units, account];
    [this.rows, this.heldOut, this.warnings] = [local.train + local.test, local.test, [...local.warnings]];
    this.#figures = sendable(local);
    const statistics = structuredClone([...this.#figures.values()]);
    this.preview = task.privacy
      ? {}
      : {
          ...this.describe(),
          ...(isPooled(task) && { magnitudes: units.magnitudes, statistics }),
          rowCount: local.train,
        };
    const declared = takesVote(task) ? undefined : rangedOutline(task);
    this.#outOfRange = declared && units.checkRanges(measuresOf(task, declared));
    // To join and then be held back would tell the coordinator something that no budget paid for.
    if (this.#outOfRange && task.privacy) throw this.#outOfRange;
    if (this.#outOfRange) this.warnings.push({ code: 'oddUnits', message: this.#outOfRange.message });
    if (task.data.test !== 0 && !task.privacy && local.test < FEWEST.figure) {
      const message = `only ${local.test} examples are held out, so scores are unsure here, and none is sent`;
      this.warnings.push({ code: 'fewHeldOut', message });
    }
  }

  describe(): Description {
    const { description } = this.#local;
    const parts = describedParts(this.task).filter((part) => description[part]);
    return structuredClone(Object.fromEntries(parts.map((part) => [part, description[part]])));
  }

  async statistics(agreed: Outline): Promise<Float64Array> {
    const { task } = this;
    checkOutline(agreed);
    if (agreed.ballot) {
      if (!takesVote(task)) throw malformed('outline');
      return this.#units.ballots(agreed.ballot, (key) => !this.#figures.has(key));
    }
    const outline = declaredOutline(task) ?? agreed;
    if (statisticsLength(task, outline) === 0) return new Float64Array();
    const measures = measuresOf(task, outline);
    if (!task.privacy) {
      this.#checkUnits(agreed.votes);
      const withheld = new Set(agreed.withheld);
      return exactSums(
        this.#local.train,
        measures.map(({ key }) => (withheld.has(key) ? undefined : this.#figures.get(key))),
      );
    }
    const valued = measures.map((measure) => ({
      ...measure,
      values: this.#local.valuesOf?.(measure.key) ?? new Float64Array(),
    }));
    this.#noisySums ??= noisySums(this.#local.train, valued, this.#payer());
    return (await this.#noisySums).slice();
  }

  async adopt(plan: TrainingPlan): Promise<Adopted> {
    const { task } = this;
    const { train, test, warnings } = await encode(task, this.#local, plan);
    this.#checkUnits(plan.votes);
    checkEnough(task, countOf(train));
    if (!train) throw malformed('plan');
    const isSent = !task.privacy && countOf(test) >= FEWEST.figure;
    const told = new Set(this.warnings.map(({ code, subject }) => `${code} ${subject}`));
    return {
      train,
      weight: task.privacy ? await (this.#noisyRows ??= this.#countNoisily()) : countOf(train),
      warnings: warnings.filter(({ code, subject }) => !told.has(`${code} ${subject}`)),
      async score(model) {
        const sums = await scoreSums(model, test);
        return { own: readScore(plan, sums), sums: isSent ? sums : new Float64Array(SCORE_LENGTH) };
      },
    };
  }

  #checkUnits(votes: Votes | undefined): void {
    if (this.#outOfRange) throw this.#outOfRange;
    if (votes && takesVote(this.task)) this.#units.checkAgainst(votes);
  }

  /** A count below its own noise would make the steps of private training far too long. */
  async #countNoisily(): Promise<number> {
    const { values, noise } = await releaseShare('rows', [this.#local.train], COUNT_SHARE, this.#payer());
    return Math.round(Math.max(values[0], noise, 1));
  }

  #payer(): BudgetAccount {
    if (this.#account) return this.#account;
    throw new HomegradError('invalidOption', 'a private task needs a budget');
  }
}

/** Reads and checks a participant's data, and sends nothing. Rejects with the cause if it does not suit the task. */
export async function openSite(
  task: DataTask,
  data: SiteData,
  options: SiteOptions = {},
  federation = '',
): Promise<OpenSite> {
  const local = await (await kindOf(task)).open(task, data, task.data.test, options);
  checkEnough(task, local.train);
  const units = await SiteUnits.open(task, local, options.unitsChecked ? [] : sendable(local));
  const site = new LocalSite(task, local, units, options.budget && { budget: options.budget, federation });
  if (new Blob([JSON.stringify(site.describe())]).size <= MAX_DESCRIPTION_BYTES) return site;
  throw new HomegradError('tooLarge', 'the names of the columns and categories take over 1 MB; ignore some columns');
}

/** The organiser's own examples, all of which are scored on. */
export interface TestSet {
  under(plan: TrainingPlan): Promise<{ score(model: Model): Promise<RoundScore | undefined>; warnings: DataWarning[] }>;
}

/** Rejects with the cause if the data does not suit the task. */
export async function openTest(task: DataTask, data: SiteData, options: SiteOptions = {}): Promise<TestSet> {
  const local = await (await kindOf(task)).open(task, data, 1, options);
  return {
    async under(plan) {
      const { test, warnings } = await encode(task, local, plan);
      return {
        score: async (model) => readScore(plan, await scoreSums(model, test)),
        warnings: [...local.warnings, ...warnings],
      };
    },
  };
}
