import type { Replay, Ruling, Telling } from '../backend/journal.js';
import { CallOutcome, quietly, rejected, whenSettled } from '../call/call-promise.js';
import { disagreementIn } from '../call/disagreement.js';
import { type Limits, readLimits } from '../call/options.js';
import type { Sequence } from '../collectives/sequence.js';
import { type CclError, type ErrorCode, inCall, invalid, reasonText } from '../errors.js';
import type { Route } from '../plan/work.js';
import { onAbort } from '../progress/abort-signal.js';
import type { Context } from '../progress/context.js';
import type { Group } from '../progress/group.js';
import { withSite } from '../record/call-site.js';
import { Agreement, NOT_JOINING, type Verdict } from './agreement.js';

type Name = 'agree' | 'shrink' | 'grow';

/** In a round of `grow`, this is added to each rank's context. */
const GROWING = NOT_JOINING + 1;

const callOf = (joined: number): Name => (joined >= GROWING ? 'grow' : joined === NOT_JOINING ? 'agree' : 'shrink');

/** A call that is about to enter a round. */
interface Ballot<T> {
  readonly call: Name;
  readonly flag: boolean;
  /** The context by which this rank will know the new communicator. */
  readonly joined: number | undefined;
  readonly ticket: number | undefined;
  readonly telling: Telling<T>;
  /** The promise that the program has. */
  readonly settled: Promise<T>;
  present(ruling: Ruling, round: number): T;
}

/** What a round has made. */
export interface Successor<C> {
  readonly communicator: C;
  readonly recovery: Recovery<C>;
}

/** The calls that work on a failed communicator. Each is one round of its {@link Agreement}. */
export class Recovery<C> {
  /** Set while a call is pending, and resolves when the last has ended. */
  busy: Promise<unknown> | undefined;
  private readonly group: Group;
  private readonly resigned = new Set<number>();
  private made: Agreement | undefined;
  /** What each round of `shrink` has made, until all its members have closed it. */
  private readonly successors = new Map<number, Recovery<C>>();

  constructor(
    private readonly context: Context,
    private readonly sequence: Sequence,
    private readonly create: (route: Route) => Successor<C>,
  ) {
    const { group, messenger } = context;
    this.group = group;
    messenger.onEvenAfterFailure('position', (from, position) => this.agreement.onPosition(from, position));
    messenger.onEvenAfterFailure('verdict', (from, verdict) => {
      if (this.agreement.dismissal && verdict.contexts.length > 0) context.lease.forfeit();
      this.agreement.onVerdict(from, verdict);
    });
    messenger.onEvenAfterFailure('goodbye', () => this.made?.review());
    messenger.onEvenAfterFailure('resign', (from) => {
      this.resigned.add(from);
      this.made?.review();
    });
    context.hook({ onDeath: () => this.busy && this.resignIfDead(), onLoss: () => this.made?.review() });
  }

  agree(flag: unknown, options: unknown): Promise<boolean> {
    return this.attempt('agree', options, (limits) => {
      if (typeof flag !== 'boolean') throw invalid('flag', 'true or false', flag);
      return this.decide('agree', limits, flag, (ruling) => ruling.flag);
    });
  }

  shrink(options: unknown): Promise<C> {
    const { group } = this;
    return this.attempt('shrink', options, (limits) =>
      this.decide('shrink', limits, true, ({ members, contexts }, round) => {
        const successor = this.create({
          rank: members.indexOf(group.rank),
          contexts,
          members: members.map((rank) => group.route.members[rank]),
          name: group.route.name,
        });
        return this.succeed(successor, round);
      }),
    );
  }

  /**
   * The round in which `grow` admits its newcomers, if every member has the means to `move`. That is given each one's
   * context for the new communicator. The round is no call of the program's, so it takes no number.
   */
  ratify(move: ((ruling: Ruling) => Successor<C>) | undefined, timeoutMs: number): Promise<C | undefined> {
    const { router } = this.context;
    const [telling, joined] = [new CallOutcome<C | undefined>(), router.reserve()];
    const present = ({ flag, members, contexts }: Ruling, round: number) =>
      flag && move
        ? this.succeed(move({ flag, members, contexts: contexts.map((context) => context - GROWING) }), round)
        : void router.vacate(joined);
    const ballot = { call: 'grow', flag: move !== undefined, joined, ticket: undefined } as const;
    this.vote({ ...ballot, telling, present, settled: telling.promise }, { timeoutMs });
    return telling.promise;
  }

  private succeed({ communicator, recovery }: Successor<C>, round: number | undefined): C {
    // On a fresh endpoint, a rank that is left out hears so on the new communicator itself.
    if (round === undefined || recovery.context.router !== this.context.router) return communicator;
    this.successors.set(round, recovery);
    recovery.context.lease.ended.then(this.successors.delete.bind(this.successors, round));
    return communicator;
  }

  /** Ends the pending calls, if there are any. */
  interrupt(code: ErrorCode, message: string, ranks: readonly number[]): void {
    if (this.busy) this.agreement.resign(code, message, ranks);
  }

  private resignIfDead(): void {
    const { death } = this.context.router;
    if (death) this.resign(death.code, death.message);
  }

  /** Ends the pending calls, and every later one, with an error about this rank. */
  private resign(code: ErrorCode, message: string): void {
    this.agreement.resign(code, message, [this.group.rank]);
  }

