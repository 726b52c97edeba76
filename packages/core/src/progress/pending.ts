import type { Telling } from '../backend/journal.js';
import { CallOutcome } from '../call/call-promise.js';
import type { Limits } from '../call/options.js';
import type { Memory } from '../data/memory.js';
import { type CclError, type ErrorCode, reasonText } from '../errors.js';
import type { Orderings } from '../plan/work.js';
import { CallSite, type Sites, sitesText, wantsSite, withSite } from '../record/call-site.js';
import type { Recorder } from '../record/recorder.js';
import { onAbort } from './abort-signal.js';
import type { Deadlines, Expiring } from './deadlines.js';
import type { Group } from './group.js';
import type { Progress } from './progress.js';
import {
  type Blame,
  blameOn,
  LEAST_SILENCE_MS,
  type Roll,
  type RollCall,
  rollCallMs,
  type Whereabouts,
} from './roll-call.js';
import type { Trail, Trails } from './trails.js';

/** What a pending call is waiting for. */
export interface Wait {
  text(): string;
  /** The ranks that it may still need. */
  peers(): readonly number[];
  /** Those of them that no other could stand in for. The default is all. */
  needs?(): readonly number[];
  /** Called once it has waited long enough to be worth asking the others about. */
  inquire?(): void;
  /** Notes who has left that inquiry unanswered. */
  muster?(): void;
  /** Who kept it from its deadline, given what every rank says. The default blames `peers`, or whoever held them up. */
  blame?(answers: Whereabouts): Blame;
  /** Takes the call back, if no other rank has come to depend on it. */
  withdraw?(code: ErrorCode): boolean;
  /** Whether it needs any of this memory. The default is that it may. */
  holds?(memory: Memory): boolean;
  /** Called as the call ends, however it does. */
  onEnd?(): void;
  /** Whether closing the communicator ends it, if it can be withdrawn. */
  readonly passive?: boolean;
}

/** A call's limits, with what its endpoint has made of its `stream`. */
export interface Ordered extends Limits {
  readonly orderings?: Orderings;
}

export const needsOf = (wait: Pick<Wait, 'peers' | 'needs'>): readonly number[] => wait.needs?.() ?? wait.peers();

const INQUIRE_AFTER_MS = 1000;
/** A collective with a shorter deadline than this still gives the others this long to say where they are. */
const LEAST_ANSWER_MS = 100;
/** If a silent rank wakes less than this before the deadline, those that it has held up may have no time to catch up. */
const CATCH_UP_MS = 1000;

/** What a pending call needs of its communicator. */
export interface Owner {
  readonly group: Group;
  readonly recorder: Recorder;
  readonly rollCall: RollCall;
  readonly trails: Trails;
  readonly progress: Progress;
  readonly deadlines: Deadlines;
  remove(pending: Pending): void;
}

/**
 * A call that has not settled: its deadline, its signal and its promise. The deadline has up to four stages. After a
 * second the call inquires into its wait, and a second before the end it notes who has yet to answer or, unless it is a
 * collective, asks whom its peers wait for. Shortly before the end it asks where the others are, and then it gives up.
 */
export class Pending<T = unknown> extends CallOutcome<T> implements Expiring {
  dueMs = 0;
  place = -1;
  /** Its neighbours in the order of issue. */
  previous: Pending | undefined = undefined;
  next: Pending | undefined = undefined;
  stage: 'untimed' | 'waiting' | 'inquiring' | 'mustered' | 'expiring' | 'ended' = 'untimed';
  /** Called if the world fails, for a call with a part that outlasts that. If it gives a value, the call ends well after all. */
  declare sequel: (() => Promise<T | undefined>) | undefined;
  private stopListening: (() => void) | undefined = undefined;
  private roll: Roll | undefined = undefined;
  declare private trail: Trail | undefined;
  /** Where the program made it or awaits it, once that is known. */
  private site: CallSite | string | undefined = undefined;
  /** Under a journal, what is told of its end in place of the program. */
  private readonly gate: Telling<T> | undefined = undefined;

  /** `ticket` is that of its record, if it has one. */
  constructor(
    private readonly owner: Owner,
    readonly wait: Wait,
    readonly limits: Ordered,
    readonly ticket: number | undefined,
    public issuedMs: number | undefined,
  ) {
    super();
    const { journal, witness, world } = owner.group;
    if (ticket === undefined) return;
    if (journal) this.gate = journal.gate(this, world.observe);
    if (witness?.notesSites) this.site = witness.site;
  }

  private get timeoutMs(): number {
    return this.limits.timeoutMs ?? this.owner.group.endpoint.settings.timeoutMs;
  }

  /** Ends the call if the world has failed or its signal has fired, and otherwise listens for the signal. */
  watch(): void {
    const { signal } = this.limits;
    if (this.owner.group.world.failure) this.interrupt();
    else if (signal?.aborted) this.abort();
    else if (signal) this.listenTo(signal);
  }

  /** The backend's own deadline is long, so it may as well count from when the call turns out to wait. */
  startTimer(): void {
    this.issuedMs ??= this.owner.group.adapted.now();
    this.enter('waiting', this.issuedMs + Math.min(INQUIRE_AFTER_MS, this.timeoutMs / 2));
  }

  /** Takes its deadline away, until `startTimer` gives it a whole new one. */
  stopTimer(): void {
    if (this.stage === 'ended') return;
    this.owner.deadlines.remove(this);
    this.roll?.close();
    this.trail?.close();
    [this.stage, this.issuedMs] = ['waiting', undefined];
  }

