import { CclError } from '@ccl/core';
import type { Failure } from '@ccl/core/backend';
import {
  deferred,
  hashWith,
  type Placing,
  type Precedents,
  type Puppet,
  type Replay,
  type Ruling,
  type Seating,
  type Taken,
  type Telling,
  withSite,
} from '@ccl/core/internal';
import { worldRankIn } from './rank-record.js';
import type { Cue, Script } from './script.js';

/**
 * What keeps a rank from its next step. One that is `running` has yet to make a call, and one that is `blocked` waits for
 * the simulation. One that is `failing` has done all that it did before a failure, or before its record ends.
 */
export type Standing = 'moved' | 'running' | 'blocked' | 'failing' | 'finished';

/** What `ccl replay` does with a rank whose process ended while it was open. */
export interface Farewell {
  /** `run` leaves such ranks out of its results, unless there are no others. */
  onVanished(error: CclError): void;
  /** Whether the rank's last calls resolve at last, so that its program goes on to whatever it did next. */
  readonly runsOn: boolean;
}

/** What a prompter needs of the whole job. */
export interface Company {
  readonly farewell: Farewell | undefined;
  wake(): void;
  /** The program does not do what it did in the record. */
  diverge(failure: Failure): void;
  /** Gives a rank its place in a communicator that `grow` makes. The first `members` places are not those of newcomers. */
  seat(prompter: Prompter, placing: Placing, members: number): Seating;
}

/** A rank's place among those that share its endpoints' links. */
export interface Seat {
  /** How many times the job had grown when it made those. */
  readonly generation: number;
  readonly rank: number;
  /** Gives the start-up rank of a world rank. */
  rankOf(worldRank: number): number;
  /** The contexts of a communicator that `shrink` makes, once all its members have come. They all give the same key. */
  contextsFor(key: string, members: readonly number[]): readonly number[] | undefined;
  attach(puppet: Puppet): void;
  leave(): void;
}

/** A call of which the program has yet to be told. */
interface Untold {
  readonly text: string;
  readonly site: string | undefined;
  reject(error: CclError): void;
  /** Set once it has ended well in the simulation. */
  fulfil?: (() => void) | undefined;
  /** It says whether the ruling could be obeyed yet. */
  rule?: ((ruling: Ruling) => boolean) | undefined;
  grow?: ((placing: Placing) => void) | undefined;
}

/** Tells one rank's program of its calls in the order of its record, and holds the calls that it makes against that. */
export class Prompter implements Replay {
  /** Its world rank. */
  readonly rank: number;
  /** It has none before it has come, and once it has closed or vanished. */
  seat: Seat | undefined;
  /** How many of its worlds have failed since it took that seat. */
  failures = 0;
  private puppet: Puppet | undefined;
  private issued = 0;
  private hash = 0;
  /** How many of its calls are known to be those of the record. */
  private verified = 0;
  private last: Pick<Untold, 'text' | 'site'> = { text: '', site: undefined };
  private told = 0;
  private lastTold = -1;
  private served = 0;
  private cursor = 0;
  /** Where the next failure, or the end, is among the cues. */
  private doom = -1;
  private readonly untold = new Map<number, Untold>();
  /** The calls that were taken back, and may yet have sends to finish. Their errors wait for that. */
  private readonly withdrawing = new Set<number>();
  private readonly refusals: (() => void)[] = [];
  /** By their members and recorded contexts, how many communicators `shrink` has made. */
  private readonly made = new Map<string, number>();
  private readonly vanishing = deferred<never>();
  private divergence: CclError | undefined;
  private hasVanished = false;

  constructor(
    readonly script: Script,
    private readonly company: Company,
  ) {
    this.rank = worldRankIn(script.record.head);
    this.findDoom();
    this.vanished.catch(() => {});
  }

  get vanished(): Promise<never> {
    return this.vanishing.promise;
  }

  get isOmitted(): boolean {
    return this.company.farewell !== undefined && !this.divergence;
  }

  get latest(): number {
    return this.issued - 1;
  }

  get isFailureDue(): boolean {
    const doom = this.script.cues[this.doom];
    return !this.divergence && doom.kind !== 'end' && this.issued >= doom.issued;
  }

  /** Whether what is due, when it is failing, is that its record ends. */
  get willVanish(): boolean {
    return this.script.cues[this.doom].kind === 'vanish';
  }