  private get agreement(): Agreement {
    // A rank can reach a verdict that the others, who no longer hear it, give up for one without it.
    this.made ??= new Agreement(this.context, this.resigned, (round, message) =>
      this.successors.get(round)?.disown(message),
    );
    return this.made;
  }

  private disown(message: string): void {
    this.resign('PEER_LOST', message);
    for (const successor of this.successors.values()) successor.disown(message);
  }

  private attempt<T>(name: string, options: unknown, call: (limits: Limits) => Promise<T>): Promise<T> {
    if (this.group.closed) return this.group.refusal() as Promise<never>;
    try {
      return call(readLimits(options));
    } catch (error) {
      return rejected(inCall(name, error));
    }
  }

  /** `present` makes the call's result. Under a replay it is given no round. */
  private decide<T>(
    call: Name,
    limits: Limits,
    flag: boolean,
    present: (ruling: Ruling, round?: number) => T,
  ): Promise<T> {
    const { journal, replay, world } = this.group;
    const { router, calls } = this.context;
    const joined = call === 'shrink' && !replay ? router.reserve() : undefined;
    const [outcome, ticket] = [new CallOutcome<T>(), this.sequence.mark({ call })];
    const telling = journal?.gate(outcome, world.observe) ?? outcome;
    whenSettled(outcome.promise, (error) => calls.recorder.end(ticket, error as CclError | undefined));
    // A record leaves out an agreement on `true` in a healthy world, so that a loop of them takes no space.
    if (replay && call === 'agree') telling.fulfil(true as T);
    if (replay) this.obey(replay, telling, present);
    else this.vote({ call, flag, joined, ticket, telling, present, settled: outcome.promise }, limits);
    return outcome.promise;
  }

  private obey<T>(replay: Replay, telling: Telling<T>, present: (ruling: Ruling) => T): void {
    const { route, world } = this.group;
    replay.awaitRuling(route.members, (ruling) => {
      const value = present(ruling);
      if (world.failure) world.observe();
      telling.fulfil(value);
    });
  }

  private vote<T>(
    { call, flag, joined, ticket, telling, present, settled }: Ballot<T>,
    { timeoutMs = this.group.endpoint.settings.timeoutMs, signal }: Limits,
  ): void {
    const { group, agreement } = this;
    const { agreeing, lease, router } = this.context;
    // The latest place is not that of a `grow`, whose pending call adds its own.
    const [serial, site] = [group.journal?.latest ?? 0, call === 'grow' ? undefined : group.witness?.site];
    const wait = { text: () => `${call}()`, peers: () => agreement.awaited() };
    const pending = { wait, ticket, issuedMs: group.adapted.now(), locate: () => site?.place };
    const abort = () => this.resign('ABORTED', `rank ${group.rank} aborted ${call}(): ${reasonText(signal?.reason)}`);
    const stopListening = signal && onAbort(signal, abort);
    const end = (settle: () => void) => {
      stopListening?.();
      agreeing.delete(pending);
      group.world.released.then(settle);
    };
    const reject = (error: CclError) => end(() => telling.reject(withSite(error, site?.place), group.world.observe));
    /** No rank makes a communicator of this call. */
    const refuse = (error: CclError) => {
      if (joined !== undefined) router.vacate(joined);
      reject(error);
    };
    const giveUp = (error: CclError) => {
      if (joined !== undefined) lease.adopt(joined);
      reject(error);
    };
    const resolve = (verdict: Verdict) => {
      const mismatch = mismatchIn(verdict);
      const growers = verdict.contexts.filter((context) => callOf(context) === 'grow').length;
      // A failure can end `grow` on some ranks before its round. They have moved on to the next, and the others follow.
      if (growers > 0 && call !== 'grow') return enter();
      if (mismatch && call === 'grow') {
        group.fail('MISMATCH', mismatch.text, mismatch.minority);
        return refuse(group.failureError());
      }
      if (mismatch) {
        group.fail('MISMATCH', mismatch.text, mismatch.minority);
        return refuse(group.error('MISMATCH', mismatch.text, mismatch.minority));
      }
      const { members, contexts } = verdict;
      if (call === 'shrink' || (call === 'agree' && (!verdict.flag || group.world.failure)))
        group.recording?.decide({ kind: 'ruling', call: serial, flag: verdict.flag, members, contexts });
      const value = present(verdict, verdict.round);
      // Recovering from a failure is having seen it.
      if (call !== 'grow') group.world.observe();
      end(() => telling.fulfil(value));
    };
    const stated = call === 'grow' ? GROWING + (joined as number) : joined;
    const enter = (): void =>
      agreement.dismissal
        ? refuse(agreement.dismissal)
        : agreement.enter({ call, flag, joined: stated, timeoutMs, resolve, reject: giveUp });

    agreeing.add(pending);
    router.vigil?.arm();
    this.resignIfDead();
    if (signal?.aborted) abort();
    if (this.busy) this.busy.then(enter);
    else enter();
    const busy = quietly(settled).then(() => {
      if (this.busy === busy) this.busy = undefined;
    });
    this.busy = busy;
  }
}

function mismatchIn({ members, contexts }: Verdict): ReturnType<typeof disagreementIn> {
  return disagreementIn(new Map(contexts.map((context, index) => [members[index], { call: callOf(context) }])));
}
