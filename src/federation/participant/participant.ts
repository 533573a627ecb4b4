// One participant: it answers its coordinator, and holds it to the task that was agreed to.

import { publicMethods } from '../../base/call-site.js';
import type { DataModel } from '../../data/index.js';
import { HomegradError } from '../../index.js';
import type { Dial } from '../channel.js';
import { ReconnectingChannel, Refused } from '../reconnecting.js';
import { newSecret } from '../secrets.js';
import { HeldBack, SCORE_LENGTH } from '../sites/index.js';
import type { OddUnits, Outline, TrainingPlan } from '../sites/types.js';
import { differences, sameJson } from '../task.js';
import type { JoinOptions, Participation, ParticipationStatus } from '../types.js';
import { deferred, hasCode, messageOf } from '../waiting.js';
import { type FromCoordinator, invalidMessage, NO_MODEL, type Received } from '../wire.js';
import { LatestModel } from './latest-model.js';
import { Learner, type LearnerContext } from './learner.js';
import { type Question, Reply } from './reply.js';
import { Report } from './report.js';
import { requireEnough } from './spending.js';

type Message<Type = FromCoordinator['type']> = Received<FromCoordinator, Type>;
type Ending = Pick<ParticipationStatus, 'phase'> & { message?: string };

/** What was agreed to, with whom, and the means to do it. */
export interface Consent extends LearnerContext {
  dial: Dial;
  secret: string;
  federation: string;
  /** Whether the coordinator passes its aggregates on. */
  driven?: boolean;
  /** Frees what only this participant used. */
  release?: () => Promise<void>;
}

const broken = (problem: string): HomegradError =>
  new HomegradError('refused', `the coordinator ${problem}; open the invitation again to see what it asks now`);

function checkWeights(payload: Uint8Array, { size }: Learner): void {
  if (payload.length !== 4 * size) throw broken('sent weights that do not fit the model');
}

export class Participant implements Participation {
  readonly identity: string;
  readonly finished: Promise<void>;
  private readonly line: ReconnectingChannel;
  private readonly report: Report;
  private readonly latestModel: LatestModel;
  private readonly outcome = deferred();
  private ending: Promise<void> | undefined;
  /** Its number, once the connection of the moment has shown the agreed task and let it in. */
  private member: number | undefined;
  private hasAskedToJoin = false;
  /** Set when the final weights come. Resolves with whether they were stored. */
  private receipt: Promise<boolean> | undefined;
  /** What the coordinator has been told of whether it has a score to add. */
  private toldScores: boolean | undefined;
  private stage = 'lobby';
  private adopted: { plan: TrainingPlan; learner: Promise<Learner> } | undefined;
  private reply: Reply | undefined;
  private trainings = 0;

  constructor(
    private readonly consent: Consent,
    private readonly options: JoinOptions,
  ) {
    this.identity = options.identity ?? newSecret();
    this.finished = this.outcome.promise;
    this.line = new ReconnectingChannel(consent.dial, {
      hello: { type: 'hello', role: 'participant', secret: consent.secret },
      onMessage: (message) => this.receive(message),
      onLost: () => this.lose(),
      onError: (error) => this.fail(error),
    });
    const traffic = () => ({ bytesSent: this.line.bytesSent, bytesReceived: this.line.bytesReceived });
    this.report = new Report(consent.task.rounds, traffic, options.onStatus);
    this.latestModel = new LatestModel(this.report, options.onModel);
    publicMethods<Participation>(this, ['model', 'leave']);
  }

  get status(): ParticipationStatus {
    return this.report.status;
  }