  attach(puppet: Puppet): void {
    this.puppet = puppet;
    this.seat?.attach(puppet);
  }

  /** Whether it has left, and its program has been told of all its calls. */
  get isOver(): boolean {
    return !this.seat && this.isFinished;
  }

  private get isFinished(): boolean {
    return this.divergence !== undefined || this.hasVanished || this.cue()?.kind === 'end';
  }

  issue(print: number, text: string, site: string | undefined): void {
    this.last = { text, site };
    this.hash = hashWith(this.hash, print);
    const mark = this.script.marks.get(++this.issued);
    this.company.wake();
    if (!mark || this.divergence) return;
    if (mark.hash === this.hash) this.verified = this.issued;
    else {
      const own = `${text}${site ? ` at ${site}` : ''}`;
      const isKnown = this.verified === this.issued - 1;
      const recorded = mark.text === undefined ? 'another' : mark.text === text ? 'one with other options' : mark.text;
      this.diverge(
        isKnown
          ? `makes ${own}, where the record has ${recorded}`
          : `has made other calls than the record in ${this.stretch()}, which end with ${own}`,
      );
    }
  }

  passes(): boolean {
    return false;
  }

  gate<T>(telling: Telling<T>, onSeen?: () => void): Telling<T> {
    const call: Untold = { ...this.last, reject: (error) => telling.reject(withSite(error, call.site), onSeen) };
    const { divergence, latest } = this;
    if (divergence) queueMicrotask(() => call.reject(divergence));
    else this.untold.set(latest, call);
    return {
      fulfil: (value) => {
        call.fulfil = () => telling.fulfil(value);
        this.company.wake();
      },
      // The record has the error.
      reject: () => {
        if (this.withdrawing.delete(latest)) this.company.wake();
      },
    };
  }

  countServed(): void {
    this.served++;
    this.company.wake();
  }

  afterFailure(action: () => void): void {
    this.refusals.push(action);
  }

  choiceOf(index: number): Taken | 'none' | undefined {
    const choice = this.script.choices.get(`${this.latest} ${index}`);
    if (choice === 'none') this.withdrawing.add(this.latest);
    return choice;
  }

  precedentsOf(window: number, origin: number, access: number): Precedents | undefined {
    return this.script.precedents.get(`${window} ${origin} ${access}`);
  }

  awaitRuling(ranks: readonly number[], obey: (ruling: Ruling) => void): void {
    const [call, { seat }] = [this.untold.get(this.latest), this];
    if (!call || !seat) return;
    call.rule = ({ flag, members, contexts: recorded }) => {
      const survivors = members.map((member) => ranks[member]);
      const isOwn = survivors.includes(seat.rank) && survivors.every((each) => each !== undefined);
      if (recorded.length === 0) obey({ flag, members, contexts: recorded });
      else if (recorded.length !== members.length || !isOwn)
        this.diverge('shrinks another communicator than in the record');
      else {
        // A number is used again only after every member has closed the communicator that had it.
        const key = `${survivors} ${recorded}`;
        const count = (this.made.get(key) ?? 0) + 1;
        const contexts = seat.contextsFor(`${key} ${count}`, survivors);
        if (!contexts) return false;
        this.made.set(key, count);
        obey({ flag, members, contexts });
      }
      return true;
    };
  }

  awaitGrowth(members: readonly number[], move: (seating: Seating) => void): boolean {
    const call = this.untold.get(this.latest);
    if (!call || !this.script.growths.has(this.latest)) return false;
    call.grow = (placing) => {
      if (worldRankIn(placing) !== this.rank || members.some((member, rank) => member !== placing.worldRanks?.[rank]))
        return this.diverge('grows another communicator than in the record');
      this.failures = 0;
      this.made.clear();
      move(this.company.seat(this, placing, members.length));
    };
    return true;
  }

  /** Takes the rank's next step, if it can. The program must have done all that it can. */
  step(): Standing {
    const cue = this.cue();
    if (this.isFinished) return 'finished';
    if (cue && this.issued < cue.issued) return 'running';
    if (cue?.kind === 'failure' || cue?.kind === 'vanish') return 'failing';
    const standing = cue ? this.follow(cue) : this.tell(this.lastTold + 1, undefined);
    if (cue && standing === 'moved') this.cursor++;
    return standing;
  }

