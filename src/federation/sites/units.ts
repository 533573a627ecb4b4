// Tells whether a site's numbers are in the federation's units. core/federated/units.h has the vote and the rules.

import type { CoreModule, ReplyOf } from '../../base/core/module.js';
import { sharedCore } from '../../base/core/shared.js';
import { quoted } from '../../data/columns/columns.js';
import { HomegradError } from '../../index.js';
import { HeldBack } from './held-back.js';
import type { LocalData } from './kind.js';
import type { Measure } from './measures.js';
import { isPooled } from './task-data.js';
import type { DataTask, SitePreview, Votes } from './types.js';

/** The numbers in one measure's ballot, and the most ballots that add up exactly. */
export const [BALLOT_LENGTH, MOST_VOTERS] = [49, 255];
const MOST_NAMED = 4;

/** In the order of `Quantity`, after `unknown`. */
const QUANTITIES = [
  /\btemp(eratur\w*)?\b|\bt(min|max|avg)\b|celsius|fahrenheit|°|温/,
  /weight|\b(mass|wt|kg|lbs?)\b|gewicht|poids|peso|重/,
  /height|length|width|depth|waist|\b(ht|cm)\b|größe|taille|altura|身高|[长宽高深]度/,
  /\b(age|alter|edad)\b|âge|年龄/,
];

function quantityOf(name: string): number {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|[_\d]/g, ' ').toLowerCase();
  return 1 + QUANTITIES.findLastIndex((pattern) => pattern.test(words));
}

/** Under privacy no figure is exact enough, and declared scaling takes none. There the declared ranges are the judge. */
export const takesVote = (task: DataTask): boolean => isPooled(task) && !task.privacy;

/** Rejects with `invalidMessage` for one site's ballots if no site could cast them. */
export async function checkBallots(ballots: Float64Array): Promise<void> {
  if ((await sharedCore('federation')).call('areBallots', ballots)) return;
  throw new HomegradError('invalidMessage', 'no data could give this vote');
}

/** `sums` adds up the ballots that `sites` sites cast on these measures. */
export async function countVotes(keys: string[], sums: Float64Array, sites: number): Promise<Votes> {
  const tallies = (await sharedCore('federation')).call('countVotes', { sums, sites });
  return keys.map((key, i) => [key, tallies[i]]);
}

type Sketched = ReplyOf<'federation', 'sketchMeasure'> & { name: string };

const about = (value: number): string => String(Number(value.toPrecision(2)));

/** A site's side. It votes with nothing but what its `magnitudes` show. */
export class SiteUnits {
  private constructor(
    private readonly core: CoreModule<'federation'>,
    private readonly task: DataTask,
    private readonly measures: Map<string, Sketched>,
    /** Of all its measures, with a sketch or not. */
    private readonly count: number,
  ) {}

  /** With no `figures`, it neither votes nor finds anything odd. */
  static async open(
    task: DataTask,
    local: LocalData,
    figures: Iterable<[string, { name: string }]>,
  ): Promise<SiteUnits> {
    const core = await sharedCore('federation');
    const measures = new Map<string, Sketched>();
    for (const [key, { name }] of figures) {
      const values = local.amountsOf?.(key);
      if (!values) continue;
      measures.set(key, { name, ...core.call('sketchMeasure', { values, measures: local.figures.size }) });
    }
    return new SiteUnits(core, task, measures, local.figures.size);
  }

  get magnitudes(): NonNullable<SitePreview['magnitudes']> {
    return [...this.measures.values()].flatMap(({ name, vote }) =>
      vote ? { name, size: 2 ** (vote.size / 2), spread: 2 ** (vote.spread / 2) } : [],
    );
  }

  ballots(keys: string[], isLacking: (key: string) => boolean): Float64Array {
    const votes = keys.map((key) => ({ isLacking: isLacking(key), vote: this.measures.get(key)?.vote }));
    return this.core.call('castBallots', votes);
  }

  /** Throws `HeldBack` if the votes show this site to be the odd one, or leave that open. */
  checkAgainst(votes: Votes): void {
    const cases = votes.flatMap(([key, tally]) => {
      const own = this.measures.get(key);
      return own?.vote ? { ...own, tally } : [];
    });
    const voted = cases.map(({ name, sketch, tally }) => ({ sketch, quantity: quantityOf(name), votes: tally }));
    const odd = this.core.call('judgeUnits', { voted, measures: this.count });
    if (odd.length === 0) return;
    const problems = odd.map(({ index, own, usual, isDisputed, isPart }) => {
      const others = isDisputed ? 'others, with no majority for either' : 'most sites';
      return {
        name: cases[index].name,
        what: `${isPart ? 'has values as large as' : 'is typically'} ${about(own)} here, and is roughly ${about(usual)} at ${others}`,
      };
    });
    const disputed = odd.every(({ isDisputed }) => isDisputed);
    const mend = odd.every(({ isPart }) => isPart) ? 'Blank those cells or convert them' : 'Convert the file';
    const cure = disputed ? 'Settle on one unit with the other sites' : `${mend} to the other sites' units`;
    throw this.refusal(problems, cure, disputed);
  }

  /** The error for values that are nowhere near their declared ranges, if any are. */
  checkRanges(measures: Measure[]): HeldBack | undefined {
    const judged = measures.flatMap(({ key, range }) => {
      const own = this.measures.get(key);
      if (!own || !range) return [];
      const request = { sketch: own.sketch, quantity: quantityOf(own.name), range };
      return { name: own.name, range, ...this.core.call('judgeRange', request) };
    });
    // Arrays declare one range for all their channels, some of which may well be small.
    const filled = new Set(judged.filter(({ fit }) => fit !== 'tiny').map(({ range }) => range));
    const problems = judged
      .filter(({ fit, range }) => fit === 'outside' || !filled.has(range))
      .map(({ name, range, fit }) => ({
        name,
        what: `${fit === 'tiny' ? 'is tiny beside' : 'lies far outside'} the task's range of ${range.join(' to ')}`,
      }));
    return problems.length > 0 ? this.refusal(problems, "Convert the file to the task's units", false) : undefined;
  }

  private refusal(problems: { name: string; what: string }[], cure: string, disputed: boolean): HeldBack {
    const subject = (name: string): string => (this.task.data.kind === 'table' ? `column ${quoted(name)}` : name);
    const named = problems.slice(0, MOST_NAMED).map(({ name, what }) => `${subject(name)} ${what}`);
    if (problems.length > MOST_NAMED) named.push(`${problems.length - MOST_NAMED} more are as far off`);
    const message = `this site is held back, since its units seem to differ: ${named.join('; ')}. ${cure}, and join again. If the units are right as they are, join with the option unitsChecked`;
    return new HeldBack(message, { columns: problems.map(({ name }) => name), disputed });
  }
}
