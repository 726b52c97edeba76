// The ranks agree, round after round, on a flag and on who is still there.
//
// A rank's position is the AND of the flags that it has heard of, the set of ranks that it has excluded, and whether it
// has heard from all the rest. It sends that to every member whenever it changes, and merges what it receives, so
// positions only grow, and meet. It excludes a rank that has exited at once, and one that is silent or cut off only if a
// majority remains. It listens to no rank that it has excluded. Once every remaining member has heard from all and holds
// this rank's position, and they are a majority, that is the verdict. A rank passes a verdict on before it acts on it,
// so it does not matter who dies, or when.
//
// Two verdicts cannot share a rank: each needs the word of all its members, and a rank that has moved on to the smaller
// one hears nobody who could hold the larger. Nor can both go on apart, since only one side is a majority. No rank is
// special. A round costs 3N² messages, and N² more for each further change of position.

import { afterAnyTime } from '../backend/clock.js';
import type { Messages } from '../backend/message.js';
import { type CclError, type ErrorCode, ranksText } from '../errors.js';
import { MAX_CONTEXTS } from '../plan/work.js';
import type { Basics } from '../progress/context.js';
import type { Group } from '../progress/group.js';
import type { Messenger } from '../progress/messenger.js';
import { blameOn, type Roll, type RollCall, rollCallMs, type Whereabouts } from '../progress/roll-call.js';
import { Electorate } from './electorate.js';

/**
 * How long a round may run past its deadline. Ranks that are known to be alive get half of what is left of this to
 * follow each change of position, and with less left than `LEAST_FOLLOW_MS` this rank gives up.
 */
const OVERTIME_MS = 2000;
const LEAST_FOLLOW_MS = 20;

/** What a verdict has for a rank that called `agree` where others called `shrink`. */
export const NOT_JOINING = MAX_CONTEXTS;

interface Vote {
  readonly call: string;
  readonly flag: boolean;
  /** In a `shrink`, the context by which this rank will know the new communicator. */
  readonly joined: number | undefined;
  readonly timeoutMs: number;
  resolve(verdict: Verdict): void;
  reject(error: CclError): void;
}

export interface Verdict {
  readonly round: number;
  readonly flag: boolean;
  readonly members: readonly number[];
  /** Each member's `joined`, or {@link NOT_JOINING}. It is empty if none shrinks. */
  readonly contexts: readonly number[];
}

export class Agreement {
  /** Why this rank takes no further part. */
  dismissal: CclError | undefined;
  private readonly group: Group;
  private readonly messenger: Messenger;
  private readonly rollCall: RollCall;
  /** The members whose last word is not this rank's position. */
  private readonly laggards = new Set<number>();
  /** The members that have said nothing in this round. */
  private unheard = new Set<number>();
  private readonly electorate: Electorate;
  private round = 0;
  private flag = true;
  private readonly positions = new Map<number, Messages['position']>();
  /** Set from when this rank enters the round until that ends. */
  private vote: Vote | undefined;
  private roll: Roll | undefined;
  /** Set once the deadline has passed. */
  private overtimeEndMs: number | undefined;
  private stopTimer = (): void => {};

  /** `onLeftOut` is told in which round the others went on without this rank. */
  constructor(
    { group, messenger, calls }: Basics,
    resigned: ReadonlySet<number>,
    private readonly onLeftOut: (round: number, message: string) => void,
  ) {
    [this.group, this.messenger, this.rollCall] = [group, messenger, calls.rollCall];
    this.electorate = new Electorate(group, resigned);
  }

  /** The ranks that hold the round up. */
  awaited(): number[] {
    return [...(this.unheard.size > 0 ? this.unheard : this.laggards)];
  }

  /** Enters the next round. The last must have ended, and this rank must not have resigned. */
  enter(vote: Vote): void {
    this.vote = vote;
    this.flag &&= vote.flag;
    this.overtimeEndMs = undefined;
    const lastMs = rollCallMs(vote.timeoutMs);
    this.wait(vote.timeoutMs - lastMs, () => {
      this.roll = this.rollCall.ask([...this.unheard]);
      const { answers } = this.roll;
      this.wait(lastMs, () => this.expire(answers));
    });
    this.unheard = new Set(this.others().filter((rank) => !this.positions.has(rank)));
    this.exclude(this.exits());
    this.announce();
    this.review();
  }

