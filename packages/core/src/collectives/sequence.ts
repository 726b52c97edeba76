import { type CallName, type Descriptor, describe } from '../backend/descriptor.js';
import { Fingerprint, fingerprintFor } from '../backend/fingerprint.js';
import { type Deferred, deferred, rejected } from '../call/call-promise.js';
import type { Limits } from '../call/options.js';
import type { FixedRequest } from '../call/request.js';
import { type CclError, inCall } from '../errors.js';
import { Fifo } from '../fifo.js';
import type { Fault, Orderings, Start } from '../plan/work.js';
import type { Basics } from '../progress/context.js';
import type { Group } from '../progress/group.js';
import type { Pending, Wait } from '../progress/pending.js';
import type { PendingCalls } from '../progress/pending-calls.js';
import type { Blame, Whereabouts } from '../progress/roll-call.js';
import { CallLog } from './call-log.js';
import type { CallShape } from './call-shape.js';

/** Finds out why a collective is not finishing. */
export interface Inquirer {
  issued(call: number): void;
  settled(call: number): void;
  inquire(call: number): void;
  muster(call: number): void;
  /** Something from `peer` did not belong to `call`. The world will fail. */
  suspect(call: number, peer: number): void;
  /** The ranks that are not known to have issued `call`. */
  absent(call: number): number[];
  blame(call: number, answers: Whereabouts): Blame;
}

/** A collective that has its number and has not settled. */
export class Turn<T = unknown> implements Wait {
  /** It is set as soon as the call has been opened. */
  pending!: Pending<T>;
  /** Whether it has started its last plan, so that later calls may start theirs. */
  isReleased = false;
  isSettled = false;
  /** Set while it waits for earlier calls to be released. */
  ready: Deferred | undefined = undefined;
  private result: T | undefined = undefined;

  constructor(
    private readonly sequence: Sequence,
    readonly call: number,
    readonly descriptor: Descriptor,
  ) {}

  /** What the plans of a staged call carry. It is not kept, which saves a pending call some memory. */
  get fingerprint(): Fingerprint {
    return fingerprintFor(this.descriptor);
  }

  get orderings(): Orderings | undefined {
    return this.pending.limits.orderings;
  }

  /** Runs a plan, once every earlier collective has started all of its own. `last` lets later ones start. */
  execute(start: Start, last: boolean): Promise<void> | undefined {
    return this.sequence.execute(this, start, last);
  }

  finish(result: T, bytes?: number): void {
    if (this.pending.stage === 'ended') return;
    this.sequence.settle(this);
    this.pending.resolve(result, bytes);
  }

  /** Ends the call with its only plan. */
  follow(running: Promise<Fault | undefined>, result: T): Promise<T> {
    this.result = result;
    const onEnded = this.onEnded.bind(this);
    running.then(onEnded, onEnded);
    return this.pending.promise;
  }

  /** Ends the call with `body`. If that rejects, the world fails. */
  finishWith(body: Promise<T>): void {
    this.sequence.calls.progress.lookBriefly();
    body.then(
      (result) => this.finish(result),
      (error) => this.pending.fail(error),
    );
  }

  text(): string {
    return `call ${this.call}, ${describe(this.descriptor)},`;
  }

  peers(): number[] {
    return this.sequence.inquirer.absent(this.call);
  }

  inquire(): void {
    this.sequence.inquirer.inquire(this.call);
  }

  muster(): void {
    this.sequence.inquirer.muster(this.call);
  }

  blame(answers: Whereabouts): Blame {
    return this.sequence.inquirer.blame(this.call, answers);
  }

  /** One handler serves for a backend that rejects too, which saves a pending call some memory. */
  private onEnded(fault: Fault | Error | undefined): void {
    if (fault instanceof Error) this.pending.fail(fault);
    else if (fault) this.sequence.calls.onFault(this.call, fault);
    else this.finish(this.result as T);
  }
}

const NEAR_CALLS = 64;

/** Whether a call took its number by `mark`. */
const isMarked = (descriptor: Descriptor | undefined) =>
  descriptor?.refused || descriptor?.call === 'agree' || descriptor?.call === 'shrink';