  /** Brings about what is due on a rank that is failing. */
  fail(): void {
    const cue = this.script.cues[this.doom];
    if (cue.kind === 'vanish')
      this.vanish(new CclError('PEER_LOST', `rank ${this.rank} ends here: ${cue.cause}`, { ranks: [this.rank] }));
    if (cue.kind !== 'failure') return;
    this.cursor++;
    this.failures++;
    this.findDoom();
    this.puppet?.impose(this.seated(cue));
    for (const refuse of this.refusals.splice(0)) refuse();
  }

  /** Ends every pending and later call. */
  abandon(failure: Failure): void {
    if (this.isFinished) return;
    this.divergence = new CclError(failure.code, failure.message, { ranks: failure.worldRanks });
    this.puppet?.abandon(this.seated(failure));
    for (const call of this.untold.values()) call.reject(this.divergence);
    for (const refuse of this.refusals.splice(0)) refuse();
    // The program of a rank that was killed may be waiting for just that.
    if (this.script.cues.at(-1)?.kind === 'vanish') this.vanish(this.divergence);
  }

  /** The rank has closed. */
  onClosed(): void {
    this.leave();
    const { issued } = this.script.cues.at(-1) as Cue;
    if (this.issued < issued && !this.divergence)
      this.diverge(
        `has closed after ${this.issued} calls, where the record has ${issued}, and differs in ${this.stretch()}`,
      );
  }

  /** What a rank that cannot go on is doing, and where. */
  plight(): { readonly text: string; readonly site: string | undefined } {
    const cue = this.cue();
    const call = this.untold.get(cue && 'call' in cue ? cue.call : this.lastTold + 1);
    if (call && this.issued >= (cue?.issued ?? 0)) return { text: `waiting in ${call.text}`, site: call.site };
    const next = this.script.marks.get(this.issued + 1)?.text ?? 'more';
    return { text: `making no call after ${this.issued}, where the record has ${next}`, site: this.last.site };
  }

  /** The next cue, once all the tellings before it have been made. */
  private cue(): Cue | undefined {
    const cue = this.script.cues[this.cursor];
    return cue.told <= this.told ? cue : undefined;
  }

  private follow(cue: Cue): Standing {
    if (cue.kind === 'tell' || cue.kind === 'reject')
      return this.tell(cue.call, cue.kind === 'reject' ? cue.error : undefined);
    if (cue.kind === 'served') return this.served >= cue.accesses ? 'moved' : 'blocked';
    if (cue.kind === 'ruling') return this.untold.get(cue.call)?.rule?.(cue) ? 'moved' : 'blocked';
    const grow = cue.kind === 'growth' && this.untold.get(cue.call)?.grow;
    if (grow) grow(cue);
    return grow ? 'moved' : 'blocked';
  }

  /** A failure as an endpoint has it, with start-up ranks. */
  private seated({ code, message, worldRanks }: Failure): Failure {
    return { code, message, worldRanks: worldRanks.map((rank) => this.seat?.rankOf(rank) ?? rank) };
  }

  private tell(serial: number, error: (Failure & { readonly ranks: readonly number[] }) | undefined): Standing {
    const call = this.untold.get(serial);
    if (serial >= this.issued) return 'running';
    if (!call || !(error || call.fulfil) || this.withdrawing.has(serial)) return 'blocked';
    this.untold.delete(serial);
    this.lastTold = serial;
    this.told++;
    if (error) call.reject(new CclError(error.code, error.message, error));
    else call.fulfil?.();
    return 'moved';
  }

  private findDoom(): void {
    const { cues } = this.script;
    do this.doom++;
    while (this.doom < cues.length - 1 && cues[this.doom].kind !== 'failure');
  }

  private vanish(error: CclError): void {
    this.hasVanished = true;
    this.leave();
    const farewell = this.isOmitted ? this.company.farewell : undefined;
    farewell?.onVanished(error);
    if (farewell?.runsOn) for (const call of this.untold.values()) call.fulfil?.();
    this.vanishing.resolve(Promise.reject(error));
  }

  private leave(): void {
    this.seat?.leave();
    this.seat = undefined;
  }

  private stretch(): string {
    return `the stretch from its call ${this.verified + 1} to its call ${this.issued}, counting calls of all kinds`;
  }

  private diverge(text: string): void {
    const message = `the program differs from its record: rank ${this.rank} ${text}`;
    this.company.diverge({ code: 'MISMATCH', message, worldRanks: [this.rank] });
  }
}