  onPosition(from: number, position: Messages['position']): void {
    const { group, electorate } = this;
    const leavesOut = position.excluded.includes(group.rank);
    if (electorate.excluded.has(from)) {
      if (leavesOut) electorate.rivals.add(from);
    } else if (leavesOut) {
      const message = `rank ${group.rank} was left out: it could not be heard, and rank ${from} went on without it`;
      // A rank that is closing has left of its own accord, though the sender has yet to hear so.
      if (!group.closed || this.vote) this.resign('PEER_LOST', message, [group.rank]);
      this.onLeftOut(position.round, message);
    } else if (!this.dismissal && position.round === this.round) this.merge(from, position);
  }

  onVerdict(from: number, verdict: Messages['verdict']): void {
    if (verdict.round === this.round && !this.electorate.excluded.has(from)) this.decide(verdict);
  }

  /** Takes in the ranks that have exited or are cut off, and decides if it can. */
  review(): void {
    const { group, electorate } = this;
    if (!this.vote) return;
    if (this.exclude(this.exits())) this.announce();
    const members = electorate.members();
    const cutOff = members.filter((rank) => group.lossOf(rank));
    if (cutOff.length > 0) this.leaveOut(cutOff, 'cannot be reached');
    if (cutOff.length > 0 || this.laggards.size > 0 || !electorate.isMajority(members)) return;
    const { round, flag, vote, positions } = this;
    const joined = members.map((rank) => (positions.get(rank) ?? vote).joined ?? NOT_JOINING);
    const contexts = joined.every((context) => context === NOT_JOINING) ? [] : joined;
    this.decide({ round, flag, excluded: [...electorate.excluded], contexts });
  }

  /** Ends this rank's part for good, so that the others need not wait for it. */
  resign(code: ErrorCode, message: string, ranks: readonly number[]): void {
    const { group } = this;
    if (this.dismissal) return;
    this.dismissal = group.error(code, message, ranks);
    group.fail(code, message, ranks);
    this.messenger.postAll(group.others(), { type: 'resign' });
    this.leaveRound()?.reject(this.dismissal);
  }

  private merge(from: number, position: Messages['position']): void {
    this.positions.set(from, position);
    const lowered = this.flag && !position.flag;
    this.flag &&= position.flag;
    const completed = this.unheard.delete(from) && this.unheard.size === 0;
    const changed = this.exclude(position.excluded) || lowered || completed;
    if (changed) this.announce();
    else if (!this.lags(from)) this.laggards.delete(from);
    if (this.laggards.size === 0) this.review();
  }

  private others(): number[] {
    return this.electorate.members().filter((rank) => rank !== this.group.rank);
  }

  private exits(): number[] {
    return this.electorate.members().filter((rank) => this.electorate.hasExited(rank));
  }

  /** The excluded are told first: had this rank died between, they could count its exit in their own favour. */
  private exclude(ranks: readonly number[]): boolean {
    const { excluded } = this.electorate;
    const news = ranks.filter((rank) => rank < this.group.size && !excluded.has(rank));
    for (const rank of news) {
      excluded.add(rank);
      this.unheard.delete(rank);
    }
    if (news.length > 0) this.tell(news.filter((rank) => !this.electorate.hasExited(rank)));
    return news.length > 0;
  }

  private announce(): void {
    if (!this.vote) return;
    const others = this.others();
    this.laggards.clear();
    for (const rank of others) if (this.lags(rank)) this.laggards.add(rank);
    this.tell(others);
    this.waitForLaggards();
  }

  private tell(ranks: readonly number[]): void {
    const { round, flag } = this;
    const excluded = [...this.electorate.excluded];
    const position = { round, flag, excluded, complete: this.unheard.size === 0, joined: this.vote?.joined };
    this.messenger.postAll(ranks, { type: 'position', ...position });
  }