/** Numbers a communicator's collectives, and starts their plans in that order. */
export class Sequence {
  issued = 0;
  /** One more than the number of the last call that was not refused. */
  accepted = 0;
  /** How many have not settled. */
  pending = 0;
  readonly inquirer: Inquirer;
  /** A hash of every call so far. Ranks that have made the same calls have the same. */
  readonly history = new Fingerprint();
  private readonly group: Group;
  readonly calls: PendingCalls;
  private readonly log = new CallLog();
  /** The fingerprint of the last call, if that ran a single plan. */
  private last: Fingerprint | undefined;
  /** The calls from the oldest that has not settled. */
  private readonly unsettled = new Fifo<Turn>();
  /** The calls from the oldest that has yet to start its last plan. */
  private readonly line = new Fifo<Turn>();

  constructor({ group, messenger, calls }: Basics, inquirerOf: (sequence: Sequence) => Inquirer) {
    [this.group, this.calls] = [group, calls];
    this.inquirer = inquirerOf(this);
    messenger.on('goodbye', (from, goodbye) => {
      // Its sender takes no part in these, though this rank may have finished them by only sending.
      if (goodbye.accepted < this.accepted) this.failForAbsence(from, this.firstAcceptedFrom(goodbye.accepted));
    });
  }

  /** The number of the oldest call that has not settled, or of the next if all have. */
  get oldest(): number {
    return this.unsettled.first?.call ?? this.issued;
  }

  descriptorOf(call: number): Descriptor | undefined {
    if (call >= this.issued) return undefined;
    return this.log.descriptorOf(call) ?? this.unsettled.find((turn) => turn.call === call)?.descriptor;
  }

  /** Only the oldest few are looked among, since each of very many pending calls may be asked about. */
  pendingOf(call: number): Pending | undefined {
    const isNear = call >= this.oldest && call < Math.min(this.issued, this.oldest + NEAR_CALLS);
    const turn = isNear ? this.unsettled.find((each) => each.call >= call) : undefined;
    return turn?.call === call && !turn.isSettled ? turn.pending : undefined;
  }

  repeats(fingerprint: Fingerprint): boolean {
    return this.last?.equals(fingerprint) ?? false;
  }

  /**
   * A refused call still uses up a call number. Otherwise this rank's next call would be paired with the call that the
   * other ranks are making now.
   */
  refuse(call: CallName, error: unknown): Promise<never> {
    const refusal = this.group.refusal();
    if (refusal) return refusal;
    const reason = inCall(call, error);
    this.calls.recorder.end(this.mark({ call, refused: true }), reason as CclError);
    return rejected(reason);
  }

  /** Numbers a call that runs no plan and needs no rank that has closed, and gives the ticket of its record. */
  mark(descriptor: Descriptor): number {
    const fingerprint = fingerprintFor(descriptor);
    const ticket = this.calls.recorder.begin(descriptor, this.number(descriptor, fingerprint, false), fingerprint);
    this.calls.onProgress();
    return ticket;
  }

  /** Makes a collective, and refuses it if `issue` throws, which it may only before the call has a number. */
  attempt<T>(call: CallName, issue: () => Promise<T>): Promise<T> {
    try {
      return this.group.refusal() ?? issue();
    } catch (error) {
      return this.refuse(call, error);
    }
  }

  /** Starts a collective that is a single plan. If that finishes at once, the call is never pending. */
  start<T>(request: FixedRequest, { descriptor, fingerprint }: CallShape, start: Start, result: T): Promise<T> {
    const { group, calls } = this;
    const { limits } = request;
    const isPlain = limits.stream === undefined && !group.isAborted(limits) && !this.enqueuedBefore(request);
    if (!isPlain || this.line.length > 0 || group.goodbyes.size > 0)
      return this.startInLine(request, fingerprint, start, result);
    const call = this.number(descriptor, fingerprint, true);
    const ticket = this.accept(descriptor, call, fingerprint);
    const running = calls.start(start, call);
    if (running) return this.open<T>(descriptor, call, limits, ticket).follow(running, result);
    return calls.finish(ticket, result, request.input.byteLength + request.output.byteLength);
  }