  resolve(value: T, bytes = 0): void {
    if (!this.end()) return;
    const { recorder, progress } = this.owner;
    if (this.ticket !== undefined && !this.gate) recorder.end(this.ticket);
    const turn = progress.turnBefore(bytes);
    if (turn) this.resolveAfter(turn, value);
    else (this.gate ?? this).fulfil(value);
  }

  /** The place of the call in the program, if it is known by now. */
  get knownSite(): string | undefined {
    return typeof this.site === 'string' ? this.site : this.site?.place;
  }

  /** Finds that out, if the program is awaiting the call. */
  async locate(): Promise<string | undefined> {
    if (!this.site && this.owner.group.witness) this.site = await CallSite.ofAwait(this as CallOutcome<unknown>);
    return this.knownSite;
  }

  /** Fails the world because of what the call has thrown. */
  fail(error: unknown): void {
    this.owner.group.failForError(this.wait.text(), error);
  }

  /** Rejects with the world's failure, once the buffers are released. */
  interrupt(): void {
    if (!this.end()) return;
    const { group, recorder } = this.owner;
    const { released, observe } = group.world;
    const fail = (error = group.failureError()) => this.endWith(error, observe);
    if (!this.sequel) return void released.then(() => fail());
    this.sequel().then(
      (value) =>
        released.then(() => {
          if (value === undefined) return fail();
          if (!this.gate) recorder.end(this.ticket as number);
          (this.gate ?? this).fulfil(value);
        }),
      (error) => released.then(() => fail(error)),
    );
  }

  /** Ends only this call, if it can be taken back. */
  withdraw(code: ErrorCode, message: string, ranks: readonly number[] = [], sites?: Sites): boolean {
    const { group } = this.owner;
    if (group.replay || !this.wait.withdraw?.(code)) return false;
    if (this.end()) this.endWith(group.error(code, message + group.place + (sites ? sitesText(sites) : ''), ranks));
    return true;
  }

  /** Under a replay, ends a call that has done all that it did before it was taken back. The record has its error. */
  concede(): void {
    if (this.end()) this.gate?.reject(this.owner.group.error('CLOSED', 'the call was taken back', []));
  }

  expire(): void {
    const { wait, timeoutMs, stage } = this;
    const { group, rollCall, trails } = this.owner;
    const lastMs = rollCallMs(timeoutMs);
    const endMs = (this.issuedMs as number) + timeoutMs;
    if (stage === 'waiting') {
      const musterMs = Math.max(endMs - CATCH_UP_MS, group.adapted.now() + (wait.muster ? LEAST_SILENCE_MS : 0));
      if (musterMs < endMs - lastMs) this.enter('inquiring', musterMs);
      else this.enter('mustered', endMs - lastMs);
      wait.inquire?.();
    } else if (stage === 'inquiring') {
      this.enter('mustered', endMs - lastMs);
      if (wait.muster) wait.muster();
      else this.trail = trails.follow(needsOf(wait));
    } else if (stage === 'mustered') {
      this.enter('expiring', group.adapted.now() + Math.max(lastMs, wait.blame ? LEAST_ANSWER_MS : 0));
      this.roll = rollCall.ask(wait.blame ? group.others() : wait.peers());
      if (group.witness) this.locate();
    } else if (stage === 'expiring') {
      const { answers } = this.roll as Roll;
      const { ranks, text } =
        wait.blame?.(answers) ?? this.trail?.blame(wait.peers(), answers) ?? blameOn(wait.peers(), answers);
      const cause = text || 'every rank had arrived, and the data was still moving';
      const call = `${wait.text()} on rank ${group.rank}`;
      const sites = new Map([...answers].map(([rank, { site }]) => [rank, site])).set(group.rank, this.knownSite);
      this.stop('TIMEOUT', `${call} did not finish within ${timeoutMs} ms: ${cause}`, ranks, sites);
    }
  }

  private enter(stage: Pending['stage'], untilMs: number): void {
    this.stage = stage;
    this.owner.deadlines.add(this, untilMs);
  }

  private listenTo(signal: AbortSignal): void {
    this.stopListening = onAbort(signal, () => this.abort());
  }

  private resolveAfter(turn: Promise<void>, value: T): void {
    turn.then(() => (this.gate ?? this).fulfil(value));
  }

  private abort(): void {
    const { rank } = this.owner.group;
    this.stop('ABORTED', `rank ${rank} aborted ${this.wait.text()}: ${reasonText(this.limits.signal?.reason)}`, [rank]);
  }

  private stop(code: ErrorCode, message: string, ranks: readonly number[], sites?: Sites): void {
    if (!this.withdraw(code, message, ranks, sites)) this.owner.group.fail(code, message, ranks, sites);
  }

  private endWith(error: CclError, onSeen?: () => void): void {
    const telling = this.gate ?? this;
    if (!wantsSite(error) || !this.owner.group.witness) telling.reject(error, onSeen);
    else this.locate().then((site) => telling.reject(withSite(error, site), onSeen));
  }

  override fulfil(value: T): void {
    if (this.gate) this.owner.recorder.end(this.ticket as number);
    super.fulfil(value);
  }

  /** A replay may reject a call that is still waiting. */
  override reject(error: CclError, onSeen?: () => void): void {
    this.end();
    if (this.ticket !== undefined) this.owner.recorder.end(this.ticket, error);
    super.reject(error, onSeen);
  }

  private end(): boolean {
    if (this.stage === 'ended') return false;
    this.stage = 'ended';
    this.stopListening?.();
    this.roll?.close();
    this.trail?.close();
    this.wait.onEnd?.();
    this.limits.orderings?.[0]?.release();
    this.owner.remove(this);
    return true;
  }
}