  /** Whatever a member has excluded is excluded here too, so equal sizes mean equal sets. */
  private lags(rank: number): boolean {
    const position = this.positions.get(rank);
    return (
      !position?.complete || position.flag !== this.flag || position.excluded.length !== this.electorate.excluded.size
    );
  }

  /** A rank that is stuck in another call is not silent. The failure sets it free, and it gets time to come. */
  private expire(answers: Whereabouts): void {
    const unheard = [...this.unheard];
    const silent = unheard.filter((rank) => !answers.get(rank)?.waiting);
    const within = `within ${this.vote?.timeoutMs} ms`;
    this.overtimeEndMs = this.group.adapted.now() + OVERTIME_MS;
    this.waitForLaggards();
    if (silent.length > 0) this.leaveOut(silent, `did not arrive ${within}`);
    else if (unheard.length > 0) {
      const call = `${this.callText()} on rank ${this.group.rank}`;
      this.group.fail('TIMEOUT', `${call} did not finish ${within}: ${blameOn(unheard, answers).text}`, unheard);
    }
  }

  /** A laggard that answers may only be waiting for one that does not, so those that do not are left out first. */
  private waitForLaggards(): void {
    if (this.overtimeEndMs === undefined) return;
    const followMs = (this.overtimeEndMs - this.group.adapted.now()) / 2;
    if (followMs < LEAST_FOLLOW_MS) {
      this.wait(LEAST_FOLLOW_MS, () => this.giveUp());
      return;
    }
    this.roll?.close();
    this.roll = this.rollCall.askEvenAfterFailure(this.awaited());
    const { answers } = this.roll;
    this.wait(followMs, () => {
      const silent = this.awaited().filter((rank) => !answers.has(rank));
      this.leaveOut(silent.length > 0 ? silent : this.awaited(), 'fell silent');
    });
  }

  private giveUp(): void {
    const [call, ranks] = [`${this.callText()} on rank ${this.group.rank}`, this.awaited()];
    const cause = ranks.length > 0 ? `${ranksText(ranks)} fell silent` : 'too few ranks are left';
    this.resign('TIMEOUT', `${call} did not finish within ${this.vote?.timeoutMs} ms: ${cause}`, ranks);
  }

  private leaveOut(ranks: number[], why: string): void {
    const { group, electorate } = this;
    const call = this.callText();
    const rest = electorate.members().filter((rank) => !ranks.includes(rank));
    if (!electorate.isMajority(rest)) {
      const voters = electorate.voters();
      const missing = ranks.length > 0 ? ranks : voters.filter((rank) => !rest.includes(rank));
      const share = `That leaves ${rest.length} of ${voters.length}, and only a majority may go on.`;
      this.resign('TIMEOUT', `${call} on rank ${group.rank}: ${ranksText(missing)} ${why}. ${share}`, missing);
      return;
    }
    group.fail('PEER_LOST', `${ranksText(ranks)} ${why}, and ${call} went on with the others`, ranks);
    this.exclude(ranks);
    this.announce();
    this.review();
  }

  private callText(): string {
    return `${this.vote?.call}()`;
  }

  private decide(verdict: Messages['verdict']): void {
    const { group } = this;
    const vote = this.leaveRound();
    if (!vote) return;
    const members = this.electorate.narrow(verdict.excluded);
    this.messenger.postAll(
      members.filter((rank) => rank !== group.rank),
      { type: 'verdict', ...verdict },
    );
    this.round++;
    this.flag = true;
    this.positions.clear();
    vote.resolve({ ...verdict, members });
  }

  private leaveRound(): Vote | undefined {
    const { vote } = this;
    this.vote = undefined;
    this.stopTimer();
    this.roll?.close();
    this.laggards.clear();
    return vote;
  }

  private wait(ms: number, fire: () => void): void {
    this.stopTimer();
    this.stopTimer = afterAnyTime(this.group.endpoint, ms, fire);
  }
}