  async join(): Promise<void> {
    const { site, reading } = this.consent;
    this.options.signal?.addEventListener('abort', this.abort);
    try {
      const opening = this.line.open();
      await Promise.all([opening, this.report.readBudget(reading.budget)]);
      this.report.warn(...site.warnings);
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  model(): Promise<DataModel> {
    return this.latestModel.model(this.options.model ?? {});
  }

  async leave(): Promise<void> {
    if (this.receipt) await this.receipt;
    return this.end({ phase: this.receipt ? 'finished' : 'left' }, this.outcome.resolve);
  }

  private readonly abort = (): void => void this.leave();

  private receive(message: Message): void {
    if (message.type === 'task' && !this.hasAskedToJoin) return this.askToJoin(message);
    if (message.type === 'welcome' && this.hasAskedToJoin && this.member === undefined) {
      this.member = message.member;
      return this.line.admit();
    }
    if (this.member === undefined) throw invalidMessage(`the coordinator sent "${message.type}" before its greeting`);
    switch (message.type) {
      case 'progress':
        this.stage = message.phase;
        return this.show({ round: message.round, participants: message.participants });
      case 'describe':
        if (this.consent.task.privacy)
          throw broken('asked for the names in the data, which a private task never sends');
        return this.line.send({ type: 'description', id: message.id, description: this.consent.site.describe() });
      case 'plan':
        return this.adopt(message.plan as TrainingPlan);
      case 'statistics':
      case 'train':
      case 'score':
        return this.ask(message, this.member);
      case 'secure':
        if (this.reply?.id === message.id) this.attend(this.reply, this.reply.answer(message.payload));
        return;
      case 'final':
        return void this.finish(message, this.learner()).catch((error: unknown) => this.fail(error));
      case 'rejected':
        return this.report.warn({ code: 'rejected', message: `the coordinator refused a message: ${message.message}` });
      default:
        throw invalidMessage(`the coordinator sent a "${message.type}" message out of turn`);
    }
  }

  private askToJoin({ federation, task, driven }: Message<'task'>): void {
    if (federation !== this.consent.federation) throw broken('now runs another federation');
    if (driven && !this.consent.driven) throw broken('now passes its results on to another server');
    const changed = differences(task, this.consent.task);
    if (changed.length > 0) throw broken(`has changed the task's ${changed.join(', ')}`);
    this.hasAskedToJoin = true;
    this.line.send({ type: 'join', identity: this.identity, name: this.options.name ?? '' });
  }

  private lose(): void {
    this.member = undefined;
    this.hasAskedToJoin = false;
    this.show();
  }

  private show(changes: Partial<ParticipationStatus> = {}): void {
    if (this.ending || this.receipt) return;
    const early = this.stage === 'lobby' ? 'lobby' : this.adopted ? 'waiting' : 'agreeing';
    const phase = this.member === undefined ? 'reconnecting' : this.trainings > 0 ? 'training' : early;
    const { quorum } = this.consent.task;
    const { participants = this.status.participants } = changes;
    const isShort = (phase === 'waiting' || phase === 'agreeing') && this.stage === 'waiting' && participants < quorum;
    const message = `Waiting for more participants: a round needs ${quorum}, and has ${participants}.`;
    this.report.change({ ...changes, phase, ...(isShort && { message }) });
  }

  private adopt(plan: TrainingPlan): void {
    const { consent, options, line } = this;
    if (this.adopted && !sameJson(plan, this.adopted.plan)) throw broken('has changed the model');
    // The width of a table, and so the input, is known only once the sites have agreed.
    const { spec } = consent.task;
    if (spec && !sameJson({ ...plan.spec, input: spec.input }, spec))
      throw broken("sent a model that is not the task's");
    const settings = {
      alone: options.alone ?? true,
      model: options.model ?? {},
      onlyFetches: this.stage === 'finished',
    };
    this.adopted ??= { plan, learner: Learner.open(consent, plan, this.report, settings) };
    const { channel } = line;
    this.adopted.learner.then(
      (learner) => {
        if (line.channel === channel) this.sayReady(learner);
        this.show();
      },
      (error: unknown) => this.fail(error),
    );
  }

  private sayReady({ scores }: Learner): void {
    this.toldScores = scores;
    this.line.send({ type: 'ready', scores });
  }

  private learner(): Promise<Learner> {
    if (!this.adopted) throw invalidMessage('the coordinator sent weights before it had sent a model');
    return this.adopted.learner;
  }

  private ask(message: Message<'statistics' | 'train' | 'score'>, member: number): void {
    const { task, federation } = this.consent;
    const question = message.type === 'statistics' ? this.statistics(message) : this.onWeights(message, this.learner());
    const reply = (this.reply = new Reply(this.line, message.id, question, { task, federation, member }));
    this.attend(reply, reply.begin());
  }

  private statistics(message: Message<'statistics'>): Promise<Question> {
    const { task, site, reading } = this.consent;
    if (this.adopted) throw invalidMessage('the coordinator asked for statistics after the agreement');
    const outline = message.outline as Outline;
    const contribute = async () => {
      try {
        if (reading.budget) await requireEnough(reading.budget, task, 1);
        return { weight: 1, sums: await site.statistics(outline) };
      } catch (error) {
        if (!hasCode(error, 'budgetSpent')) this.fail(error);
        throw error;
      } finally {
        await this.report.readBudget(reading.budget);
      }
    };
    return Promise.resolve({ shape: { update: 0, sums: site.sumsLength(outline) }, contribute });
  }

  private async onWeights(message: Message<'train' | 'score'>, adopting: Promise<Learner>): Promise<Question> {
    const learner = await adopting;
    checkWeights(message.payload, learner);
    this.latestModel.keep(learner, message.type === 'score' ? message.round : message.round - 1, message.payload);
    if (message.type === 'score') {
      learner.cancel();
      const contribute = async () => ({ weight: 1, sums: await learner.score(message.round, message.payload) });
      return { shape: { update: 0, sums: SCORE_LENGTH }, contribute };
    }
    const contribute = async () => {
      this.trainings++;
      this.stage = 'training';
      this.show({ round: message.round - 1 });
      const { channel } = this.line;
      const contribution = await learner.train(message).finally(() => this.trainings--);
      // Zeros in place of a score must not count towards the three that hide each other's.
      if (learner.scores !== this.toldScores && this.line.channel === channel) this.sayReady(learner);
      return contribution;
    };
    const onSent = (): void => {
      learner.forget(message);
      this.show({ updates: this.status.updates + 1 });
    };
    return { shape: { update: learner.size, sums: message.scores ? SCORE_LENGTH : 0 }, contribute, onSent };
  }

  /** A spent budget, training that diverged and a secure attempt that went wrong cost this answer. The rest is fatal. */
  private attend(reply: Reply, work: Promise<void>): void {
    const excuse = async (error: unknown): Promise<void> => {
      if (this.ending || hasCode(error, 'aborted')) return;
      const spent = hasCode(error, 'budgetSpent');
      if (!spent && !hasCode(error, 'invalidMessage') && !hasCode(error, 'invalidData')) throw error;
      if (spent) await this.report.readBudget(this.consent.reading.budget, true);
      else this.report.warn({ code: 'passed', message: `a round was sat out: ${messageOf(error)}` });
      reply.pass(spent);
      this.show();
    };
    work.catch(excuse).catch((error: unknown) => this.fail(error));
  }

  private async finish({ round, payload }: Message<'final'>, adopting: Promise<Learner>): Promise<void> {
    const learner = await adopting;
    if (this.ending || this.receipt) return;
    // An earlier release ends with its first weights if it is stopped at once. Only a driver can have trained them.
    if (round === 0 && !this.consent.driven) return this.stop();
    checkWeights(payload, learner);
    learner.cancel();
    if (!(await (this.receipt = this.store(learner, round, payload)))) return;
    await learner.score(round, payload);
    this.report.change({
      round,
      phase: 'waiting',
      message: 'The final model is here. Comparing it with training alone.',
    });
    await learner.compared();
    await this.end({ phase: 'finished' }, this.outcome.resolve);
  }

  /** One who cannot store the final model goes without a word, so that the coordinator expects it back. */
  private async store(learner: Learner, round: number, payload: Uint8Array): Promise<boolean> {
    try {
      await this.latestModel.keepFinal(learner, round, payload);
    } catch (error) {
      this.line.close();
      this.fail(error);
      return false;
    }
    if (this.member !== undefined) this.line.send({ type: 'done' });
    this.line.close();
    return true;
  }

  private stop(): void {
    void this.end({ phase: 'stopped' }, () => this.outcome.reject(new HomegradError('refused', NO_MODEL)));
  }

  private fail(error: unknown): void {
    const cause = error instanceof Refused ? error.refusal.cause : undefined;
    if (cause === 'ended') return this.stop();
    const ending: Ending = cause === 'removed' ? { phase: 'removed' } : { phase: 'failed', message: messageOf(error) };
    void this.end(ending, () => this.outcome.reject(error), error instanceof HeldBack ? error.units : undefined);
  }

  /** The first ending is the one that counts. */
  private end(ending: Ending, settle: () => void, units?: OddUnits): Promise<void> {
    const free = async (): Promise<void> => {
      const learner = await this.adopted?.learner.catch(() => undefined);
      await Promise.all([learner?.dispose(), this.latestModel.settled()]);
      await this.consent.release?.();
      this.report.change(ending);
    };
    if (this.ending) return this.ending;
    this.options.signal?.removeEventListener('abort', this.abort);
    if (this.member !== undefined) this.line.send({ type: 'leave', units });
    this.line.close();
    return (this.ending = free().finally(settle));
  }
}
