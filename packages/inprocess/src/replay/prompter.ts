import { CclError } from '@ccl/core';
import type { Failure } from '@ccl/core/backend';
import {
  deferred,
  hashWith,
  type Precedents,
  type Puppet,
  type Replay,
  type Ruling,
  type Taken,
  type Telling,
  withSite,
} from '@ccl/core/internal';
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
  /** The contexts of a communicator that `shrink` makes. All its members give the same key. */
  contextsFor(key: string, members: readonly number[]): readonly number[];
}

/** A call of which the program has yet to be told. */
interface Untold {
  readonly text: string;
  readonly site: string | undefined;
  reject(error: CclError): void;
  /** Set once it has ended well in the simulation. */
  fulfil?: (() => void) | undefined;
  rule?: ((ruling: Ruling) => void) | undefined;
}

/** Tells one rank's program of its calls in the order of its record, and holds the calls that it makes against that. */
export class Prompter implements Replay {
  /** How many of its worlds have failed. */
  failures = 0;
  puppet!: Puppet;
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
  private readonly refusals: (() => void)[] = [];
  /** By their members and recorded contexts, how many communicators `shrink` has made. */
  private readonly made = new Map<string, number>();
  private readonly vanishing = deferred<never>();
  private divergence: CclError | undefined;
  private hasVanished = false;

  constructor(
    readonly rank: number,
    readonly script: Script,
    private readonly company: Company,
  ) {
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
    const { divergence } = this;
    if (divergence) queueMicrotask(() => call.reject(divergence));
    else this.untold.set(this.latest, call);
    return {
      fulfil: (value) => {
        call.fulfil = () => telling.fulfil(value);
        this.company.wake();
      },
      // The record has the error.
      reject() {},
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
    return this.script.choices.get(`${this.latest} ${index}`);
  }

  precedentsOf(window: number, origin: number, access: number): Precedents | undefined {
    return this.script.precedents.get(`${window} ${origin} ${access}`);
  }

  awaitRuling(worldRanks: readonly number[], obey: (ruling: Ruling) => void): void {
    const call = this.untold.get(this.latest);
    if (!call) return;
    call.rule = ({ flag, members, contexts }) => {
      const survivors = members.map((member) => worldRanks[member]);
      if (contexts.length === 0) return obey({ flag, members, contexts });
      if (
        contexts.length !== members.length ||
        !survivors.includes(this.rank) ||
        survivors.some((each) => each === undefined)
      )
        return this.diverge('shrinks another communicator than in the record');
      // A number is used again only after every member has closed the communicator that had it.
      const key = `${survivors} ${contexts}`;
      this.made.set(key, (this.made.get(key) ?? 0) + 1);
      obey({ flag, members, contexts: this.company.contextsFor(`${key} ${this.made.get(key)}`, survivors) });
    };
  }

  /** Takes the rank's next step, if it can. The program must have done all that it can. */
  step(): Standing {
    const cue = this.cue();
    if (this.divergence || this.hasVanished || cue?.kind === 'end') return 'finished';
    if (cue && this.issued < cue.issued) return 'running';
    if (cue?.kind === 'failure' || cue?.kind === 'vanish') return 'failing';
    const standing = cue ? this.follow(cue) : this.tell(this.lastTold + 1, undefined);
    if (cue && standing === 'moved') this.cursor++;
    return standing;
  }

  /** Brings about what is due on a rank that is failing, and says whether the rank is still there. */
  fail(): boolean {
    const cue = this.script.cues[this.doom];
    if (cue.kind === 'vanish')
      this.vanish(new CclError('PEER_LOST', `rank ${this.rank} ends here: ${cue.cause}`, { ranks: [this.rank] }));
    if (cue.kind !== 'failure') return false;
    this.cursor++;
    this.failures++;
    this.findDoom();
    this.puppet.impose({ code: cue.code, message: cue.message, worldRanks: cue.worldRanks });
    for (const refuse of this.refusals.splice(0)) refuse();
    return true;
  }

  /** Ends every pending and later call, and says whether the rank is still there. */
  abandon(failure: Failure): boolean {
    if (this.hasVanished || this.divergence || this.cue()?.kind === 'end') return !this.hasVanished;
    this.divergence = new CclError(failure.code, failure.message, { ranks: failure.worldRanks });
    this.puppet.abandon(failure);
    for (const call of this.untold.values()) call.reject(this.divergence);
    for (const refuse of this.refusals.splice(0)) refuse();
    // The program of a rank that was killed may be waiting for just that.
    if (this.script.cues.at(-1)?.kind === 'vanish') this.vanish(this.divergence);
    return !this.hasVanished;
  }

  /** The rank has closed. */
  onClosed(): void {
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
    const rule = cue.kind === 'ruling' && this.untold.get(cue.call)?.rule;
    if (rule) rule(cue);
    return rule ? 'moved' : 'blocked';
  }

  private tell(serial: number, error: (Failure & { readonly ranks: readonly number[] }) | undefined): Standing {
    const call = this.untold.get(serial);
    if (serial >= this.issued) return 'running';
    if (!call || !(error || call.fulfil)) return 'blocked';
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
    const farewell = this.isOmitted ? this.company.farewell : undefined;
    farewell?.onVanished(error);
    if (farewell?.runsOn) for (const call of this.untold.values()) call.fulfil?.();
    this.vanishing.resolve(Promise.reject(error));
  }

  private stretch(): string {
    return `the stretch from its call ${this.verified + 1} to its call ${this.issued}, counting calls of all kinds`;
  }

  private diverge(text: string): void {
    const message = `the program differs from its record: rank ${this.rank} ${text}`;
    this.company.diverge({ code: 'MISMATCH', message, worldRanks: [this.rank] });
  }
}