  /** Like `start`, for a call that may have to wait for others. `then` is what this rank does after the plan. */
  startInLine<T>(
    request: FixedRequest,
    fingerprint: Fingerprint,
    start: Start,
    result: T,
    then?: (turn: Turn) => unknown,
  ) {
    const earlier = this.enqueuedBefore(request);
    const body = async (turn: Turn<T>) => {
      if (earlier) await earlier;
      await turn.execute(start, true);
      if (then) await then(turn);
      return result;
    };
    return this.startStaged<T>(request.descriptor, request.limits, (turn) => turn.finishWith(body(turn)), fingerprint);
  }

  /**
   * Starts a collective that has something to find out before it can start a plan. `begin` must lead to the turn's
   * being finished. It is not called if the call is bound to fail.
   */
  startStaged<T>(
    descriptor: Descriptor,
    limits: Limits,
    begin: (turn: Turn<T>) => void,
    single?: Fingerprint,
  ): Promise<T> {
    const { group } = this;
    const fingerprint = single ?? fingerprintFor(descriptor);
    const call = this.number(descriptor, fingerprint, single !== undefined);
    const ticket = this.accept(descriptor, call, fingerprint);
    if (group.goodbyes.size > 0)
      for (const [rank, goodbye] of group.goodbyes) if (call >= goodbye.accepted) this.failForAbsence(rank, call);
    const turn = this.open<T>(descriptor, call, limits, ticket);
    try {
      this.line.push(turn);
      if (!group.world.failure) begin(turn);
    } catch (error) {
      turn.pending.fail(error);
    }
    return turn.pending.promise;
  }

  /** Like `startStaged`, for a call that is written as an async function. */
  run<T>(descriptor: Descriptor, limits: Limits, body: (turn: Turn) => Promise<T>): Promise<T> {
    return this.startStaged<T>(descriptor, limits, (turn) => turn.finishWith(body(turn)));
  }

  execute(turn: Turn, start: Start, last: boolean): Promise<void> | undefined {
    if (this.line.first !== turn) {
      turn.ready = deferred();
      return turn.ready.promise.then(() => this.execute(turn, start, last));
    }
    const running = this.calls.execute(start, turn.call, turn.orderings);
    if (last) this.release(turn);
    return running;
  }

  settle(turn: Turn): void {
    turn.isSettled = true;
    this.pending--;
    while (this.unsettled.first?.isSettled) this.unsettled.shift();
    this.inquirer.settled(turn.call);
    this.release(turn);
  }

  /** A barrier is how a program learns that the calls which resolved early have succeeded. */
  private enqueuedBefore({ pattern, limits }: FixedRequest): Promise<unknown> | undefined {
    return pattern === 'barrier' && !limits.settle ? this.calls.stillRunning : undefined;
  }

  private release(turn: Turn): void {
    const { line } = this;
    turn.isReleased = true;
    while (line.first?.isReleased) line.shift();
    line.first?.ready?.resolve();
  }

  private number(descriptor: Descriptor, fingerprint: Fingerprint, isSingle: boolean): number {
    const call = this.issued++;
    if (!isSingle || !this.repeats(fingerprint)) {
      this.log.add(call, descriptor);
      this.last = isSingle ? fingerprint : undefined;
    }
    this.history.add(fingerprint);
    this.inquirer.issued(call);
    return call;
  }

  private accept(descriptor: Descriptor, call: number, fingerprint: Fingerprint): number {
    this.accepted = call + 1;
    return this.calls.recorder.begin(descriptor, call, fingerprint);
  }

  private open<T>(descriptor: Descriptor, call: number, limits: Limits, ticket: number) {
    const turn = new Turn<T>(this, call, descriptor);
    this.unsettled.push(turn);
    this.pending++;
    turn.pending = this.calls.open(turn, this.calls.order(limits, turn), ticket);
    return turn;
  }

  private firstAcceptedFrom(first: number): number {
    let call = first;
    while (isMarked(this.descriptorOf(call))) call++;
    return call;
  }

  private failForAbsence(peer: number, call: number): void {
    const { group } = this;
    const descriptor = this.descriptorOf(call);
    const text = descriptor ? describe(descriptor) : 'a collective';
    if (call >= (group.goodbyes.get(peer)?.issued ?? 0)) group.failForClosed(peer, `call ${call}, ${text},`);
    else {
      const sides = `rank ${peer} refused its arguments, rank ${group.rank} has ${text}`;
      group.fail('MISMATCH', `call ${call}: ${sides}`, [peer]);
    }
  }
}
